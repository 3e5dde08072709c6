mod column;
mod options;

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use lanework_shaders::tuning::SORT_BLOCKS_PER_SPAN;
use lanework_shaders::variants::{self, DIGITS, Route, Shape};

use crate::plumbing::{Arguments, Mover, check_companion, check_room, compile};
use crate::{
    Argument, Bindings, Error, Grid, Kernel, KernelCache, Length, Recorder, Result, Scalar, Slice,
    Tiling,
};
use column::Column;
pub use options::SortOptions;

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
/// - **Scratch:** one copy of the keys and values, and under 15% more.
#[derive(Clone, Debug)]
pub struct Sort<K, V = ()> {
    count_digits: Kernel,
    scan_digits: Kernel,
    move_keys: Kernel,
    sort_one_tile: Kernel,
    shape: Shape,
    copy_keys: Mover,
    /// `None` for values with no bytes.
    copy_values: Option<Mover>,
    types: PhantomData<fn(K, V)>,
}

impl<K: SortKey, V: Pod> Sort<K, V> {
    /// Compiles a sort.
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let copy_values =
            (size_of::<V>() > 0).then(|| Mover::new::<V>(kernels, Route::Copy)).transpose()?;
        let variant = variants::sort(kernels.tuning(), K::KIND, size_of::<V>() as u32);
        Ok(Self {
            count_digits: compile(kernels, &variant, "count_digits")?,
            scan_digits: compile(kernels, &variant, "scan_digits")?,
            move_keys: compile(kernels, &variant, "move_keys")?,
            sort_one_tile: compile(kernels, &variant, "sort_one_tile")?,
            shape: variant.shape,
            copy_keys: Mover::new::<K>(kernels, Route::Copy)?,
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
        let (length, bits) = (keys.length(), options.bits.unwrap_or(0..key_bits));
        if bits.start > bits.end || bits.end > key_bits {
            return Err(Error::invalid(
                "bits",
                format!("{bits:?} does not lie within 0..{key_bits}"),
            ));
        }
        let sorted_keys = check_room("sorted_keys", sorted_keys.into(), length.capacity())?;
        let mut arguments = Arguments::default().maps(("keys", keys), ("sorted_keys", sorted_keys));
        let mut values = None;
        if let Some(output) = options.sorted_values.filter(|_| size_of::<V>() > 0) {
            let input = options
                .values
                .map(|values| check_companion("values", values, length))
                .transpose()?;
            let output = check_room("sorted_values", output, length.capacity())?;
            arguments =
                arguments.maps(("values", input.unwrap_or(output)), ("sorted_values", output));
            values = Some(Column { input, output });
        }
        arguments.check(rec.gpu())?.check_fits_bindings(rec.gpu())?;

        let keys = Column { input: Some(keys.uncounted()), output: sorted_keys };
        let job = Job { keys, values, length, bits, descending: options.descending };
        // Only values of one word fit in registers while their memory is overwritten.
        let fits_one_tile = length.capacity() <= self.shape.tile() as usize
            && (size_of::<V>() == 4 || !values.is_some_and(|values| values.is_in_place()));
        rec.batch("sort", None, |rec| match fits_one_tile {
            true => job.record(
                rec,
                &[(&self.sort_one_tile, Tiling::of(self.shape.tile()))],
                Bindings::new(),
            ),
            false => self.record_passes(rec, &job),
        })?;
        sorted_keys.with_length(length)
    }

    fn record_passes(&self, rec: &mut Recorder<'_>, job: &Job<'_, K, V>) -> Result<()> {
        let (length, block) = (job.length, self.shape.block());
        // No bits at all still takes a pass, which copies.
        let passes = (job.bits.end - job.bits.start).div_ceil(DIGIT_BITS).max(1);
        let spare_keys = job.keys.spare(rec, &self.copy_keys, length, passes)?;
        let spare_values = (job.values.zip(self.copy_values.as_ref()))
            .map(|(values, copier)| values.spare(rec, copier, length, passes))
            .transpose()?;
        let blocks = length.capacity().div_ceil(block as usize);
        let rows = 1 + blocks.div_ceil(SORT_BLOCKS_PER_SPAN as usize) + blocks;
        let counts = rec.scratch::<u32>(DIGITS as usize * rows)?;

        let kernels = [
            (&self.count_digits, Tiling::of(block * SORT_BLOCKS_PER_SPAN)),
            (&self.scan_digits, Tiling::fixed(DIGITS)),
            (&self.move_keys, Tiling::of(block)),
        ];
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
            digit.record(rec, &kernels, Bindings::new().bind("digit_counts", &counts))
        })
    }
}

/// A whole sort, or one pass of it.
struct Job<'a, K, V> {
    keys: Column<'a, K>,
    values: Option<Column<'a, V>>,
    length: Length<'a>,
    bits: Range<u32>,
    descending: bool,
}

impl<'a, K: Pod, V: Pod> Job<'a, K, V> {
    fn record(
        &self,
        rec: &mut Recorder<'_>,
        kernels: &[(&Kernel, Tiling)],
        bindings: Bindings<'a>,
    ) -> Result<()> {
        let makes_indices = self.values.is_some_and(|values| values.input.is_none());
        let params = [
            self.bits.start,
            self.bits.end,
            if self.descending { u32::MAX } else { 0 },
            makes_indices.into(),
        ];
        let mut bindings = self.keys.bind(bindings, ["keys", "sorted_keys"])?;
        if let Some(values) = &self.values {
            bindings = values.bind(bindings, ["input", "output"])?;
        }
        let bindings = bindings.bind("sort_params", Argument::params(&params));
        (kernels.iter()).try_for_each(|(kernel, tiling)| {
            kernel.record(rec, bindings.clone(), Grid::tiled(self.length, *tiling))
        })
    }
}
