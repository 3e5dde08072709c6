use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Column;
use crate::{Argument, Bindings, Grid, Kernel, Length, Recorder, Result, Tiling, parameters};

/// As in sort/keys.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SortParams {
    first_bit: u32,
    end_bit: u32,
    reversed: u32,
    makes_indices: u32,
}

parameters!(SortParams { first_bit, end_bit, reversed, makes_indices });

/// A whole sort, or one pass of it.
pub(super) struct Job<'a, K, V> {
    pub keys: Column<'a, K>,
    pub values: Option<Column<'a, V>>,
    pub length: Length<'a>,
    pub bits: Range<u32>,
    pub descending: bool,
}

impl<'a, K: Pod, V: Pod> Job<'a, K, V> {
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        kernels: &[(&Kernel, Tiling)],
        bindings: Bindings<'a>,
    ) -> Result<()> {
        let makes_indices = self.values.is_some_and(|values| values.input.is_none());
        let params = SortParams {
            first_bit: self.bits.start,
            end_bit: self.bits.end,
            reversed: if self.descending { u32::MAX } else { 0 },
            makes_indices: makes_indices.into(),
        };
        let mut bindings = self.keys.bind(bindings, ["keys", "sorted_keys"])?;
        if let Some(values) = &self.values {
            bindings = values.bind(bindings, ["input", "output"])?;
        }
        let bindings = bindings.bind("sort_params", Argument::checked_params(&params));
        (kernels.iter()).try_for_each(|(kernel, tiling)| {
            kernel.record(rec, bindings.clone(), Grid::tiled(self.length, *tiling))
        })
    }
}
