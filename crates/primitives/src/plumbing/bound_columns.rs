//! Columns as table/column.wgsl binds them.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use lanework_recipes::table;

use crate::authoring::{Column, LARGEST_ELEMENT, UntypedSlice};
use crate::{Argument, Bindings, Lease, Result, parameters};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ColumnParams {
    origin: u32,
    lead: u32,
    first_word: u32,
}

parameters!(ColumnParams { origin, lead, first_word });

/// The modules that read and that write each column of a table.
static MODULES: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
    let both = |at| [table::read_module(at), table::written_module(at)];
    (0..LARGEST_ELEMENT as usize / 4).map(both).collect()
});

pub(super) fn read_module(at: usize) -> &'static str {
    &MODULES[at][0]
}

/// Those of one dispatch.
#[derive(Default)]
pub(crate) struct BoundColumns<'a> {
    /// By module. One with no slice is in the pool.
    each: Vec<(&'a str, Option<UntypedSlice<'a>>, ColumnParams)>,
    pub(super) pool: Option<Lease<u32>>,
}

impl<'a> BoundColumns<'a> {
    /// The `rows` of one `group` of an output's columns. The shader counts from the first of them.
    pub fn written(
        columns: &[Column<'a>],
        group: &Range<usize>,
        rows: &Range<usize>,
    ) -> Result<Self> {
        let mut bound = Self::default();
        for at in group.clone() {
            bound.add(&MODULES[at][1], columns[at].within(rows.clone()), 0)?;
        }
        Ok(bound)
    }

    /// The shader knows the first element of `column` as `origin`.
    pub fn add(&mut self, module: &'a str, column: Column<'a>, origin: usize) -> Result<()> {
        let (words, lead) = column.words()?;
        let cells = if column.element_bits() < 32 { words.untyped() } else { column.untyped() };
        self.each.push((
            module,
            Some(cells),
            ColumnParams { origin: origin as u32, lead, first_word: 0 },
        ));
        Ok(())
    }

    pub(super) fn add_pooled(&mut self, module: &'a str, [origin, lead, first_word]: [u32; 3]) {
        self.each.push((module, None, ColumnParams { origin, lead, first_word }));
    }

    pub fn bind<'s>(&'s self, bindings: Bindings<'s>) -> Bindings<'s> {
        let bindings = self.each.iter().fold(bindings, |all, (module, cells, params)| {
            let own = Bindings::new().bind("column_params", Argument::checked_params(params));
            all.in_module(module, &cells.iter().fold(own, |own, cells| own.bind("cells", *cells)))
        });
        self.pool.iter().fold(bindings, |all, pool| {
            all.in_module("pool", &Bindings::new().bind("pooled", pool))
        })
    }
}
