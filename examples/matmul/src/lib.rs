//! A tiled `f32` matrix product of any shape, as a primitive that is not lanework's.

use bytemuck::{Pod, Zeroable};
use lanework_kernel::authoring::{
    Arguments, DeviceClass, Knob, Package, Unrolling, include_package,
};
use lanework_kernel::{
    Bindings, Entry, Error, Grid, Kernel, KernelCache, Program, Recorder, Result, Slice, Tiling,
    parameters,
};

static SHADERS: Package = include_package!("examples/matmul/src": "matmul");

/// The hooks of matmul.wgsl, which says what each is.
pub const KNOBS: [(&str, Knob); 5] = [
    ("ACROSS", Knob::new("matmul_across", 16, is_small_power).on(DeviceClass::Cpu, 8)),
    ("DOWN", Knob::new("matmul_down", 16, is_small_power).on(DeviceClass::Cpu, 8)),
    ("ROW_FOURS", small_where_slow(Knob::new("matmul_rows", 2, is_small_power), 1)),
    ("COLUMN_FOURS", small_where_slow(Knob::new("matmul_columns", 2, is_small_power), 1)),
    ("DEPTH", small_where_slow(Knob::new("matmul_depth", 16, is_small_power), 8)),
];

fn is_small_power(n: u32) -> bool {
    n.is_power_of_two() && n <= 32
}

const fn small_where_slow(knob: Knob, value: u32) -> Knob {
    knob.on(DeviceClass::Cpu, value).at_most_for_slow_compiler(value)
}

/// The sides of a product: `a` is m by k, `b` is k by n, and `c` is m by n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "as in BLAS")]
pub struct Sides {
    pub m: u32,
    pub n: u32,
    pub k: u32,
}

parameters!(Sides { m, n, k });

/// A matrix whose slice is not as long as its sides say.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{matrix}` has {len} elements, and not {rows} by {columns}")]
#[expect(missing_docs, reason = "the message says what each is")]
pub struct WrongShape {
    pub matrix: &'static str,
    pub len: usize,
    pub rows: u32,
    pub columns: u32,
}

/// `c = a * b`, with each matrix by rows and within one storage binding.
#[derive(Clone, Debug)]
pub struct Matmul {
    kernel: Kernel,
    tile_rows: u32,
    tile_columns: u32,
}

impl Matmul {
    /// Compiles the product for the device.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let tuning = kernels.tuning();
        let [across, mut down, rows, columns, depth] = KNOBS.map(|(_, knob)| tuning.get(&knob));
        down = down.min(1 << (tuning.most_threads / across).max(1).ilog2());

        let file = SHADERS.file("matmul").expect("the package lists it");
        let hooks = KNOBS.iter().zip([across, down, rows, columns, depth]);
        let program = hooks.fold(Program::new(file.clone()), |all, ((hook, _), value)| {
            all.with_constant(hook, value)
        });
        let unrolling = if tuning.has_slow_compiler { Unrolling::Needed } else { Unrolling::All };
        let entry = Entry::new("multiply").zero_workgroup_memory(false);
        Ok(Self {
            kernel: kernels.kernel(program.with_unrolling(unrolling), entry)?,
            tile_rows: down * rows * 4,
            tile_columns: across * columns * 4,
        })
    }

    /// Overwrites `c`. A slice of the wrong length is a [`WrongShape`], in [`Error::Custom`].
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        sides: Sides,
        [a, b]: [impl Into<Slice<'a, f32>>; 2],
        c: impl Into<Slice<'a, f32>>,
    ) -> Result<()> {
        let (Sides { m, n, k }, a, b, c) = (sides, a.into(), b.into(), c.into());
        for (matrix, slice, rows, columns) in [("a", a, m, k), ("b", b, k, n), ("c", c, m, n)] {
            let len = slice.capacity();
            if len as u64 != u64::from(rows) * u64::from(columns) {
                return Err(Error::custom(WrongShape { matrix, len, rows, columns }));
            }
        }
        let arguments = Arguments::new().reads("a", a).reads("b", b).writes("c", c);
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;

        let tiles = m.div_ceil(self.tile_rows) as usize * n.div_ceil(self.tile_columns) as usize;
        let bindings =
            Bindings::new().bind("a", a).bind("b", b).bind("c", c).checked_params(&sides);
        self.kernel.record(rec, bindings, Grid::tiled(tiles, Tiling::of(1)))
    }
}

/// The same product on the CPU, in `f64`.
pub fn exact(Sides { m, n, k }: Sides, a: &[f32], b: &[f32]) -> Vec<f64> {
    let [m, n, k] = [m, n, k].map(|side| side as usize);
    let term = |at: usize, i: usize| f64::from(a[at / n * k + i]) * f64::from(b[i * n + at % n]);
    (0..m * n).map(|at| (0..k).map(|i| term(at, i)).sum()).collect()
}
