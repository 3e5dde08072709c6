use lanework_shaders::authoring::{ElementType, LARGEST_ELEMENT, Operation, Tuning};
use lanework_shaders::{Fragment, Program};

use super::filter::with_flags;
use super::{Carry, Demand, Filter, Flagging, several};
use crate::Variant;
use crate::table::Others;
use crate::users::{USERS_MODULE, with_users};
use crate::variant::held_size;

/// All that a scan or a reduction does with its items.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The type in the input.
    pub item: ElementType,
    /// The items that it takes.
    pub filter: Filter,
    /// What is done with those.
    pub operators: Operators,
    /// False if floats may be added in any order.
    pub is_repeatable: bool,
    /// Whether an argmin counts in the place that the primitive gives, and not in the input; see operand.wgsl.
    pub counts_places: bool,
}

/// What combines the items of a [`Fold`].
#[derive(Clone, Debug)]
pub enum Operators {
    /// One operation, perhaps behind an expression or declarations that have `map`.
    One(Option<Fragment>, Box<Operation>),
    /// Several at once, with the type of their results together.
    Several(Vec<Fold>, ElementType),
}

impl Fold {
    /// An operator with no map.
    pub fn of(operation: Operation) -> Self {
        Self::mapped(operation.operand().clone(), None, operation)
    }

    /// An operator behind an optional map.
    pub fn mapped(item: ElementType, map: Option<Fragment>, operation: Operation) -> Self {
        Self::new(item, Operators::One(map, Box::new(operation)))
    }

    /// One that takes every item.
    pub fn new(item: ElementType, operators: Operators) -> Self {
        Self { item, filter: Filter::All, operators, is_repeatable: true, counts_places: false }
    }

    /// The two scans that make this sum of floats monotonic, or `None` if it is no such sum.
    pub fn monotonic(&self) -> Option<[Self; 2]> {
        let Operators::One(map, operation) = &self.operators else { return None };
        let [marked, rising] = operation.monotonic()?;
        let operators = Operators::One(map.clone(), Box::new(marked));
        Some([Self { operators, ..self.clone() }, Self::of(rising)])
    }

    /// The same, for an input that is one segment.
    pub(crate) fn unsegmented(&self) -> Self {
        let operators = match &self.operators {
            Operators::One(map, it) => Operators::One(map.clone(), Box::new(it.unsegmented())),
            Operators::Several(parts, value) => {
                Operators::Several(parts.iter().map(Self::unsegmented).collect(), value.clone())
            }
        };
        let own = Self { operators, item: self.item.clone(), filter: self.filter.clone(), ..*self };
        // Only a tally that counts within segments has a word more.
        Self { counts_places: self.counts_places || own.tally_words() != self.tally_words(), ..own }
    }

    /// This fold and every one within it.
    pub fn nested(&self) -> Vec<&Self> {
        let parts =
            if let Operators::Several(parts, _) = &self.operators { &parts[..] } else { &[] };
        [self].into_iter().chain(parts.iter().flat_map(Self::nested)).collect()
    }

    /// Every operation, in the order of their tallies.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.nested().into_iter().filter_map(|fold| match &fold.operators {
            Operators::One(_, operation) => Some(&**operation),
            Operators::Several(..) => None,
        })
    }

    /// The words of a tally. Those of several operators must be no more than the [`LARGEST_ELEMENT`] has.
    pub fn tally_words(&self) -> u32 {
        self.operations().map(|operation| operation.tally().words()).sum()
    }

    pub(crate) fn tally(&self) -> ElementType {
        match &self.operators {
            Operators::One(_, operation) => operation.tally(),
            Operators::Several(..) => ElementType::opaque(4 * self.tally_words())
                .unwrap_or_else(|| panic!("a tally has at most {LARGEST_ELEMENT} bytes")),
        }
    }

    pub(crate) fn value(&self) -> &ElementType {
        match &self.operators {
            Operators::One(_, operation) => operation.value(),
            Operators::Several(_, value) => value,
        }
    }

    pub(crate) fn commutes(&self) -> bool {
        self.operations().all(Operation::commutes)
    }

    /// The kind of flags that its filters share.
    pub fn flagging(&self) -> Option<Flagging> {
        self.nested().iter().find_map(|fold| fold.filter.flagging())
    }

    /// The words of a tally, if those must pass from chunk to chunk; see values.wgsl.
    pub(crate) fn relayed_words(&self) -> Option<u32> {
        (!self.operations().all(Operation::survives_storing)).then(|| self.tally_words())
    }

    /// The user's WGSL.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Fragment> {
        self.nested().into_iter().flat_map(|fold| {
            let (map, operator) = match &fold.operators {
                Operators::One(map, operation) => (map.as_ref(), operation.source()),
                Operators::Several(..) => (None, None),
            };
            [fold.filter.predicate(), map, operator].into_iter().flatten()
        })
    }

    /// That of a scan whose `carry` is made from its tallies.
    pub(crate) fn demand(&self, carry: fn(&Self) -> Carry) -> Demand {
        let held = held_size(&self.tally());
        Demand { carry: carry(self), loaded: self.item.size(), held, staged: held }
    }

    /// The modules `item`, `operator`, `result`, `user` and `flags`, and any `key`.
    pub(crate) fn program(&self, key: Option<&ElementType>) -> Program {
        match &self.operators {
            Operators::One(None, operation) if self.filter.predicate().is_none() => {
                let on_bits = Self::of(operation.without_needless_floats());
                Self { filter: self.filter.clone(), counts_places: self.counts_places, ..on_bits }
                    .program_as_typed(key)
            }
            _ => self.program_as_typed(key),
        }
    }

    /// The same, for a variant in which more of the user's WGSL sees the items.
    pub(crate) fn program_as_typed(&self, key: Option<&ElementType>) -> Program {
        let elements: Vec<_> = [&self.item, self.value()].into_iter().chain(key).collect();
        let program = (Program::default().with_element("item", &self.item))
            .with_flag("RELAYS_WORDS", self.relayed_words().is_some());
        let program = key.into_iter().fold(program, |all, key| all.with_element("key", key));
        with_flags(program, self.flagging()).with_all(self.operator(&elements))
    }

    /// What operand.wgsl needs. The user's module has the structs of the `elements`.
    pub(super) fn operator(&self, elements: &[&ElementType]) -> Program {
        let (module, map, source) = match &self.operators {
            Operators::One(map, it) => (it.module_using(USERS_MODULE), map.as_ref(), it.source()),
            Operators::Several(parts, _) => (several::module(parts), None, None),
        };
        let program = (self.filter.hooks().with_element("result", self.value()))
            .with_module("operator", module)
            .with_flag("IS_SEVERAL", matches!(self.operators, Operators::Several(..)))
            .with_flag("COUNTS_PLACES", self.counts_places)
            .with_flag("HAS_MAP", map.is_some());
        let signature = "fn map(item: item::Type, index: u32) -> operator::Operand";
        let map = map.map(|map| map.or_function(signature));
        with_users(
            program,
            [self.filter.keep(), map, source.cloned()].into_iter().flatten(),
            elements.iter().copied(),
            "import item::Type as Item; import operator::{Operand, Value, combine, identity};",
        )
    }

    /// `variant` with what reads a table. It binds so many storage buffers beside its input and the flags.
    pub(crate) fn reading(&self, tuning: &Tuning, variant: Variant, bindings: u32) -> Variant {
        let bindings = bindings
            + u32::from(self.flagging().is_some())
            + u32::from(variant.relayed_words.is_some());
        variant.reading(
            tuning,
            &self.item,
            Others { bindings, sources: self.sources().collect(), result: None },
        )
    }
}
