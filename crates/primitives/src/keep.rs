use lanework_recipes::compact::Selection;
use lanework_recipes::engine::{Filter, Flagging};

use crate::{Error, Fragment, Result};

/// Which items a [`Compact`](crate::Compact) or a [`Partition`](crate::Partition) keeps, or a
/// [fold](crate::Fold::only) or a [histogram](crate::Histogram::of_kept) takes.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let distinct = Compact::<u32>::new(&kernels, Keep::unique())?;
/// let (sorted, kept, count) = (gpu.upload(&[1, 1, 4, 4, 9])?, gpu.zeroed(5)?, gpu.zeroed(1)?);
/// let kept = gpu.run(|rec| distinct.record(rec, &sorted, &kept, &count))?;
/// assert_eq!(gpu.read(kept)?.wait()?, [1, 4, 9]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Keep(pub(crate) Selection);

impl Keep {
    /// Those that a predicate accepts: either an expression in `item` and `index`, or declarations
    /// among which is `fn keep(item: T, index: u32) -> bool`.
    ///
    /// `struct Params` and variables in `@group(1)` may stand before either; see
    /// [`Input`](crate::Input). The predicate runs more than once for each item, and must give the
    /// same answer each time.
    pub fn wgsl(source: impl Into<Fragment>) -> Self {
        Self(Selection::Predicate(source.into()))
    }

    /// Those whose `u32` in [`Input::flags`](crate::Input::flags) is not zero.
    pub fn flagged() -> Self {
        Self(Selection::Flags(Flagging::Words))
    }

    /// Those whose `u8` in [`Input::byte_flags`](crate::Input::byte_flags) is not zero, as from a slice of `bool`s.
    pub fn flagged_by_bytes() -> Self {
        Self(Selection::Flags(Flagging::Bytes))
    }

    /// Those whose bit in [`Input::flags`](crate::Input::flags) is set: item i has bit `i % 32` of
    /// word `i / 32`.
    pub fn masked() -> Self {
        Self(Selection::Flags(Flagging::Mask))
    }

    /// Those that are not null: whose bit in [`Input::validity`](crate::Input::validity) is set.
    pub fn valid() -> Self {
        Self(Selection::Flags(Flagging::Validity))
    }

    /// The first of each run of neighbours with the same bytes.
    pub fn unique() -> Self {
        Self(Selection::Distinct)
    }

    pub(crate) fn filter(self) -> Result<Filter> {
        match self.0 {
            Selection::Flags(flagging) => Ok(Filter::Flags(flagging)),
            Selection::Predicate(keep) => Ok(Filter::Predicate(keep)),
            _ => Err(Error::invalid(
                "keep",
                "`Keep::unique` is only for a `Compact` or a `Partition`",
            )),
        }
    }
}
