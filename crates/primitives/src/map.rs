use std::marker::PhantomData;

use crate::{Element, Fold, Fragment, Operator, f16};

/// WGSL that turns each item into another value as it is loaded, at no cost in memory traffic.
///
/// It must have no side effects, since it may run more than once for an item.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let energy = Reduce::new(&kernels, Map::<[f32; 2], f32>::wgsl("dot(item, item)").then(Operator::sum()))?;
/// let (velocities, total) = (gpu.upload(&[[3.0, 4.0], [1.0, 0.0]])?, gpu.zeroed(1)?);
/// gpu.run(|rec| energy.record(rec, &velocities, &total))?;
/// assert_eq!(gpu.read(&total)?.one().wait()?, 26.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Map<In, Out> {
    pub(crate) source: Fragment,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> Map<In, Out> {
    /// Either an expression in `item` and `index`, or declarations among which is
    /// `fn map(item: In, index: u32) -> Out`.
    ///
    /// Declarations may include `struct Params` and variables in `@group(1)`; see [`Input`](crate::Input).
    pub fn wgsl(source: impl Into<Fragment>) -> Self {
        Self { source: source.into(), types: PhantomData }
    }

    /// Converts exactly to a wider type, so that a sum does not overflow or lose bits.
    pub fn widen() -> Self
    where
        In: Widen<Out>,
    {
        Self::wgsl(In::EXPRESSION)
    }

    /// Hands the mapped values to `operator`.
    pub fn then<Total: Element>(self, operator: Operator<Out, Total>) -> Fold<In, Total> {
        Fold::new(Some(self.source), &operator)
    }
}

/// A number that [`Map::widen`] converts exactly to a `Wide`.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let sum = Reduce::<u8, u32>::new(&kernels, Map::widen().then(Operator::sum()))?;
/// let (bytes, total) = (gpu.upload(&[200, 200])?, gpu.zeroed(1)?);
/// gpu.run(|rec| sum.record(rec, &bytes, &total))?;
/// assert_eq!(gpu.read(&total)?.one().wait()?, 400);
/// # Ok::<(), Error>(())
/// ```
pub trait Widen<Wide>: sealed::Widen<Wide> {}

mod sealed {
    pub trait Widen<Wide> {
        const EXPRESSION: &'static str;
    }
}

macro_rules! widen {
    ($($narrow:ty => $wide:ty: $expression:literal,)+) => {$(
        impl Widen<$wide> for $narrow {}
        impl sealed::Widen<$wide> for $narrow {
            const EXPRESSION: &'static str = $expression;
        }
    )+};
}

widen! {
    u8 => u32: "item",
    u16 => u32: "item",
    i8 => i32: "item",
    i16 => i32: "item",
    // Not to `u64`: that only `u32` widens to it is what gives a caller's integer literals their type.
    u8 => i64: "vec2(item, 0u)",
    u16 => i64: "vec2(item, 0u)",
    i8 => i64: "i64_from_i32(item)",
    i16 => i64: "i64_from_i32(item)",
    u32 => u64: "vec2(item, 0u)",
    i32 => i64: "bitcast<vec2<u32>>(vec2(item, item >> 31u))",
    f16 => f32: "f32(item)",
    f32 => f64: "f64(item)",
}
