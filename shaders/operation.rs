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
    ArgMin,
    ArgMax,
    /// The user's `combine` and `identity`.
    Custom {
        source: Fragment,
        commutes: bool,
    },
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

impl Operator {
    /// An operation on a number or a vector of numbers.
    pub fn on_numbers(operation: Operation, scalar: Scalar, components: u32) -> Self {
        let operand = Type::number(scalar, components);
        let is_indexed = matches!(operation, Operation::ArgMin | Operation::ArgMax);
        let value = if is_indexed { Type::indexed(scalar) } else { operand.clone() };
        Self { operation, operand, value }
    }

    pub(crate) fn commutes(&self) -> bool {
        !matches!(self.operation, Operation::Custom { commutes: false, .. })
    }

    /// Declares `Operand`, `Value`, `lift`, `identity` and `combine`.
    pub(crate) fn program(&self) -> Program {
        let types = self.operand.alias("Operand").with_all(self.value.declare("Value"));
        let (scalar, components) = self.operand.number.unwrap_or((Scalar::U32, 1));
        let numbers = || types.clone().with_all(scalar_program(scalar));
        let componentwise = |operator: Fragment| {
            let program = numbers().with(operator).with(wgsl!("operators/no_lift"));
            match components {
                1 => program.with(wgsl!("operators/on_scalar")),
                _ => program
                    .with(wgsl!("operators/on_vector"))
                    .with_constant("COMPONENTS", components),
            }
        };
        let (least, greatest) = (wgsl!("operators/least"), wgsl!("operators/greatest"));
        match &self.operation {
            Operation::Sum => componentwise(wgsl!("operators/sum")),
            Operation::Product => componentwise(wgsl!("operators/product")),
            Operation::And => componentwise(wgsl!("operators/and")),
            Operation::Or => componentwise(wgsl!("operators/or")),
            Operation::Xor => componentwise(wgsl!("operators/xor")),
            Operation::Min => componentwise(wgsl!("operators/extreme")).with(least),
            Operation::Max => componentwise(wgsl!("operators/extreme")).with(greatest),
            Operation::ArgMin => numbers().with(wgsl!("operators/arg_extreme")).with(least),
            Operation::ArgMax => numbers().with(wgsl!("operators/arg_extreme")).with(greatest),
            Operation::Custom { source, .. } => {
                types.with(wgsl!("operators/no_lift")).with(source.clone())
            }
        }
    }
}

/// Declares `Scalar`, its arithmetic and its order.
fn scalar_program(scalar: Scalar) -> Program {
    let alias = Type::number(scalar, 1).alias("Scalar");
    let native = wgsl!("scalars/native");
    let integer =
        alias.clone().with(wgsl!("scalars/no_nan")).with_constant("SIGN_BIT", scalar.sign_bit());
    match scalar {
        Scalar::U32 | Scalar::I32 => integer.with(native).with(wgsl!("scalars/int32")),
        Scalar::U64 | Scalar::I64 => integer.with(wgsl!("scalars/int64")),
        Scalar::F32 | Scalar::F16 => alias.with(native).with(wgsl!("scalars/float32")),
        Scalar::F64 => alias.with(native).with(wgsl!("scalars/float64")),
    }
}

/// Declares `Item` and `map`.
pub(crate) fn map_program(item: &Type, map: Option<&Fragment>) -> Program {
    item.declare("Item").with(map.cloned().unwrap_or_else(|| wgsl!("operators/no_map")))
}

impl Fold {
    /// Declares everything up to `fn value_of(raw: RawItem, index: u32) -> Value`.
    pub(crate) fn program(&self) -> Program {
        map_program(&self.item, self.map.as_ref())
            .with_all(self.operator.program())
            .with(wgsl!("input/mapped"))
    }
}
