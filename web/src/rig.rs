//! The code paths and tunings that each case runs under.

use lanework_primitives::{CodePath, KernelCache, Result};

#[derive(Clone, Copy)]
pub enum Rig {
    Portable,
    Tuned,
    /// Tiles so small that a short input takes the single pass, through several levels of its tree.
    /// Some blocks stall, so that their totals must be rebuilt.
    SmallTiles,
}

impl Rig {
    pub const ALL: [Self; 3] = [Self::Portable, Self::Tuned, Self::SmallTiles];

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Tuned => "subgroups",
            Self::SmallTiles => "small tiles",
        }
    }

    pub fn kernels(self, kernels: &KernelCache) -> Result<KernelCache> {
        match self {
            Self::Portable => kernels.with_code_path(CodePath::Portable),
            Self::Tuned => kernels.with_code_path(CodePath::Tuned),
            Self::SmallTiles => {
                let mut tuning = Self::Tuned.kernels(kernels)?.tuning().clone();
                lanework_testkit::tunings::stall(&mut tuning);
                kernels.with_tuning(tuning)
            }
        }
    }
}
