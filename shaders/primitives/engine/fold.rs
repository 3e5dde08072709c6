use lanework_shaders::authoring::{ElementType, Operation};
use lanework_shaders::{Fragment, Program};

use super::{Carry, Demand};
use crate::users::{USERS_MODULE, with_users};
use crate::variant::held_size;

/// An operator behind an optional map: all that a scan or a reduction does with its items.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The type in the input.
    pub item: ElementType,
    /// An expression, or declarations that have `map`.
    pub map: Option<Fragment>,
    /// What is done with the mapped items.
    pub operation: Operation,
}

impl Fold {
    /// An operator with no map.
    pub fn of(operation: Operation) -> Self {
        Self { item: operation.operand().clone(), map: None, operation }
    }

    /// The two scans that make this sum of floats monotonic, or `None` if it is no such sum.
    pub fn monotonic(&self) -> Option<[Self; 2]> {
        let [marked, rising] = self.operation.monotonic()?;
        Some([Self { operation: marked, ..self.clone() }, Self::of(rising)])
    }

    /// The same, for an input that is one segment.
    pub(crate) fn unsegmented(&self) -> Self {
        Self { operation: self.operation.unsegmented(), ..self.clone() }
    }

    /// The words of a tally, if those must pass from chunk to chunk; see values.wgsl.
    pub(crate) fn relayed_words(&self) -> Option<u32> {
        (!self.operation.survives_storing()).then(|| self.operation.tally().words())
    }

    /// The user's WGSL.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Fragment> {
        self.map.iter().chain(self.operation.source())
    }

    /// That of a scan whose `carry` is made from its operation.
    pub(crate) fn demand(&self, carry: fn(&Operation) -> Carry) -> Demand {
        let tally = self.operation.tally();
        let (held, loaded) = (held_size(&tally), self.item.size());
        Demand { carry: carry(&self.operation), loaded, held, staged: held }
    }

    /// The modules `item`, `operator`, `result` and `user`, and any `key`.
    pub(crate) fn program(&self, key: Option<&ElementType>) -> Program {
        let Self { item, map, operation } = match self.map {
            Some(_) => self.clone(),
            None => Self::of(self.operation.without_needless_floats()),
        };
        let program = Program::default()
            .with_element("item", &item)
            .with_element("result", operation.value())
            .with_module("operator", operation.module_using(USERS_MODULE))
            .with_flag("HAS_MAP", map.is_some())
            .with_flag("RELAYS_WORDS", !operation.survives_storing());
        let program = key.into_iter().fold(program, |all, key| all.with_element("key", key));

        let signature = "fn map(item: item::Type, index: u32) -> operator::Operand";
        let map = map.map(|map| map.or_function(signature));
        with_users(
            program,
            map.into_iter().chain(operation.source().cloned()),
            [&item, operation.value()].into_iter().chain(key),
            "import item::Type as Item; import operator::{Operand, Value, combine, identity};",
        )
    }
}
