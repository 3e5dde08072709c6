use std::ops::Range;

use bytemuck::Pod;

use super::Column;
use crate::{Argument, Bindings, Grid, Kernel, Length, Recorder, Result, Tiling};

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
        let params = [
            self.bits.start,
            self.bits.end,
            if self.descending { u32::MAX } else { 0 },
            makes_indices.into(),
        ];
        let mut bindings = self.keys.bind(bindings, ["keys", "sorted_keys"])?;
        if let Some(values) = &self.values {
            bindings = values.bind(bindings, ["input", "output"])?;
        }
        let bindings = bindings.bind("sort_params", Argument::params(&params));
        (kernels.iter()).try_for_each(|(kernel, tiling)| {
            kernel.record(rec, bindings.clone(), Grid::tiled(self.length, *tiling))
        })
    }
}
