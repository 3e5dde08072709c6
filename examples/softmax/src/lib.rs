//! Softmax by rows, as a primitive that is not lanework's: generic over its element, with two
//! collectives, for buffers of any size.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use lanework_kernel::authoring::{Arguments, Chunks, DeviceClass, Knob, check_room, element_type};
use lanework_kernel::{
    Bindings, Element, Error, Grid, Kernel, KernelCache, Operator, Recorder, Result, Slice, Tiling,
    f16, include_fragment, parameters,
};

/// The threads that share a row.
pub const THREADS: Knob =
    Knob::new("softmax_threads", 128, |n| n % 16 == 0 && n <= 1024).on(DeviceClass::Cpu, 32);

/// What a row can be made of. The arithmetic is in `f32`.
pub trait Logit: Element {}

impl Logit for f32 {}
impl Logit for f16 {}

/// Why the input cannot be taken as rows.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each is")]
pub enum BadRows {
    #[error("{len} items are not whole rows of {width}")]
    Ragged { len: usize, width: u32 },
    #[error("a row of {width} is over the {most} items that this device takes at once")]
    TooWide { width: u32, most: usize },
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Params {
    width: u32,
}

parameters!(Params { width });

/// Turns each row into weights that sum to 1.
#[derive(Clone, Debug)]
pub struct Softmax<T> {
    kernel: Kernel,
    item: PhantomData<fn(T) -> T>,
}

impl<T: Logit> Softmax<T> {
    /// Compiles it for the device.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let threads = kernels.tuning().get(&THREADS);
        let program = (kernels.collective("row_max", &Operator::<f32>::max(), threads)?)
            .with_all(kernels.collective("row_sum", &Operator::<f32>::sum(), threads)?)
            .with_element("item", &element_type::<T>()?)
            .with(include_fragment!("softmax.wgsl"));
        Ok(Self { kernel: kernels.kernel(program, "softmax")?, item: PhantomData })
    }

    /// Writes the softmax of each row of `input`, which may have a GPU length, to `output`. Rows that
    /// do not suit are a [`BadRows`], in [`Error::Custom`].
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Slice<'a, T>>,
        width: u32,
        output: impl Into<Slice<'a, T>>,
    ) -> Result<()> {
        let input = input.into();
        let (len, row) = (input.capacity(), width as usize);
        if row == 0 || !len.is_multiple_of(row) {
            return Err(Error::custom(BadRows::Ragged { len, width }));
        }
        let output = check_room("output", output.into(), len)?;
        Arguments::new().reads("input", input).writes("output", output).check(rec.gpu())?;
        let most =
            Chunks::new(rec.gpu(), "input", len, &[input.untyped(), output.untyped()])?.size();
        if row > most && len > 0 {
            return Err(Error::custom(BadRows::TooWide { width, most }));
        }

        let (params, whole_rows) = (Params { width }, (most / row).max(1) * row);
        rec.batch("softmax", None, |rec| {
            (0..len).step_by(whole_rows).try_for_each(|start| {
                let rows = start..len.min(start + whole_rows);
                let (input, output) = (input.slice(rows.clone())?, output.slice(rows)?);
                let bindings = Bindings::new().bind("input", input).bind("output", output);
                let grid = Grid::tiled(input, Tiling::of(width));
                self.kernel.record(rec, bindings.checked_params(&params), grid)
            })
        })
    }
}

/// The same on the CPU, in `f64`, as 1 over the sum of each item's ratios to the others.
pub fn exact(logits: &[f64], width: u32) -> Vec<f64> {
    let weight =
        |row: &[f64], own: f64| 1.0 / row.iter().map(|other| (other - own).exp()).sum::<f64>();
    logits
        .chunks(width as usize)
        .flat_map(|row| row.iter().map(move |&own| weight(row, own)))
        .collect()
}
