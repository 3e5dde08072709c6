use bytemuck::{Pod, Zeroable};

use super::{Element, Kind, WgslType, element_type};
use crate::authoring::ElementType;
use crate::{Error, Result};

/// The results of two to eight operators that ran in one pass, back to back. Each is of whole words.
///
/// WGSL sees a struct with the members `_0`, `_1` and so on.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let range = Reduce::new(&kernels, (Operator::min(), Operator::max()))?;
/// let (values, found) = (gpu.upload(&[4i32, -1, 9])?, gpu.zeroed(1)?);
/// gpu.run(|rec| range.record(rec, &values, &found))?;
/// assert_eq!(gpu.read(&found)?.one().wait()?.get(), (-1, 9));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Totals<A, B, C = (), D = (), E = (), F = (), G = (), H = ()>(A, B, C, D, E, F, G, H);

fn totals_of(parts: &[Result<ElementType>]) -> Result<ElementType> {
    let parts = parts.iter().cloned().collect::<Result<Vec<_>>>()?;
    if parts.iter().any(|part| part.size() < 4 || !part.is_stored()) {
        let reason =
            "each of several results takes 4 bytes or more; put `Map::widen()` before its operator";
        return Err(Error::invalid("fold", reason));
    }
    let spelled = parts.iter().map(|part| part.name().replace(['<', '>'], ""));
    let name = format!("Totals{}_{}", parts.len(), spelled.collect::<Vec<_>>().join("_"));
    let members = parts.into_iter().enumerate().map(|(at, part)| (format!("_{at}"), Some(part)));
    Ok(ElementType::of_members(&name, members.collect()))
}

macro_rules! totals {
    ($($part:ident $at:tt),+ $(; $($none:tt)+)?) => {
        impl<$($part: Element),+> Totals<$($part),+> {
            /// Each of them.
            pub fn get(self) -> ($($part),+) {
                ($(self.$at),+)
            }
        }

        impl<$($part: Element),+> From<($($part),+)> for Totals<$($part),+> {
            fn from(parts: ($($part),+)) -> Self {
                Self($(parts.$at),+ $($(, $none)+)?)
            }
        }

        impl<$($part: Element),+> Element for Totals<$($part),+> {
            fn wgsl_type() -> WgslType {
                WgslType(Kind::Composed(totals_of(&[$(element_type::<$part>()),+])))
            }
        }
    };
}

totals!(A 0, B 1; () () () () () ());
totals!(A 0, B 1, C 2; () () () () ());
totals!(A 0, B 1, C 2, D 3; () () () ());
totals!(A 0, B 1, C 2, D 3, E 4; () () ());
totals!(A 0, B 1, C 2, D 3, E 4, F 5; () ());
totals!(A 0, B 1, C 2, D 3, E 4, F 5, G 6; ());
totals!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
