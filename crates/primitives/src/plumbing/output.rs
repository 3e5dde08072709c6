//! What a primitive writes a value to for each item: one slice, or the columns of a table.

use std::ops::Range;

use bytemuck::Pod;
use lanework_recipes::Variant;

use super::BoundColumns;
use crate::authoring::{Arguments, Column, ElementType, UntypedSlice, check_room};
use crate::{Argument, Bindings, Columns, Error, Gpu, Recorder, Result, Slice, Table};

#[derive(Clone, Debug)]
pub(crate) struct Output<'a, T> {
    /// For a table, this has only a length.
    pub slice: Slice<'a, T>,
    pub columns: Vec<Column<'a>>,
}

impl<'a, T: Pod> Output<'a, T> {
    /// Its first `len` elements, of which it must have so many.
    pub fn first(&self, len: usize) -> Result<Self> {
        let columns = self.columns.iter().map(|column| column.within(0..len)).collect();
        Ok(Self { slice: check_room("output", self.slice, len)?, columns })
    }

    pub fn among(&self, arguments: Arguments<'a>) -> Arguments<'a> {
        arguments.writes("output", self.slice).writes_columns(&self.columns)
    }

    pub fn slices(&self) -> Vec<UntypedSlice<'a>> {
        self.columns.iter().map(Column::untyped).chain([self.slice.untyped()]).collect()
    }
}

impl<T> Output<'_, T> {
    /// Whether two columns are bound at once depends on the device, so this refuses the same calls on all.
    fn check_bindings_apart(&self, gpu: &Gpu) -> Result<()> {
        let alignment = gpu.limits().min_storage_buffer_offset_alignment.into();
        for (at, column) in self.columns.iter().enumerate() {
            let is_in_the_way = |other: &&Column<'_>| {
                let [a, b] = [column, other].map(Column::untyped);
                let later = a.byte_range().start.max(b.byte_range().start);
                a.buffer() == b.buffer()
                    && !a.byte_range().is_empty()
                    && !later.is_multiple_of(alignment)
            };
            if let Some(other) = self.columns[..at].iter().find(is_in_the_way) {
                let reason = "columns that a map writes may share one only if each starts on min_storage_buffer_offset_alignment";
                return Err(Error::Aliased {
                    first: other.name().into(),
                    second: column.name().into(),
                    reason,
                });
            }
        }
        Ok(())
    }
}

impl<'a, T: Pod> From<Slice<'a, T>> for Output<'a, T> {
    fn from(slice: Slice<'a, T>) -> Self {
        Self { slice: slice.uncounted(), columns: Vec::new() }
    }
}

impl<'a, T: Table> From<&Columns<'a, T>> for Output<'a, T> {
    fn from(columns: &Columns<'a, T>) -> Self {
        let (rows, each) = columns.each();
        Self { slice: rows.uncounted(), columns: each.to_vec() }
    }
}

/// What writes each group of a table's columns that the device can bind at once. Any other output takes one.
#[derive(Clone, Debug)]
pub(crate) struct Passes<P>(Vec<(P, Range<usize>)>);

impl<P> Passes<P> {
    pub fn new(
        variant: Variant,
        result: &ElementType,
        build: impl Fn(Variant) -> Result<P>,
    ) -> Result<Self> {
        let each = variant
            .writing(result)
            .into_iter()
            .map(|(variant, group)| Ok((build(variant)?, group)));
        each.collect::<Result<_>>().map(Self)
    }

    pub fn first(&self) -> &P {
        &self.0[0].0
    }

    /// Has each `write` the `rows` of its own columns, with `bindings` and those. Only the last gets any `count`, since that
    /// may be a length that they all read.
    pub fn record<T>(
        &self,
        rec: &mut Recorder<'_>,
        (output, rows): (&Output<'_, T>, &Range<usize>),
        (bindings, count): (Bindings<'_>, Option<Argument<'_>>),
        mut write: impl FnMut(&mut Recorder<'_>, &P, Bindings<'_>) -> Result<()>,
    ) -> Result<()> {
        let (columns, earlier) = (self.0[self.0.len() - 1].1.end, self.0.len() - 1);
        if output.columns.len() < columns {
            return Err(Error::invalid("output", "pass the table's columns to `record_columns`"));
        }
        output.check_bindings_apart(rec.gpu())?;
        let unread = count.filter(|_| earlier > 0).map(|_| rec.scratch::<u32>(1)).transpose()?;
        self.0.iter().zip(std::iter::repeat_n(bindings, earlier + 1)).try_for_each(
            |((pass, group), bindings)| {
                let written = BoundColumns::written(&output.columns, group, rows)?;
                let count =
                    if group.end == columns { count } else { unread.as_ref().map(Argument::from) };
                write(
                    rec,
                    pass,
                    count.into_iter().fold(written.bind(bindings), |all, it| all.bind("count", it)),
                )
            },
        )
    }
}
