mod column;
mod job;
mod options;
mod passes;

use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::moves::Route;
use lanework_recipes::sort::{self, DIGITS};

use crate::authoring::{Arguments, check_companion, check_room};
use crate::plumbing::{Deferred, Mover, compile};
use crate::{Bindings, Error, Kernel, KernelCache, Recorder, Result, Scalar, Slice, Tiling};
use column::Column;
use job::Job;
pub use options::SortOptions;
use passes::Passes;

const DIGIT_BITS: u32 = DIGITS.ilog2();

/// What a [`Sort`] can order: 32- and 64-bit integers and floats, on every device. Floats follow
/// [`f32::total_cmp`].
pub trait SortKey: Scalar {}

impl SortKey for u32 {}
impl SortKey for i32 {}
impl SortKey for f32 {}
impl SortKey for u64 {}
impl SortKey for i64 {}
impl SortKey for f64 {}

/// A stable radix sort of keys, alone or with values of any `Pod` type up to 256 bytes.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let sort = Sort::<f32, u32>::new(&KernelCache::new(&gpu))?;
/// let (depths, order) = (gpu.upload(&[0.5, 9.0, -1.0])?, gpu.zeroed(3)?);
/// gpu.run(|rec| sort.record(rec, &depths, &depths, SortOptions::descending().indices(&order)))?;
/// assert_eq!(gpu.read(&order)?.wait()?, [1, 0, 2]);
/// # Ok::<(), Error>(())
/// ```
///
/// - **Aliasing:** each output is in a buffer of its own, or starts at the same element as its input.
///   A separate input is left as it was.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** one copy of the keys and values, and under 15% or 4 KiB more.
#[derive(Clone, Debug)]
pub struct Sort<K, V = ()> {
    one_tile: Kernel,
    passes: Passes,
    /// With the fewest keys that they are for.
    long_passes: Option<(Deferred<Passes>, usize)>,
    copy_keys: Mover,
    /// `None` for values with no bytes.
    copy_values: Option<Mover>,
    types: PhantomData<fn(K, V)>,
}

impl<K: SortKey, V: Pod> Sort<K, V> {
    /// Compiles a sort.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let copy_values =
            (size_of::<V>() > 0).then(|| Mover::deferred::<V>(kernels, Route::Copy)).transpose()?;
        let (tuning, value_size) = (kernels.tuning(), size_of::<V>() as u32);
        let variant = sort::variant(tuning, K::KIND, value_size);
        let long = sort::long_variant(tuning, K::KIND, value_size);
        let long = long.map(|long| Deferred::new(kernels, long, Passes::new));
        Ok(Self {
            one_tile: compile(kernels, &variant, "sort_one_tile")?,
            passes: Passes::new(kernels, &variant)?,
            long_passes: long.map(|long| (long, tuning.get(&sort::LONG_KEYS) as usize)),
            copy_keys: Mover::deferred::<K>(kernels, Route::Copy)?,
            copy_values,
            types: PhantomData,
        })
    }

    /// Sorts `keys` into `sorted_keys`, and returns the part of that which is as long as `keys`.
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Slice<'a, K>>,
        sorted_keys: impl Into<Slice<'a, K>>,
        options: SortOptions<'a, V>,
    ) -> Result<Slice<'a, K>> {
        let (keys, key_bits) = (keys.into(), 8 * size_of::<K>() as u32);
        let (length, bits) =
            (keys.length(), options.bits.map_or(0..key_bits, |(start, end)| start..end));
        if bits.start > bits.end || bits.end > key_bits {
            return Err(Error::invalid(
                "bits",
                format!("{bits:?} does not lie within 0..{key_bits}"),
            ));
        }
        let sorted_keys = check_room("sorted_keys", sorted_keys.into(), length.capacity())?;
        let mut arguments = Arguments::new().maps(("keys", keys), ("sorted_keys", sorted_keys));
        let mut values = None;
        let values_output = if options.values.is_some() { "sorted_values" } else { "indices" };
        if let Some(output) = options.sorted_values.filter(|_| size_of::<V>() > 0) {
            let input = options
                .values
                .map(|values| check_companion("values", values, length))
                .transpose()?;
            let output = check_room(values_output, output, length.capacity())?;
            arguments =
                arguments.maps(("values", input.unwrap_or(output)), (values_output, output));
            values = Some(Column { input, output });
        }
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;

        let keys = Column { input: Some(keys.uncounted()), output: sorted_keys };
        let job = Job { keys, values, length, bits, descending: options.descending };
        // Only values of one word fit in registers while their memory is overwritten.
        let tile = self.passes.tile();
        let fits_one_tile = length.capacity() <= tile as usize
            && (size_of::<V>() == 4 || !values.is_some_and(|values| values.is_in_place()));
        rec.batch("sort", None, |rec| match fits_one_tile {
            true => job.record(rec, &[(&self.one_tile, Tiling::of(tile))], Bindings::new()),
            false => self.record_passes(rec, &job),
        })
        .map_err(|error| renamed(error, [("input", "values"), ("output", values_output)]))?;
        sorted_keys.with_length(length)
    }

    fn record_passes(&self, rec: &mut Recorder<'_>, job: &Job<'_, K, V>) -> Result<()> {
        let length = job.length;
        let kernels = match &self.long_passes {
            Some((long, fewest_keys)) if length.capacity() >= *fewest_keys => long.get()?,
            _ => &self.passes,
        };
        // No bits at all still takes a pass, which copies.
        let passes = (job.bits.end - job.bits.start).div_ceil(DIGIT_BITS).max(1);
        let spare_keys = job.keys.spare(rec, &self.copy_keys, length, passes)?;
        let spare_values = (job.values.zip(self.copy_values.as_ref()))
            .map(|(values, copier)| values.spare(rec, copier, length, passes))
            .transpose()?;
        let counts = rec.scratch::<u32>(kernels.count_words(length))?;
        (0..passes).try_for_each(|pass| {
            let first_bit = job.bits.start + pass * DIGIT_BITS;
            let digit = Job {
                keys: job.keys.for_pass(&spare_keys, pass, passes),
                values: job
                    .values
                    .zip(spare_values.as_ref())
                    .map(|(values, spare)| values.for_pass(spare, pass, passes)),
                bits: first_bit..job.bits.end,
                ..*job
            };
            digit.record(rec, &kernels.in_order(), Bindings::new().bind("digit_counts", &counts))
        })
    }
}

/// `error`, with each of the shader's variables called by the name of the argument that it stands for.
fn renamed(mut error: Error, names: [(&str, &str); 2]) -> Error {
    let rename = |name: &mut String| {
        if let Some((_, argument)) = names.iter().find(|(variable, _)| variable == name) {
            *name = (*argument).to_owned();
        }
    };
    match &mut error {
        Error::Aliased { first, second, .. } => [first, second].into_iter().for_each(rename),
        Error::Misaligned { argument, .. } | Error::Binding { variable: argument, .. } => {
            rename(argument);
        }
        _ => {}
    }
    error
}
