use lanework_recipes::compact;

use crate::authoring::{check_room, element_type};
use crate::compact::{Job, packed_output};
use crate::plumbing::{Ends, Spans};
use crate::{Compact, Element, Input, Keep, Kernel, KernelCache, Recorder, Result, Slice};

/// Puts the items that a [`Keep`] selects first and the others after them, each in their order.
///
/// Aliasing, size and scratch are as for [`Compact`]. It reads the input twice, or if that
/// is larger than a binding, up to four times.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let split = Partition::<i32>::new(&kernels, Keep::wgsl("item < 0"))?;
/// let (values, output, count) = (gpu.upload(&[4, -1, -5])?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// gpu.run(|rec| split.record(rec, &values, &output, &count))?;
/// assert_eq!((gpu.read(&output)?.wait()?, gpu.read(&count)?.one().wait()?), (vec![-1, -5, 4], 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Partition<T>(Splitter<T>);

#[derive(Clone, Debug)]
struct Splitter<T> {
    spans: Spans,
    split_spans: Kernel,
    /// For an input of several chunks.
    compact: Compact<T>,
}

impl<T: Element> Partition<T> {
    /// Compiles a partition.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        let compact = Compact::deferred(kernels, keep.clone(), compact::Written::Item)?;
        let variant = compact::partition(kernels.tuning(), &element_type::<T>()?, &keep.0);
        let (spans, split_spans) = Spans::new(kernels, &variant, "split_spans")?;
        Ok(Self(Splitter { spans, split_spans, compact }))
    }

    /// Writes every item to `output`, and how many are kept to `count`. Returns the kept part.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, T>>,
        output: impl Into<Slice<'a, T>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, T>> {
        let (input, count) = (input.into(), count.into());
        let output = check_room("output", output.into(), input.slice.capacity())?;
        let (Splitter { spans, split_spans, compact }, length) = (&self.0, input.slice.length());
        let job = compact.check(rec, input, output.into())?;
        rec.batch("partition", None, |rec| {
            if job.chunks.count() > 1 {
                return compact_twice(compact, rec, &job, count);
            }
            let (selected, count) = (job.selected(0)?, ("count", Ends::to(count)));
            compact.relay.record(rec, &job.arguments, count, 1, |rec, _, count| {
                let bindings = selected.bindings();
                let totals = spans.record(rec, &bindings, length)?;
                let bindings = (bindings.bind("span_totals", &totals))
                    .bind("output", packed_output(output)?)
                    .bind("count", count.to);
                split_spans.record(rec, bindings, spans.grid(length))
            })
        })?;
        output.counted(count)
    }
}

fn compact_twice<T: Element>(
    compact: &Compact<T>,
    rec: &mut Recorder<'_>,
    job: &Job<'_, T, T>,
    count: Slice<'_, u32>,
) -> Result<()> {
    job.arguments.check_scalar(rec.gpu(), "count", &count.untyped())?;
    // `count` is written last, since it may be the input's length.
    let kept = rec.scratch(1)?;
    compact.record_round(rec, job, Ends::to(kept.as_slice()), false)?;
    let after_kept = Ends { from: Some(kept.as_slice()), to: None };
    compact.record_round(rec, job, after_kept, true)?;
    compact.relay.copy(rec, kept.as_slice(), count)
}
