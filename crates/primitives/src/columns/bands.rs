//! The dispatches of columns/columns.wgsl.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::Variant;
use lanework_recipes::columns::{self, Panel};

use super::Matrix;
use crate::authoring::{Tuning, UntypedSlice};
use crate::plumbing::{Deferred, compile, compile_each};
use crate::{
    Argument, Bindings, Grid, Kernel, KernelCache, Lease, Prefix, Recorder, Result, Slice, Tiling,
    parameters,
};

/// As in bands.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ColumnParams {
    pub width: u32,
    pitch: u32,
    bands: u32,
    inclusive: u32,
}

parameters!(ColumnParams { width, pitch, bands, inclusive });

impl ColumnParams {
    pub fn scanning(self, prefix: Prefix) -> Self {
        Self { inclusive: prefix.as_word(), ..self }
    }

    fn strips(self) -> usize {
        self.width as usize * self.bands as usize
    }

    fn columns(self) -> Grid<'static> {
        Grid::tiled(self.width as usize, Tiling::of(1))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bands {
    total_bands: Kernel,
    join_bands: Kernel,
    scan_bands: Option<Kernel>,
    scan_panels: Option<(Panel, Deferred<Kernel>)>,
    variant: Variant,
    tuning: Tuning,
}

impl Bands {
    pub fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let [total_bands, join_bands] =
            compile_each(kernels, variant, ["total_bands", "join_bands"])?;
        Ok(Self {
            total_bands,
            join_bands,
            scan_bands: None,
            scan_panels: None,
            variant: variant.clone(),
            tuning: kernels.tuning().clone(),
        })
    }

    pub fn for_scans(
        kernels: &KernelCache,
        variant: &Variant,
        panel: Option<Panel>,
    ) -> Result<Self> {
        let scan_bands = Some(compile(kernels, variant, "scan_bands")?);
        let scan_panels = panel.map(|it| (it, Deferred::entry(kernels, variant, "scan_panels")));
        Ok(Self { scan_bands, scan_panels, ..Self::new(kernels, variant)? })
    }

    /// Cuts a `matrix` of so many `items` into bands.
    pub fn cut(&self, matrix: Matrix, items: usize) -> Result<ColumnParams> {
        let (rows, Matrix { width, pitch }) = (matrix.rows(items)?, matrix);
        let bands = columns::bands(&self.tuning, &self.variant, width, rows);
        Ok(ColumnParams { width, pitch, bands, inclusive: 0 })
    }

    fn totals(&self, rec: &Recorder<'_>, params: ColumnParams) -> Result<Lease<u32>> {
        let strips = if params.bands > 1 { params.strips() } else { 0 };
        rec.scratch(strips * self.variant.shape.carry_words as usize)
    }

    pub fn reduce(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'_>,
        params: ColumnParams,
        output: UntypedSlice<'_>,
    ) -> Result<()> {
        let totals = self.totals(rec, params)?;
        let bindings = (bindings.bind("span_totals", &totals).bind("output", output))
            .bind("column_params", Argument::checked_params(&params));
        self.total_bands.record(rec, bindings.clone(), Grid::over(params.strips()))?;
        if params.bands > 1 {
            self.join_bands.record(rec, bindings, params.columns())?;
        }
        Ok(())
    }

    pub fn scan(
        &self,
        rec: &mut Recorder<'_>,
        bindings: Bindings<'_>,
        params: ColumnParams,
        output: UntypedSlice<'_>,
    ) -> Result<()> {
        let bindings = bindings.bind("column_params", Argument::checked_params(&params));
        if let Some((panel, scan_panels)) = &self.scan_panels
            && params.bands > 1
            && panel.suits(&self.tuning, params.width)
        {
            let panels = Grid::tiled(params.width as usize, Tiling::of(panel.columns));
            return scan_panels.get()?.record(rec, bindings.bind("output", output), panels);
        }
        let (totals, strips) = (self.totals(rec, params)?, Grid::over(params.strips()));
        let bindings = bindings.bind("span_totals", &totals);
        let with_output = bindings.clone().bind("output", output);
        if params.bands > 1 {
            self.total_bands.record(rec, with_output.clone(), strips)?;
            let no_output = bindings.bind("output", None::<Slice<'_, u32>>);
            self.join_bands.record(rec, no_output, params.columns())?;
        }
        self.scan_bands.as_ref().expect("it was built for scans").record(rec, with_output, strips)
    }
}
