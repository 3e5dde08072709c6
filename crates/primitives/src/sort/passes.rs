use lanework_recipes::sort::{BLOCKS_PER_SPAN, DIGITS};
use lanework_recipes::{Shape, Variant};

use crate::plumbing::compile;
use crate::{Kernel, KernelCache, Length, Result, Tiling};

/// The three dispatches that sort by one digit; see sort/passes.wgsl.
#[derive(Clone, Debug)]
pub(super) struct Passes {
    count_digits: Kernel,
    scan_digits: Kernel,
    move_keys: Kernel,
    shape: Shape,
}

impl Passes {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        Ok(Self {
            count_digits: compile(kernels, variant, "count_digits")?,
            scan_digits: compile(kernels, variant, "scan_digits")?,
            move_keys: compile(kernels, variant, "move_keys")?,
            shape: variant.shape,
        })
    }

    pub fn tile(&self) -> u32 {
        self.shape.tile()
    }

    /// The size of `digit_counts`.
    pub fn count_words(&self, keys: Length<'_>) -> usize {
        let blocks = keys.capacity().div_ceil(self.shape.block() as usize);
        DIGITS as usize * (1 + blocks.div_ceil(BLOCKS_PER_SPAN as usize) + blocks)
    }

    pub fn in_order(&self) -> [(&Kernel, Tiling); 3] {
        [
            (&self.count_digits, Tiling::of(self.shape.block() * BLOCKS_PER_SPAN)),
            (&self.scan_digits, Tiling::fixed(DIGITS)),
            (&self.move_keys, Tiling::of(self.shape.block())),
        ]
    }
}
