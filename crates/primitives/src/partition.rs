use crate::authoring::check_room;
use crate::plumbing::Ends;
use crate::{Compact, Element, Input, Keep, KernelCache, Recorder, Result, Slice};

/// Puts the items that a [`Keep`] selects first and the others after them, each in their order.
///
/// Aliasing, size and scratch are as for [`Compact`]. It reads the input twice.
#[derive(Clone, Debug)]
pub struct Partition<T>(Compact<T>);

impl<T: Element> Partition<T> {
    /// Compiles a partition.
    pub fn new(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Compact::new(kernels, keep).map(Self)
    }

    /// Writes every item to `output`, and how many are kept to `count`. Returns the kept part.
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, T>>,
        output: impl Into<Slice<'a, T>>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Slice<'a, T>> {
        let (input, count) = (input.into(), count.into());
        let output = check_room("output", output.into(), input.slice.capacity())?;
        let job = self.0.check(rec, input, output)?;
        job.arguments.check_scalar(rec.gpu(), "count", &count.untyped())?;
        rec.batch("partition", None, |rec| {
            // `count` is written last, since it may be the input's length.
            let kept = rec.scratch(1)?;
            self.0.record_round(rec, &job, Ends::to(kept.as_slice()), false)?;
            self.0.record_round(rec, &job, Ends { from: Some(kept.as_slice()), to: None }, true)?;
            self.0.relay.copier.copy(rec, kept.as_slice(), count)
        })?;
        output.counted(count)
    }
}
