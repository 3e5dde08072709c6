use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use lanework_fft_recipes::knobs::SCRATCH_KIB;
use lanework_fft_recipes::{Placement, Problem};

use crate::authoring::{Arguments, check_room};
use crate::passes::{Passes, Piece, check_fits, largest_binding, times};
use crate::signals::span;
use crate::{Error, KernelCache, Plan, Recorder, Result, Signals, Slice, wgpu};

/// A compiled [`Plan`]. Clones are cheap.
///
/// ```
/// # use lanework_fft::*;
/// # let gpu = Gpu::new_blocking()?;
/// let fft = Fft::new(&KernelCache::new(&gpu), Plan::forward([2, 2]))?;
/// let image = gpu.upload(&[1.0f32, 2.0, 3.0, 4.0].map(Complex::from))?;
/// gpu.run(|rec| fft.record(rec, &image, &image))?;
/// assert_eq!(gpu.read(&image)?.wait()?, [10.0, -2.0, -4.0, 0.0].map(Complex::from));
/// # Ok::<(), Error>(())
/// ```
///
/// - **Floats** are the same bits on every run, wherever a transform is in its batch.
/// - **Aliasing:** `output` is in another buffer, or starts at the same byte as the input. A separate input is left as it was.
/// - **Size:** a batch is any buffer, up to 2^32 - 1 elements. One transform fits one binding, and so does its scratch.
///   A binding starts at a multiple of up to 256 bytes, so a transform that starts elsewhere needs that much to spare.
/// - **Scratch:** none for a single pass. Otherwise one to four buffers of complex numbers, for as many transforms as fit
///   512 MiB in all, or for one. A side with a large prime counts up to a quarter longer there.
#[derive(Clone, Debug)]
pub struct Fft<In, Out = In> {
    shared: Arc<Shared>,
    types: PhantomData<fn(In) -> Out>,
}

#[derive(Debug)]
struct Shared {
    kernels: KernelCache,
    problem: Problem,
    apart: Passes,
    /// Compiled by the first call that needs them.
    in_place: OnceLock<Passes>,
}

impl Shared {
    fn in_place(&self) -> Result<&Passes> {
        match self.in_place.get() {
            _ if !self.apart.is_direct => Ok(&self.apart),
            Some(passes) => Ok(passes),
            None => Passes::new(
                &self.kernels,
                &self.problem,
                Placement::InPlace,
                self.apart.chirps.clone(),
            )
            .map(|passes| self.in_place.get_or_init(|| passes)),
        }
    }
}

impl<In: Pod, Out: Pod> Fft<In, Out> {
    /// Compiles `plan`, and uploads its tables. A side with a large prime also submits a transform that makes one.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for sides that make no shape, [`Error::Limit`] for a transform larger than a binding,
    /// [`Error::Unsupported`] for `f64` on a device without it, and [`Error::Shader`] for a mistake in your WGSL.
    pub fn new(kernels: &KernelCache, plan: Plan<In, Out>) -> Result<Self> {
        let problem = plan.problem?;
        let [taken, given] = problem.sizes().map(u64::from);
        check_fits(kernels, "the input of one transform", taken * size_of::<In>() as u64)?;
        check_fits(kernels, "the output of one transform", given * size_of::<Out>() as u64)?;
        let apart = Passes::new(kernels, &problem, Placement::Apart, Vec::new())?;
        let shared = Shared { kernels: kernels.clone(), problem, apart, in_place: OnceLock::new() };
        if kernels.builds_ahead() && size_of::<In>() > 0 && shared.problem.hops()[0] == taken as u32
        {
            // A failure is for the call that needs it to report.
            _ = shared.in_place();
        }
        Ok(Self { shared: Arc::new(shared), types: PhantomData })
    }

    /// Transforms each signal of `input` into `output`, back to back, and returns the part of that which is written.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if `input` is no whole number of transforms or `output` is too short, [`Error::Aliased`] if they share
    /// a buffer in any other way than is allowed, and [`Error::Binding`] for what your WGSL lacks or does not take.
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Signals<'a, 'b, In>>,
        output: impl Into<Slice<'a, Out>>,
    ) -> Result<Slice<'a, Out>> {
        let (signals, problem) = (input.into(), &self.shared.problem);
        let ([taken, given], [hop, _]) =
            (problem.sizes().map(|it| it as usize), problem.hops().map(|it| it as usize));
        let batch = signals.transforms(taken, problem.hop.map(|_| hop))?;
        let (transforms, written) = (batch.capacity(), times(batch, given)?);
        let input = signals.items.uncounted().slice(..span(transforms, taken, hop))?;
        let output = check_room("output", output.into(), written.capacity())?;

        let is_in_place = size_of::<In>() > 0
            && input.raw() == output.raw()
            && input.byte_range().start == output.byte_range().start;
        if is_in_place && hop != taken {
            let reason = "frames that overlap or skip cannot be transformed in place";
            return Err(Error::Aliased { first: "input".into(), second: "output".into(), reason });
        }
        input.untyped().check(rec.gpu(), "input", wgpu::BufferUsages::STORAGE)?;
        let arguments =
            Arguments::new().binds(&signals.bindings()).follows(batch).writes("output", output);
        let arguments = if is_in_place { arguments } else { arguments.reads("input", input) }
            .check(rec.gpu())?;
        let passes = if is_in_place { self.shared.in_place()? } else { &self.shared.apart };
        if let Some((stray, _)) = signals.bound.iter().find(|(name, _)| !passes.takes(name)) {
            return Err(Error::Binding {
                variable: (*stray).into(),
                reason: "nothing in this transform takes it".into(),
            });
        }

        let fits = arguments.reads("input", input).check_fits_bindings(rec.gpu()).is_ok();
        let at_once = self.transforms_at_once(passes, fits);
        let mut firsts = Vec::from_iter((0..transforms).step_by(at_once));
        // In place, an output that is the larger would overwrite the inputs of later transforms.
        if is_in_place && output.byte_range().end > input.byte_range().end {
            firsts.reverse();
        }
        let bytes = batch.count().is_none().then(|| {
            (input.capacity() * size_of::<In>() + output.capacity() * size_of::<Out>()) as u64
        });
        rec.batch("fft", bytes, |rec| {
            firsts.into_iter().try_for_each(|first| {
                let own = first..transforms.min(first.saturating_add(at_once));
                let piece = Piece {
                    input: input.untyped().within(first * hop..span(own.end, taken, hop)),
                    output: output.untyped().within(first * given..own.end * given),
                    length: batch.within(own.clone()),
                    transforms: own,
                };
                passes.record(rec, &piece, &signals.bound)
            })
        })?;
        output.with_length(written)
    }

    /// How many go through the passes together. `fit` is whether the whole input and output fit their bindings.
    fn transforms_at_once(&self, passes: &Passes, fit: bool) -> usize {
        let Shared { kernels, problem, .. } = &*self.shared;
        let (binding, ([taken, given], [hop, _])) =
            (largest_binding(kernels), (problem.sizes(), problem.hops()));
        let callers = (u64::from(taken.max(hop)) * size_of::<In>() as u64)
            .max(u64::from(given) * size_of::<Out>() as u64);
        let by_scratch = (u64::from(kernels.tuning().get(&SCRATCH_KIB)) << 10)
            .checked_div(passes.scratch_bytes().sum());
        // A binding may have to start well before its slice.
        let by_callers = if fit { u64::MAX } else { binding.min(1 << 31) / 2 / callers };
        let by_indices =
            (1 << 31) / problem.sides.iter().map(|&side| u64::from(side)).product::<u64>() / 4;
        let by_bindings = passes.scratch_bytes().map(|bytes| binding / bytes);
        let most = by_bindings.chain(by_scratch).fold(by_callers.min(by_indices), u64::min);
        most.max(1) as usize
    }
}
