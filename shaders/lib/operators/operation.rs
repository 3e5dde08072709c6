//! Operators, and what fills the hooks of operator.wgsl for each.

use super::element::{ElementType, ScalarType};
use super::wiring;
use crate::{Fragment, Program};

/// What an [`Operation`] does.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "named after what they do")]
pub enum Kind {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
    ArgMin(Origin),
    ArgMax(Origin),
    Moments,
    /// The first of the two scans that make a monotonic sum of floats.
    MarkedSum,
    /// The second.
    Rising,
    /// The user's `combine` and `identity`.
    Custom {
        source: Fragment,
        commutes: bool,
    },
}

/// Where the index of an argmin or an argmax counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the start of each")]
pub enum Origin {
    Input,
    Segment,
}

/// An `Operator` as the shaders see it, from `Operator::operation`.
///
/// It keeps its running results as *tallies*, which need not be its values: an `f16` sum is tallied
/// in `f32`, and the minimum of floats as bits. Its [`module`](Self::module) has:
///
/// ```wgsl
/// alias Operand;
/// alias Value;                                       // the operand, or for argmin, that with an index
/// fn lift(operand: Operand, index: u32) -> Value;
/// fn identity() -> Value;
/// fn combine(a: Value, b: Value) -> Value;           // rounds each time; to chain many, use tallies
///
/// alias Tally;
/// fn tally_of(value: Value) -> Tally;
/// fn value_of(tally: Tally) -> Value;
/// fn empty() -> Tally;
/// fn skipped(index: u32) -> Tally;                   // for an item that is left out
/// fn join(a: Tally, b: Tally) -> Tally;
///
/// alias RawValue;                                    // what to bind: `array<RawValue>`
/// fn load(raw: RawValue) -> Tally;
/// fn store(tally: Tally) -> RawValue;
/// const TALLY_WORDS: u32;
/// fn tally_to_words(tally: Tally) -> array<u32, TALLY_WORDS>;
/// fn tally_from_words(words: array<u32, TALLY_WORDS>) -> Tally;
/// ```
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// fn linked(operation: &Operation, source: &str) -> Program {
///     Program::new(source).with_module("operator", operation.module())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Operation {
    kind: Kind,
    operand: ElementType,
    value: ElementType,
}

/// What joins each number of an [`Operation`]'s tallies, once their words are XORed with those of `empty()`.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// fn atomic_for(operation: &Operation) -> Option<&'static str> {
///     match operation.arithmetic()? {
///         Arithmetic::Or => Some("atomicOr"),
///         Arithmetic::Xor => Some("atomicXor"),
///         _ => None,
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "named after what they do")]
pub enum Arithmetic {
    Add,
    UnsignedMax,
    Or,
    Xor,
}

/// The kinds in tally.wgsl.
#[derive(Clone, Copy, PartialEq)]
enum Tally {
    Plain,
    Widened,
    Bits,
}

impl Kind {
    /// The origin of its index, if it has one.
    pub fn origin_mut(&mut self) -> Option<&mut Origin> {
        match self {
            Self::ArgMin(origin) | Self::ArgMax(origin) => Some(origin),
            _ => None,
        }
    }

    fn origin(&self) -> Option<Origin> {
        self.clone().origin_mut().copied()
    }
}

impl Operation {
    /// Built-in kinds take numbers.
    #[doc(hidden)]
    pub fn of_kind(kind: Kind, operand: ElementType) -> Self {
        let value = match operand.scalar() {
            Some(scalar) if kind.origin().is_some() => ElementType::indexed(scalar),
            _ if matches!(kind, Kind::Moments) => ElementType::moments(),
            _ => operand.clone(),
        };
        Self { kind, value, operand }
    }

    /// What it takes.
    pub fn operand(&self) -> &ElementType {
        &self.operand
    }

    /// What it gives.
    pub fn value(&self) -> &ElementType {
        &self.value
    }

    /// What it keeps its running results in.
    pub fn tally(&self) -> ElementType {
        match (self.tally_form(), self.kind.origin()) {
            (Tally::Plain, _) if self.value.packed_bits() != 0 => {
                ElementType::of(self.tally_scalar())
            }
            (Tally::Plain, _) => self.value.clone(),
            (_, None) => ElementType::number(self.tally_scalar(), self.number().1),
            (_, Some(Origin::Input)) => ElementType::indexed(self.tally_scalar()),
            (_, Some(Origin::Segment)) => ElementType::indexed_from_origin(self.tally_scalar()),
        }
    }

    /// Whether its operands may be joined in any order.
    pub fn commutes(&self) -> bool {
        !matches!(self.kind, Kind::Custom { commutes: false, .. })
    }

    /// What it comes down to, if that is something that atomics can do.
    pub fn arithmetic(&self) -> Option<Arithmetic> {
        match self.kind {
            Kind::Sum => Some(Arithmetic::Add),
            Kind::Min | Kind::Max => Some(Arithmetic::UnsignedMax),
            Kind::And | Kind::Or => Some(Arithmetic::Or),
            Kind::Xor => Some(Arithmetic::Xor),
            _ => None,
        }
    }

    /// Whether `load(store(tally))` can go on where `tally` left off. If not, pass the tally's words.
    pub fn survives_storing(&self) -> bool {
        self.tally_form() != Tally::Widened && !matches!(self.kind, Kind::MarkedSum)
    }

    /// The user's WGSL, if it is from `Operator::wgsl`.
    pub fn source(&self) -> Option<&Fragment> {
        if let Kind::Custom { source, .. } = &self.kind { Some(source) } else { None }
    }

    /// The same for an input that is one segment, whose tallies need not say where that starts.
    #[must_use]
    pub fn unsegmented(&self) -> Self {
        let mut operation = self.clone();
        operation.kind.origin_mut().into_iter().for_each(|origin| *origin = Origin::Input);
        operation
    }

    /// The same with integers for operands and values, if it only compares the bits of floats. A
    /// compiler that never sees a float cannot take liberties with one.
    #[must_use]
    pub fn without_needless_floats(&self) -> Self {
        if self.tally_form() != Tally::Bits || self.operand.size < 4 {
            return self.clone();
        }
        let bits = ElementType::number(self.tally_scalar(), self.number().1);
        let on_bits = Self::of_kind(self.kind.clone(), bits);
        Self { operand: ElementType { number: self.operand.number, ..on_bits.operand }, ..on_bits }
    }

    /// For a sum of floats, two operations whose scans, one after the other, never fall.
    pub fn monotonic(&self) -> Option<[Self; 2]> {
        let is_float_sum = matches!(self.kind, Kind::Sum) && self.number().0.is_float();
        is_float_sum
            .then(|| [Kind::MarkedSum, Kind::Rising].map(|kind| Self { kind, ..self.clone() }))
    }

    /// The module, to link by [`Program::with_module`].
    pub fn module(&self) -> Program {
        let custom = self.source().cloned().map(Program::new);
        custom
            .into_iter()
            .fold(self.module_using("custom"), |all, own| all.with_module("custom", own))
    }

    /// The same without the [`source`](Self::source), which you link in the module at `path`. That lets
    /// it share names and bindings with more of the user's WGSL.
    pub fn module_using(&self, path: &str) -> Program {
        let (form, scalar) = (self.tally_form(), self.number().0);
        let is_custom = self.source().is_some();
        let operand = if is_custom { "value::Type" } else { &self.operand.name };
        let tally_scalar = ElementType::of(self.tally_scalar());
        // A narrow integer's sign fills the rest of its word.
        let sign = if scalar.is_float() { 1 } else { u32::MAX * u32::from(scalar.is_signed()) };
        let sign_bit = sign << ((8 * scalar.size()).min(32) - 1);
        let spare_bits = (32 - self.operand.packed_bits()) % 32;
        let constants = format!(
            "alias Operand = {operand};
alias Scalar = {};
const COMPONENTS = {}u;
const SIGN_BIT = {sign_bit}u;
const SPARE_BITS = {spare_bits}u;
const IS_FLOAT = {};
const IS_WIDE = {};
const IS_CUSTOM = {is_custom};
const LIFTS = {};
const IS_PLAIN = {};
const IS_WIDENED = {};
const IS_BITS = {};
const SEEKS_LEAST = {};
const HAS_INDEX = {};
const HAS_ORIGIN = {};",
            tally_scalar.name,
            self.number().1,
            scalar.is_float(),
            !tally_scalar.wide.is_empty(),
            self.kind.origin().is_some() || matches!(self.kind, Kind::MarkedSum | Kind::Moments),
            form == Tally::Plain,
            form == Tally::Widened,
            form == Tally::Bits,
            matches!(self.kind, Kind::Min | Kind::ArgMin(_)),
            self.kind.origin().is_some(),
            self.kind.origin() == Some(Origin::Segment),
        );
        let module = super::program("lib/operators/operator")
            .with(Fragment::generated("<constants>", &constants))
            .with(wiring(&self.imports(path)))
            .with_element("value", &self.value);
        if form == Tally::Plain { module } else { module.with_element("tally", &self.tally()) }
    }

    fn imports(&self, users_module: &str) -> String {
        let on_scalars = |identity: &str, combine: &str| match self.number().1 {
            1 => format!("{identity} as empty, {combine} as join"),
            _ => format!(
                "{identity} as scalar_identity, {combine} as scalar_combine, componentwise::{{empty, join}}"
            ),
        };
        let chosen = match self.kind {
            Kind::Sum => on_scalars("arithmetic::zero", "arithmetic::add"),
            Kind::Product => on_scalars("arithmetic::one", "arithmetic::multiply"),
            Kind::And => on_scalars("arithmetic::all_ones", "arithmetic::both"),
            Kind::Or => on_scalars("arithmetic::zero", "arithmetic::either"),
            Kind::Xor => on_scalars("arithmetic::zero", "arithmetic::just_one"),
            Kind::Min | Kind::Max => on_scalars("order::worst", "extreme::best_of"),
            Kind::Rising => on_scalars("order::rank_of_zero", "extreme::best_of"),
            Kind::ArgMin(_) | Kind::ArgMax(_) => "arg_extreme::{empty, join, lift}".to_owned(),
            Kind::Moments => "moments::{empty, join, lift}".to_owned(),
            Kind::MarkedSum => {
                on_scalars("arithmetic::zero", "marked_sum::add_and_mark") + ", marked_sum::lift"
            }
            Kind::Custom { .. } => {
                return format!(
                    "import package::lib::operators::custom::{{empty, join}};\n\
                     import {users_module}::{{combine, identity}};"
                );
            }
        };
        format!("import package::lib::operators::{{{chosen}}};")
    }

    fn number(&self) -> (ScalarType, u32) {
        self.operand.number.unwrap_or((ScalarType::U32, 1))
    }

    fn tally_form(&self) -> Tally {
        use Kind::*;
        match (&self.kind, self.number().0) {
            (Sum | Product | MarkedSum, ScalarType::F16) => Tally::Widened,
            (Min | Max | Rising, scalar) if scalar.is_float() => Tally::Bits,
            (ArgMin(_) | ArgMax(_), _) => Tally::Bits,
            _ => Tally::Plain,
        }
    }

    /// The scalar that the tally is made of.
    fn tally_scalar(&self) -> ScalarType {
        match (self.tally_form(), self.number().0) {
            (Tally::Widened, _) => ScalarType::F32,
            (Tally::Bits, ScalarType::F16 | ScalarType::F32) => ScalarType::U32,
            (Tally::Bits, ScalarType::F64) => ScalarType::U64,
            (_, scalar) => scalar.widened(),
        }
    }
}
