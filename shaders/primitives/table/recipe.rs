//! Reading and writing the columns of a table, with no more bindings than the device has.

use std::ops::Range;

use lanework_shaders::authoring::{ElementType, ScalarType, Tuning};
use lanework_shaders::{Fragment, Program};

use crate::Variant;
use crate::variant::file;

/// The module of the column `at` of an input.
pub fn read_module(at: usize) -> String {
    format!("columns::c{at}")
}

/// The same of an output.
pub fn written_module(at: usize) -> String {
    format!("written::c{at}")
}

/// What a variant reads beside its `input`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// If it reads a table, how many of its columns are bound. The rest are in the module `pool`.
    pub bound_columns: Option<usize>,
    /// The bindings that are left for the columns of an output.
    spare_bindings: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Pooled,
    Write,
}

/// A module of column.wgsl. One with no type is of bits.
pub(crate) fn column(ty: Option<&ElementType>, binding: u32, access: Access) -> Program {
    let module = (file("table/column").with_constant("BINDING", binding))
        .with_constant("BITS", ty.map_or(1, |ty| 8 * ty.size().min(4)))
        .with_flag("IS_WRITTEN", access == Access::Write)
        .with_flag("IS_POOLED", access == Access::Pooled);
    ty.into_iter().fold(module, |module, ty| module.with_element("value", ty))
}

/// The same for elements of so many `bits` that are only tested or moved.
pub(crate) fn column_of_bits(bits: u32, binding: u32, access: Access) -> Program {
    let scalar = [ScalarType::U8, ScalarType::U16, ScalarType::U32]
        .into_iter()
        .find(|it| 8 * it.size() == bits);
    column(scalar.map(ElementType::of).as_ref(), binding, access)
}

/// What a variant binds that is no column.
pub(crate) struct Others<'a> {
    /// The most storage buffers of an entry point, without `input` and the user's.
    pub bindings: u32,
    /// The user's WGSL.
    pub sources: Vec<&'a Fragment>,
    /// Its type, if the output may be a table.
    pub result: Option<&'a ElementType>,
}

impl Variant {
    /// With the module `columns`, if `item` is a table's row.
    pub(crate) fn reading(
        mut self,
        tuning: &Tuning,
        item: &ElementType,
        others: Others<'_>,
    ) -> Self {
        let (inputs, outputs) =
            (item.columns().len(), others.result.map_or(0, |it| it.columns().len()));
        if inputs + outputs == 0 {
            return self;
        }
        let users: usize =
            others.sources.iter().map(|it| it.text().matches("storage").count()).sum();
        let is_plain_result = others.result.is_some() && outputs == 0;
        let taken = others.bindings as usize
            + users
            + usize::from(item.is_stored())
            + usize::from(is_plain_result);
        let free = (tuning.storage_buffers as usize).saturating_sub(taken);
        // A pooled column is copied once, but each group of outputs takes a pass.
        let for_inputs = free.saturating_sub(outputs.min(free.div_ceil(2)));
        let bound = if inputs <= for_inputs { inputs } else { for_inputs.saturating_sub(1) };
        self.reading.spare_bindings = free.saturating_sub(inputs.min(bound + 1));
        if inputs == 0 {
            return self;
        }
        let reads: Vec<_> = (0..inputs).map(|at| format!("c{at}::read(index)")).collect();
        let text = format!(
            "fn read_row(index: u32) -> item::Type {{ return item::Type({}); }}",
            reads.join(", ")
        );
        let row = Program::new(Fragment::new("<columns>", &text));
        let columns = item.columns().enumerate().fold(row, |all, (at, (_, ty))| {
            let access = if at < bound { Access::Read } else { Access::Pooled };
            all.with_module(&format!("c{at}"), column(ty, 100 + at as u32, access))
        });
        self.reading.bound_columns = Some(bound);
        self.with_module("columns", columns).with_module("pool", file("table/pool"))
    }

    /// One variant for each group of the columns of `result`, with the module `written`. If it has none, that is this one.
    pub fn writing(self, result: &ElementType) -> Vec<(Self, Range<usize>)> {
        let (outputs, at_once) = (result.columns().len(), self.reading.spare_bindings.max(1));
        if outputs == 0 {
            return vec![(self, 0..0)];
        }
        let pass = |first: usize| {
            let group = || result.columns().enumerate().skip(first).take(at_once);
            let writes: Vec<_> =
                group().map(|(at, (name, _))| format!("c{at}::write(i, row.{name});")).collect();
            let text =
                format!("fn write_row(i: u32, row: result::Type) {{ {} }}", writes.join(" "));
            let written = group().fold(
                Program::new(Fragment::new("<columns>", &text)),
                |all, (at, (_, ty))| {
                    all.with_module(&format!("c{at}"), column(ty, 200 + at as u32, Access::Write))
                },
            );
            (self.clone().with_module("written", written), first..first + writes.len())
        };
        (0..outputs).step_by(at_once).map(pass).collect()
    }
}
