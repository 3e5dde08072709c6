//! Binding the columns of an input: a table's, and the flags of a filter.

use std::ops::Range;

use bytemuck::Pod;
use lanework_recipes::Variant;
use lanework_recipes::engine::Flagging;
use lanework_recipes::moves::Route;

use super::bound_columns::read_module;
use super::{BoundColumns, Mover};
use crate::authoring::{Chunks, Column, UntypedSlice};
use crate::{Gpu, Input, KernelCache, Recorder, Result};

#[derive(Clone, Debug)]
pub(crate) struct Reader {
    /// For a table, how many of its columns are bound, and what copies the others into a pool.
    table: Option<(usize, Mover)>,
    flagging: Option<Flagging>,
}

impl Reader {
    /// `flagging` is the kind of the flags of any filter.
    pub fn new(
        kernels: &KernelCache,
        variant: &Variant,
        flagging: Option<Flagging>,
    ) -> Result<Self> {
        let table = |bound| Mover::deferred(kernels, 32, Route::Copy).map(|copier| (bound, copier));
        Ok(Self { table: variant.reading.bound_columns.map(table).transpose()?, flagging })
    }

    /// Checks that `input` has what is read of it.
    pub fn accept<'a, 'b, T: Pod>(&self, mut input: Input<'a, 'b, T>) -> Result<Input<'a, 'b, T>> {
        if self.table.is_some() {
            input.table()?;
        }
        self.flagging.map_or(Ok(()), |kind| input.take_flags(kind))?;
        Ok(input)
    }

    fn pooled<'i, T>(&self, input: &'i Input<'_, '_, T>) -> &'i [Column<'i>] {
        self.table.as_ref().and_then(|(bound, _)| input.table.get(*bound..)).unwrap_or_default()
    }

    /// Chunks of `input`, which errors call `name`, that also suit the `others`.
    pub fn chunks<T: Pod>(
        &self,
        gpu: &Gpu,
        (name, input): (&str, &Input<'_, '_, T>),
        others: &[UntypedSlice<'_>],
    ) -> Result<Chunks> {
        let columns = input.table.iter().chain(&input.taken_flags).map(Column::untyped);
        let slices =
            Vec::from_iter(columns.chain([input.slice.untyped()]).chain(others.iter().copied()));
        let (chunks, pooled) =
            (Chunks::new(gpu, name, input.slice.capacity(), &slices)?, self.pooled(input));
        if pooled.is_empty() {
            return Ok(chunks);
        }
        // Each may have part of a word at either end.
        let bytes = largest_scratch(gpu).saturating_sub(8 * pooled.len() as u64);
        let rows = 8 * bytes / pooled.iter().map(Column::element_bits).sum::<u64>();
        chunks.at_most(name, usize::try_from(rows).unwrap_or(usize::MAX))
    }

    /// The `rows` of an input that it has [accepted](Self::accept). That records copies, if it needs a pool.
    pub fn bind<'i, T: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        input: &'i Input<'_, '_, T>,
        rows: &Range<usize>,
    ) -> Result<BoundColumns<'i>> {
        let mut bound = BoundColumns::default();
        if let Some(flags) = input.taken_flags.filter(|_| self.flagging.is_some()) {
            bound.add("flags", flags.within(rows.clone()), rows.start)?;
        }
        let Some((direct, copier)) = &self.table else { return Ok(bound) };
        for (at, column) in input.table.iter().enumerate().take(*direct) {
            bound.add(read_module(at), column.within(rows.clone()), rows.start)?;
        }
        let pooled = self.pooled(input).iter().map(|column| column.within(rows.clone()).words());
        let pooled = pooled.collect::<Result<Vec<_>>>()?;
        if pooled.is_empty() {
            return Ok(bound);
        }
        let pool = rec.scratch::<u32>(
            pooled.iter().map(|(words, _)| words.capacity()).sum::<usize>().max(1),
        )?;
        let mut first = 0;
        for (at, (words, lead)) in (*direct..).zip(pooled) {
            let copy = pool.as_slice().slice(first..first + words.capacity())?;
            copier.record(rec, (words.into(), copy.into()), None, words.length())?;
            bound.add_pooled(read_module(at), [rows.start as u32, lead, first as u32]);
            first += words.capacity();
        }
        bound.pool = Some(pool);
        Ok(bound)
    }
}

/// The most bytes of scratch that can be bound at once.
pub(crate) fn largest_scratch(gpu: &Gpu) -> u64 {
    gpu.limits().max_storage_buffer_binding_size.min(gpu.limits().max_buffer_size)
}
