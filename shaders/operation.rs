//! Operators, and the fragments that make one up for a type.

use crate::library::wgsl;
use crate::types::{Scalar, Type};
use crate::{Fragment, Program};

/// An associative operation.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "named after what they do")]
pub enum Operation {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
    ArgMin(Origin),
    ArgMax(Origin),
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

/// An operation on a type.
#[derive(Clone, Debug)]
pub struct Operator {
    /// What it does.
    pub operation: Operation,
    /// What it takes. Built-in operations take numbers.
    pub operand: Type,
    /// What it gives: the operand, or for argmin and argmax, that with an index.
    pub value: Type,
}

/// An operator behind an optional map: all that a scan or a reduction does with its items.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The type in the input.
    pub item: Type,
    /// Declares `fn map(item: Item, index: u32) -> Operand`.
    pub map: Option<Fragment>,
    /// What is done with the mapped items.
    pub operator: Operator,
}

/// What an operator keeps its running results in: the fragments in `wgsl/tallies`.
#[derive(Clone, Copy, PartialEq)]
enum Tally {
    Plain,
    Widened,
    Bits,
}

impl Operation {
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

impl Operator {
    /// An operation on a number or a vector of numbers.
    pub fn on_numbers(operation: Operation, scalar: Scalar, components: u32) -> Self {
        let operand = Type::number(scalar, components);
        let is_indexed = operation.origin().is_some();
        let value = if is_indexed { Type::indexed(scalar) } else { operand.clone() };
        Self { operation, operand, value }
    }

    pub(crate) fn commutes(&self) -> bool {
        !matches!(self.operation, Operation::Custom { commutes: false, .. })
    }

    /// The words of its tally, if that would not come back as it was from being stored as a value.
    pub(crate) fn relayed_words(&self) -> Option<u32> {
        let is_lossy =
            self.tally_form() == Tally::Widened || matches!(self.operation, Operation::MarkedSum);
        is_lossy.then(|| self.tally().words())
    }

    fn number(&self) -> (Scalar, u32) {
        self.operand.number.unwrap_or((Scalar::U32, 1))
    }

    fn tally_form(&self) -> Tally {
        use Operation::*;
        match (&self.operation, self.number().0) {
            (Sum | Product | MarkedSum, Scalar::F16) => Tally::Widened,
            (Min | Max | Rising, scalar) if scalar.is_float() => Tally::Bits,
            (ArgMin(_) | ArgMax(_), _) => Tally::Bits,
            _ => Tally::Plain,
        }
    }

    /// The scalar that the tally is made of.
    fn tally_scalar(&self) -> Scalar {
        match (self.tally_form(), self.number().0) {
            (Tally::Widened, _) => Scalar::F32,
            (Tally::Bits, Scalar::F16 | Scalar::F32) => Scalar::U32,
            (Tally::Bits, Scalar::F64) => Scalar::U64,
            (_, scalar) => scalar,
        }
    }

    /// The type of its running results.
    pub(crate) fn tally(&self) -> Type {
        match (self.tally_form(), self.operation.origin()) {
            (Tally::Plain, _) => self.value.clone(),
            (_, None) => Type::number(self.tally_scalar(), self.number().1),
            (_, Some(Origin::Input)) => Type::indexed(self.tally_scalar()),
            (_, Some(Origin::Segment)) => Type::indexed_from_origin(self.tally_scalar()),
        }
    }

    /// Declares `Operand`, `Value`, `lift`, `identity` and `combine`, and the same on tallies.
    pub(crate) fn program(&self) -> Program {
        let types = (self.operand.alias("Operand"))
            .with_all(self.value.declare("Value"))
            .with_all(self.tally_program());
        let built_in =
            || types.clone().with_all(self.scalar_program()).with(wgsl!("operators/built_in"));
        let componentwise = |operator: Fragment| match self.number().1 {
            1 => built_in().with(operator).with(wgsl!("operators/on_scalar")),
            components => (built_in().with(operator).with(wgsl!("operators/on_vector")))
                .with_constant("COMPONENTS", components),
        };
        let unlifted = |operator| componentwise(operator).with(wgsl!("operators/no_lift"));
        let (least, greatest) = (wgsl!("operators/least"), wgsl!("operators/greatest"));
        let (extreme, arg_extreme) = (wgsl!("operators/extreme"), wgsl!("operators/arg_extreme"));
        match &self.operation {
            Operation::Sum => unlifted(wgsl!("operators/sum")),
            Operation::Product => unlifted(wgsl!("operators/product")),
            Operation::And => unlifted(wgsl!("operators/and")),
            Operation::Or => unlifted(wgsl!("operators/or")),
            Operation::Xor => unlifted(wgsl!("operators/xor")),
            Operation::Min => unlifted(extreme).with(least),
            Operation::Max => unlifted(extreme).with(greatest),
            Operation::ArgMin(_) => built_in().with(arg_extreme).with(least),
            Operation::ArgMax(_) => built_in().with(arg_extreme).with(greatest),
            Operation::MarkedSum => componentwise(wgsl!("operators/marked_sum")),
            Operation::Rising => unlifted(extreme).with(wgsl!("operators/rising")),
            Operation::Custom { source, .. } => (types.clone().with(wgsl!("operators/no_lift")))
                .with(wgsl!("operators/custom"))
                .with_hook(source, ("combine", 2), &self.value),
        }
    }

    /// Declares `lanework_Tally`, and its conversions.
    fn tally_program(&self) -> Program {
        let declared = || self.tally().declare("lanework_Tally");
        match (self.tally_form(), self.operation.origin()) {
            (Tally::Plain, _) => Program::new(wgsl!("tallies/plain"))
                .with_constant("LANEWORK_TALLY_WORDS", self.value.words()),
            (Tally::Widened, _) => declared().with(wgsl!("tallies/widened")),
            (Tally::Bits, Some(Origin::Segment)) => {
                declared().with(wgsl!("tallies/bits")).with(wgsl!("tallies/segment_origin"))
            }
            (Tally::Bits, _) => {
                declared().with(wgsl!("tallies/bits")).with(wgsl!("tallies/input_origin"))
            }
        }
    }

    /// Declares the tally's `Scalar`, with its arithmetic or its order or both.
    fn scalar_program(&self) -> Program {
        let (scalar, native, wide) =
            (self.number().0, wgsl!("scalars/native"), wgsl!("scalars/wide"));
        let alias = Type::number(self.tally_scalar(), 1).alias("Scalar");
        let integer = (alias.clone().with(wgsl!("scalars/no_nan")))
            .with_constant("SIGN_BIT", scalar.sign_bit());
        match (scalar, self.tally_form()) {
            (Scalar::U32 | Scalar::I32, _) => integer.with(native).with(wgsl!("scalars/int32")),
            (Scalar::U64 | Scalar::I64, _) => integer.with(wide).with(wgsl!("scalars/int64")),
            (_, Tally::Plain | Tally::Widened) => alias.with(native),
            (Scalar::F64, Tally::Bits) => alias.with(wide).with(wgsl!("scalars/float64")),
            (_, Tally::Bits) => (alias.with(wgsl!("scalars/float_word")))
                .with_constant("lanework_FLOAT_BITS", 8 * scalar.size()),
        }
    }
}

/// Declares `Item` and `map`.
pub(crate) fn map_program(item: &Type, map: Option<&Fragment>) -> Program {
    match map {
        Some(map) => item.declare("Item").with_hook(map, ("map", 1), item),
        None => item.declare("Item").with(wgsl!("operators/no_map")),
    }
}

impl Fold {
    /// An operator with no map.
    pub fn of(operator: Operator) -> Self {
        Self { item: operator.operand.clone(), map: None, operator }
    }

    /// The two scans that make this sum of floats monotonic, or `None` if it is no such sum.
    pub fn monotonic(&self) -> Option<[Self; 2]> {
        let is_float_sum = matches!(self.operator.operation, Operation::Sum)
            && self.operator.number().0.is_float();
        let with = |operation| Operator { operation, ..self.operator.clone() };
        let marked = Self { operator: with(Operation::MarkedSum), ..self.clone() };
        is_float_sum.then(|| [marked, Self::of(with(Operation::Rising))])
    }

    /// The same, for an input that is one segment.
    pub(crate) fn unsegmented(&self) -> Self {
        let mut fold = self.clone();
        if let Some(origin) = fold.operator.operation.origin_mut() {
            *origin = Origin::Input;
        }
        fold
    }

    /// Declares everything up to `fn value_of(raw: RawItem, index: u32) -> lanework_Tally`.
    pub(crate) fn program(&self) -> Program {
        let Self { item, map, operator } = self.without_needless_floats();
        map_program(&item, map.as_ref()).with_all(operator.program()).with(wgsl!("input/mapped"))
    }

    /// With no map, what is tallied as bits need never be a float at all, unless it is loaded as an `f16`.
    fn without_needless_floats(&self) -> Self {
        let (operator, number) = (&self.operator, self.operator.operand.number);
        if self.map.is_some() || operator.tally_form() != Tally::Bits || self.item.size == 2 {
            return self.clone();
        }
        let (operation, components) = (operator.operation.clone(), operator.number().1);
        let bits = Operator::on_numbers(operation, operator.tally_scalar(), components);
        Self::of(Operator { operand: Type { number, ..bits.operand }, ..bits })
    }
}
