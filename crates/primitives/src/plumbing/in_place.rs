//! Work in place, which reads its input through the binding of its output.

use std::any::TypeId;

use bytemuck::Pod;

use crate::authoring::is_in_place;
use crate::{Error, Result, Slice, f16};

/// Refuses integers and `f16`s in one place. The integers would pass through floats, which may change the bits of a NaN.
pub(crate) fn check_in_place<In: Pod, Out: Pod>(
    input: Slice<'_, In>,
    output: Slice<'_, Out>,
) -> Result<()> {
    let [from_half, to_half] =
        [TypeId::of::<In>(), TypeId::of::<Out>()].map(|ty| ty == TypeId::of::<f16>());
    if from_half == to_half || !is_in_place(input, output) {
        return Ok(());
    }
    let reason =
        "an `f16` and a 16-bit integer cannot be in one place; give the output a buffer of its own";
    Err(Error::Aliased { first: "input".into(), second: "output".into(), reason })
}
