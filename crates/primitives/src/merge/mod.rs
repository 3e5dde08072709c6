mod options;

use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::{Variant, merge};

use crate::authoring::{Arguments, check_companion, check_room};
use crate::plumbing::{Deferred, Relay, check_element_size, compile_each};
use crate::sort::{Directed, Job, Pairs, in_words, renamed};
use crate::{
    Bindings, Element, Error, Fragment, Grid, Input, Kernel, KernelCache, Length, RadixKey,
    Recorder, Result, Slice, Tiling,
};
pub use options::MergeOptions;

/// Merges two sorted inputs, alone or with values of up to 256 bytes that are whole words.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let merge = Merge::<i32, u32>::new(&KernelCache::new(&gpu))?;
/// let (left, right) = (gpu.upload(&[-1, 5, 9])?, gpu.upload(&[5, 7])?);
/// let (merged, sources) = (gpu.zeroed(5)?, gpu.zeroed(5)?);
/// gpu.run(|rec| merge.record(rec, &left, &right, &merged, MergeOptions::ascending().indices(&sources)))?;
/// assert_eq!(gpu.read(&merged)?.wait()?, [-1, 5, 5, 7, 9]);
/// assert_eq!(gpu.read(&sources)?.wait()?, [0, 1, 3, 4, 2]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Order:** stable, with ties going to `left`. Inputs that are not sorted give their own keys, each with its
///   value, but some may be repeated and others missing.
/// - **Aliasing:** the outputs are in other buffers than the inputs.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** a word for every few hundred keys.
#[derive(Clone, Debug)]
pub struct Merge<K, V = ()> {
    kernels: Directed<Kernels>,
    relay: Relay<u32>,
    types: PhantomData<fn(K, V)>,
}

#[derive(Clone, Debug)]
struct Kernels {
    add_lengths: Deferred<Kernel>,
    find_corners: Kernel,
    merge_tiles: Kernel,
    tile: u32,
}

impl Kernels {
    fn new(kernels: &KernelCache, variant: &Variant) -> Result<Self> {
        let [find_corners, merge_tiles] =
            compile_each(kernels, variant, ["find_corners", "merge_tiles"])?;
        Ok(Self {
            add_lengths: Deferred::entry(kernels, variant, "add_lengths"),
            find_corners,
            merge_tiles,
            tile: variant.shape.tile(),
        })
    }

    fn record<K: Pod, V: Pod>(
        &self,
        rec: &mut Recorder<'_>,
        job: Job<'_, K, V>,
        bindings: &Bindings<'_>,
    ) -> Result<()> {
        let tiles = job.length.capacity().div_ceil(self.tile as usize);
        let corners = rec.scratch::<u32>(tiles)?;
        let bindings = bindings.clone().bind("new_corners", &corners).bind("corners", &corners);
        job.record(rec, &self.find_corners, &bindings, Grid::over(tiles))?;
        job.record(
            rec,
            &self.merge_tiles,
            &bindings,
            Grid::tiled(job.length, Tiling::of(self.tile)),
        )
    }
}

impl<K: RadixKey, V: Pod> Merge<K, V> {
    /// Compiles a merge of numbers, in the order that [`Sort`](crate::Sort) gives them.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let value_size = value_size::<V>()?;
        let variant = |comparison: &_| merge::variant(kernels.tuning(), comparison, value_size);
        Self::of(kernels, Directed::of_numbers::<K>(kernels, variant, Kernels::new)?)
    }
}

impl<K: Element, V: Pod> Merge<K, V> {
    /// Compiles a merge by your own `less`, as [`MergeSort::new`](crate::MergeSort::new) takes it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn by(kernels: &KernelCache, less: impl Into<Fragment>) -> Result<Self> {
        let value_size = value_size::<V>()?;
        let variant = |comparison: &_| merge::variant(kernels.tuning(), comparison, value_size);
        Self::of(
            kernels,
            Directed::by_comparison::<K>((kernels, less.into()), variant, Kernels::new)?,
        )
    }
}

impl<K: Pod, V: Pod> Merge<K, V> {
    fn of(kernels: &KernelCache, directed: Directed<Kernels>) -> Result<Self> {
        Ok(Self { kernels: directed, relay: Relay::new(kernels)?, types: PhantomData })
    }

    /// Merges `left` and `right` into `merged`, which has room for the capacities of both. Returns the part
    /// of it that is written. What a comparison needs in this call goes with `left`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a, 'b>(
        &self,
        rec: &mut Recorder<'_>,
        left: impl Into<Input<'a, 'b, K>>,
        right: impl Into<Slice<'a, K>>,
        merged: impl Into<Slice<'a, K>>,
        options: MergeOptions<'a, V>,
    ) -> Result<Slice<'a, K>> {
        let (left, right, kernels) = (left.into(), right.into(), self.kernels.get(options.order)?);
        let length = merged_length(left.slice.length(), right.length(), options.count)?;
        let merged = check_room("merged", merged.into(), length.capacity())?;
        let arguments = left.extras()?.reads("left", left.slice).reads("right", right);
        let (arguments, [left_values, right_values, merged_values]) =
            with_values(arguments.writes("merged", merged), [left.slice, right], options)?;
        let arguments = arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;
        options
            .count
            .iter()
            .try_for_each(|count| arguments.check_scalar(rec.gpu(), "count", &count.untyped()))?;

        let (right_keys, other_keys_lead) = in_words("right", right)?;
        let (from, to) = (
            Pairs { keys: left.slice, values: left_values },
            Pairs { keys: merged, values: merged_values },
        );
        let job = Job { length, other_keys_lead, ..Job::new(from, to, options.order) };
        let lengths =
            Bindings::new().bind("left", left.slice.length()).bind("right", right.length());
        let mut bindings = (left.bindings().bind("other_keys", right_keys))
            .bind("left", left.slice.length())
            .bind("right", right.length());
        if size_of::<V>() > 0 {
            bindings = bindings.bind("other_values", right_values);
        }
        rec.batch("merge", None, |rec| {
            let Some(count) = options.count else { return kernels.record(rec, job, &bindings) };
            // `count` is written last, since it may be an input's length.
            let sum = rec.scratch::<u32>(1)?;
            kernels.add_lengths.get()?.record(rec, lengths.bind("count", &sum), Grid::over(1))?;
            let length = Length::counted(&sum, length.capacity())?;
            kernels.record(rec, Job { length, ..job }, &bindings)?;
            self.relay.copy(rec, sum.as_slice(), count.uncounted())
        })
        .map_err(|error| renamed(error, &[("keys", "left"), ("sorted_keys", "merged")]))?;
        merged.with_length(length)
    }
}

fn value_size<V>() -> Result<u32> {
    let size = check_element_size(size_of::<V>())?;
    let reason = || format!("values of {size} bytes are not whole words; merge their `indices`");
    size.is_multiple_of(4).then_some(size).ok_or_else(|| Error::invalid("element type", reason()))
}

fn merged_length<'a>(
    left: Length<'a>,
    right: Length<'a>,
    count: Option<Slice<'a, u32>>,
) -> Result<Length<'a>> {
    match (count, left.count(), right.count()) {
        (Some(count), ..) => {
            Length::counted(count, left.capacity().saturating_add(right.capacity()))
        }
        (None, _, None) => Ok(left.plus(right.capacity())),
        (None, None, _) => Ok(right.plus(left.capacity())),
        (None, Some(_), Some(_)) => {
            let reason =
                "both inputs have their lengths on the GPU, so give a `count` for their sum";
            Err(Error::invalid("options", reason))
        }
    }
}

type Values<'a, V> = [Option<Slice<'a, V>>; 3];

/// Adds the values of the left, the right and the result to `arguments`, and gives them as they are bound.
fn with_values<'a, K: Pod, V: Pod>(
    mut arguments: Arguments<'a>,
    keys: [Slice<'a, K>; 2],
    options: MergeOptions<'a, V>,
) -> Result<(Arguments<'a>, Values<'a, V>)> {
    let mut all = [None; 3];
    let Some(merged) = options.merged_values.filter(|_| size_of::<V>() > 0) else {
        return Ok((arguments, all));
    };
    for (side, values) in options.values.into_iter().flatten().enumerate() {
        let name = ["left_values", "right_values"][side];
        let values = check_companion(name, values, keys[side].length())?;
        (arguments, all[side]) = (arguments.reads(name, values), Some(values));
    }
    let name = if options.values.is_some() { "merged_values" } else { "indices" };
    let merged = check_room(name, merged, keys[0].capacity() + keys[1].capacity())?;
    all[2] = Some(merged);
    Ok((arguments.writes(name, merged), all))
}
