use std::marker::PhantomData;

use lanework_shaders::library::operation::{Kind, Origin};

use crate::authoring::{Operation, element_type};
use crate::{Element, Fragment, Indexed, Integer, Moments, Number, Result, Scalar};

/// An associative way to combine `In`s into an `Out`.
///
/// Integer sums and products wrap. Vectors combine component by component. Sums and products of
/// `f16` are worked out in `f32`, and each result is rounded once.
///
/// For floats, `min`, `max`, `argmin` and `argmax` follow one rule on every backend: NaN wins. So
/// the minimum or maximum is NaN if any element is, and the index is that of the first NaN.
/// `-0.0` is less than `0.0`.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let last_nonzero = Operator::<u32>::wgsl("
///     fn identity() -> u32 { return 0u; }
///     fn combine(a: u32, b: u32) -> u32 { return select(b, a, b == 0u); }");
/// let (fill_gaps, values) = (Scan::new(&kernels, last_nonzero)?, gpu.upload(&[5, 0, 0, 7, 0])?);
/// gpu.run(|rec| fill_gaps.record(rec, &values, &values, Prefix::Inclusive))?;
/// assert_eq!(gpu.read(&values)?.wait()?, [5, 5, 5, 7, 7]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Operator<In, Out = In> {
    kind: Kind,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> Operator<In, Out> {
    fn of(kind: Kind) -> Self {
        Self { kind, types: PhantomData }
    }

    /// The operator as shaders link it, for a primitive of your own. Its types' layouts are checked.
    ///
    /// # Errors
    ///
    /// Those of [`element_type`](crate::authoring::element_type).
    pub fn operation(&self) -> Result<Operation> {
        Ok(Operation::of_kind(self.kind.clone(), element_type::<In>()?))
    }
}

impl<T: Element> Operator<T> {
    /// Your own operator. `source` declares, for `T`'s WGSL type:
    ///
    /// ```wgsl
    /// fn identity() -> T
    /// fn combine(a: T, b: T) -> T
    /// ```
    ///
    /// `combine` must be associative. It need not commute: `a` always comes before `b`.
    pub fn wgsl(source: impl Into<Fragment>) -> Self {
        Self::of(Kind::Custom { source: source.into(), commutes: false })
    }

    /// Promises that `combine(a, b)` equals `combine(b, a)`, which saves some work.
    pub fn commutative(mut self) -> Self {
        if let Kind::Custom { commutes, .. } = &mut self.kind {
            *commutes = true;
        }
        self
    }
}

impl<T: Number> Operator<T> {
    /// Adds. The identity is 0.
    pub fn sum() -> Self {
        Self::of(Kind::Sum)
    }

    /// Multiplies. The identity is 1.
    pub fn product() -> Self {
        Self::of(Kind::Product)
    }

    /// Takes the least. The identity is the type's maximum, or infinity.
    pub fn min() -> Self {
        Self::of(Kind::Min)
    }

    /// Takes the greatest. The identity is the type's minimum, or minus infinity.
    pub fn max() -> Self {
        Self::of(Kind::Max)
    }
}

impl<T: Integer> Operator<T> {
    /// Bitwise and. The identity is all ones.
    pub fn and() -> Self {
        Self::of(Kind::And)
    }

    /// Bitwise or. The identity is 0.
    pub fn or() -> Self {
        Self::of(Kind::Or)
    }

    /// Bitwise exclusive or. The identity is 0.
    pub fn xor() -> Self {
        Self::of(Kind::Xor)
    }
}

impl<T: Scalar> Operator<T, Indexed<T>> {
    /// Finds the least element and its index. The lowest index wins a tie.
    pub fn argmin() -> Self {
        Self::of(Kind::ArgMin(Origin::Input))
    }

    /// Finds the greatest element and its index. The lowest index wins a tie.
    pub fn argmax() -> Self {
        Self::of(Kind::ArgMax(Origin::Input))
    }

    /// Counts the index from the start of each row, segment or run of keys, and not of the input.
    /// So the rows `[1, 9]` and `[7, 2]` have their greatest at 1 and 0, and not at 1 and 2.
    pub fn within_segment(mut self) -> Self {
        if let Some(origin) = self.kind.origin_mut() {
            *origin = Origin::Segment;
        }
        self
    }
}

impl Operator<f32, Moments> {
    /// Finds the count, the mean and the variance in one pass. Distances are taken from one of the items, so they
    /// stay accurate however far from zero those lie.
    pub fn moments() -> Self {
        Self::of(Kind::Moments)
    }
}
