//! Rigs to run on, inputs at odd places, and outputs between guards.

use std::fmt::Debug;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use lanework_primitives::authoring::{Knob, Tuning, element_type};
use lanework_primitives::*;
use lanework_recipes::engine::{self, Source};
use lanework_recipes::{Shape, Variant};
pub use lanework_testkit::reference::{self, prefixes};
pub use lanework_testkit::tunings::{shrink, stall};

pub use crate::device::gpu;

/// A device on which a few thousand items take several chunks.
pub fn tiny_gpu() -> Gpu {
    crate::device::open(Gpu::builder().limits(wgpu::Limits {
        max_storage_buffer_binding_size: 8 << 10,
        max_compute_workgroups_per_dimension: 8,
        ..Default::default()
    }))
}

/// A cache for each code path that the device has, with the tuning that users get.
pub fn default_rigs(gpu: &Gpu) -> Vec<KernelCache> {
    static SHARED: OnceLock<KernelCache> = OnceLock::new();
    let kernels = match gpu == self::gpu() {
        true => SHARED.get_or_init(|| KernelCache::new(gpu)).clone(),
        false => KernelCache::new(gpu),
    };
    // A run that varies only the subgroups has no use for the path that has none.
    let paths = match std::env::var("LANEWORK_TEST_PATH").as_deref() {
        Ok("tuned") => [CodePath::Tuned; 2],
        _ => [CodePath::Portable, CodePath::Tuned],
    };
    let available = if gpu.features().contains(wgpu::Features::SUBGROUP) { 2 } else { 1 };
    paths[..available].iter().map(|&path| kernels.with_code_path(path).unwrap()).collect()
}

/// The same with small tiles.
pub fn small_rigs() -> Vec<KernelCache> {
    default_rigs(gpu()).iter().map(|kernels| retuned(kernels, shrink)).collect()
}

pub fn retuned(kernels: &KernelCache, change: impl FnOnce(&mut Tuning)) -> KernelCache {
    let mut tuning = kernels.tuning().clone();
    change(&mut tuning);
    kernels.with_tuning(tuning).unwrap()
}

pub fn with_knobs(kernels: &KernelCache, values: &[(Knob, u32)]) -> KernelCache {
    retuned(kernels, |tuning| values.iter().for_each(|(knob, value)| _ = tuning.set(knob, *value)))
}

pub fn all_rigs() -> Vec<KernelCache> {
    [small_rigs(), default_rigs(gpu())].concat()
}

/// The rig that users get by default.
pub fn kernels() -> KernelCache {
    default_rigs(gpu()).pop().unwrap()
}

/// Lengths on either side of a tile and a block of each of `variants`, and some at random, that fit a
/// binding as `size`-byte items.
pub fn lengths(
    kernels: &KernelCache,
    rng: &mut Rng,
    size: usize,
    variants: &[Variant],
) -> Vec<usize> {
    let most = (2 * kernels.tuning().get(&engine::TWO_PASS_BYTES) as usize / size).max(14_000);
    let most =
        most.min(kernels.gpu().limits().max_storage_buffer_binding_size as usize / size.max(8) / 2);
    let mut lengths = vec![0, 1, 2, most];
    let two_passes = variants.iter().filter_map(|variant| variant.two_passes.as_deref());
    for shape in variants.iter().chain(two_passes).map(|variant| variant.shape) {
        let [tile, block] = [Shape::tile, Shape::block].map(|size| size(&shape) as usize);
        for len in [tile - 1, tile, tile + 1, block, block + 1, 2 * tile + 1, 2 * block + 1] {
            lengths.extend((!lengths.contains(&len)).then_some(len));
        }
    }
    lengths.extend([rng.usize(3..100), rng.usize(..most / 4), rng.usize(most / 2..most)]);
    lengths.retain(|&len| len <= most);
    lengths
}

/// `operator` as the recipes take it, on items of type `In`.
pub fn recipe_fold<In: Element, Operand: Element, Out: Element>(
    operator: &Operator<Operand, Out>,
) -> engine::Fold {
    let (item, operation) = (element_type::<In>().unwrap(), operator.operation().unwrap());
    let is_mapped = std::any::TypeId::of::<In>() != std::any::TypeId::of::<Operand>();
    engine::Fold::mapped(item, is_mapped.then(|| "item".into()), operation)
}

/// The scan and the reduction of `fold`.
pub fn fold_variants(kernels: &KernelCache, fold: &engine::Fold) -> [Variant; 2] {
    let scan = lanework_recipes::scan::variant(kernels.tuning(), fold, Source::Separate);
    [scan, lanework_recipes::reduce::variant(kernels.tuning(), fold)]
}

/// [`lengths`] for a scan or a reduction of `T`s.
pub fn fold_lengths<T: Element>(
    kernels: &KernelCache,
    rng: &mut Rng,
    operator: &Operator<T>,
) -> Vec<usize> {
    lengths(
        kernels,
        rng,
        size_of::<T>(),
        &fold_variants(kernels, &recipe_fold::<T, T, T>(operator)),
    )
}

/// What one binding and one grid surely take, wherever a slice is placed.
pub fn most_items<T>() -> usize {
    let limits = gpu().limits();
    let threads =
        (limits.max_compute_workgroups_per_dimension as usize).saturating_pow(3).saturating_mul(16);
    threads.min((limits.max_storage_buffer_binding_size as usize - 4096) / size_of::<T>())
}

pub fn random<T: Pod>(rng: &mut Rng) -> T {
    let mut value = T::zeroed();
    rng.fill(bytemuck::bytes_of_mut(&mut value));
    value
}

pub fn random_vec<T: Pod>(rng: &mut Rng, len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    rng.fill(bytemuck::cast_slice_mut(&mut values));
    values
}

pub fn read<'a, T: Pod>(slice: impl Into<Slice<'a, T>>) -> Vec<T> {
    gpu().read(slice).unwrap().wait().unwrap()
}

/// Compares bit for bit, and shows only the first difference.
#[track_caller]
pub fn assert_same<T: Pod + Debug>(found: &[T], expected: &[T], context: impl Debug) {
    assert_eq!(found.len(), expected.len(), "lengths, in {context:?}");
    if bytemuck::cast_slice::<T, u8>(found) != bytemuck::cast_slice::<T, u8>(expected) {
        let differs =
            |&at: &usize| bytemuck::bytes_of(&found[at]) != bytemuck::bytes_of(&expected[at]);
        let at = (0..found.len()).find(differs).unwrap();
        panic!(
            "at {at} of {}: found {:?}, expected {:?}, in {context:?}",
            found.len(),
            found[at],
            expected[at]
        );
    }
}

/// A slice at a random offset in a buffer of junk, perhaps with its length at a random place on the GPU.
pub struct Placed<T> {
    buffer: Buffer<T>,
    before: Vec<T>,
    start: usize,
    pub capacity: usize,
    count: Option<(Buffer<u32>, usize)>,
}

impl<T: Pod + Debug> Placed<T> {
    /// `data` with a GPU length and spare capacity one time in three.
    pub fn input(rng: &mut Rng, data: &[T]) -> Self {
        Self::perhaps_counted(rng, data, Self::exact)
    }

    /// The same [`anywhere`](Self::anywhere).
    pub fn keys(rng: &mut Rng, data: &[T]) -> Self {
        Self::perhaps_counted(rng, data, Self::anywhere)
    }

    fn perhaps_counted(
        rng: &mut Rng,
        data: &[T],
        place: fn(&mut Rng, &[T], usize) -> Self,
    ) -> Self {
        if rng.u8(..3) > 0 {
            return place(rng, data, data.len());
        }
        let spare = rng.usize(..3) * rng.usize(..300);
        // A count past the capacity is clamped to it.
        let count = if spare == 0 && rng.bool() { u32::MAX } else { data.len() as u32 };
        place(rng, data, data.len() + spare).counted(rng, count)
    }

    pub fn counted(self, rng: &mut Rng, count: u32) -> Self {
        let (mut words, at) = (random_vec::<u32>(rng, 80), rng.usize(..80));
        words[at] = count;
        Self { count: Some((gpu().upload(&words).unwrap(), at)), ..self }
    }

    /// `data` at the start of `capacity` elements, with a host length. Elements that are not whole words
    /// start on one.
    pub fn exact(rng: &mut Rng, data: &[T], capacity: usize) -> Self {
        Self::at_a_multiple(
            rng,
            if size_of::<T>().is_multiple_of(4) { 1 } else { 4 },
            data,
            capacity,
        )
    }

    /// The same at any element.
    pub fn anywhere(rng: &mut Rng, data: &[T], capacity: usize) -> Self {
        Self::at_a_multiple(rng, 1, data, capacity)
    }

    fn at_a_multiple(rng: &mut Rng, of: usize, data: &[T], capacity: usize) -> Self {
        let start = rng.usize(..3).min(1) * rng.usize(..70) * of;
        let mut before = random_vec(rng, start + capacity + 8);
        before[start..][..data.len()].copy_from_slice(data);
        Self { buffer: gpu().upload(&before).unwrap(), before, start, capacity, count: None }
    }

    pub fn output(rng: &mut Rng, capacity: usize) -> Self {
        Self::exact(rng, &[], capacity)
    }

    pub fn slice(&self) -> Slice<'_, T> {
        let slice = self.buffer.slice(self.start..self.start + self.capacity).unwrap();
        self.count.iter().fold(slice, |slice, (words, at)| {
            slice.counted(words.slice(*at..=*at).unwrap()).unwrap()
        })
    }

    /// What the slice held before any work.
    pub fn original(&self) -> &[T] {
        &self.before[self.start..][..self.capacity]
    }

    /// Asserts that the slice begins with `expected`, and that no other byte of the buffer has changed.
    #[track_caller]
    pub fn assert_holds(&self, expected: &[T], context: impl Debug) {
        let mut whole = self.before.clone();
        whole[self.start..][..expected.len()].copy_from_slice(expected);
        let place = format!("a slice at {} of capacity {}", self.start, self.capacity);
        assert_same(&read(&self.buffer), &whole, (context, place));
    }
}

/// The map x -> scale * x + shift. Composing these is associative and does not commute.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Affine {
    pub scale: u32,
    pub shift: u32,
}

element!(Affine { scale, shift } = "struct Affine { scale: u32, shift: u32 }");

impl Affine {
    pub const IDENTITY: Self = Self { scale: 1, shift: 0 };

    pub fn operator() -> Operator<Self> {
        Operator::wgsl(
            "fn identity() -> Affine { return Affine(1u, 0u); }
             fn combine(a: Affine, b: Affine) -> Affine {
                 return Affine(a.scale * b.scale, a.shift * b.scale + b.shift);
             }",
        )
    }

    pub fn then(self, next: Self) -> Self {
        let shift = self.shift.wrapping_mul(next.scale).wrapping_add(next.shift);
        Self { scale: self.scale.wrapping_mul(next.scale), shift }
    }

    /// The total and the scan of each segment.
    pub fn by_segment(items: &[Self], offsets: &[u32], prefix: Prefix) -> (Vec<Self>, Vec<Self>) {
        let is_inclusive = prefix == Prefix::Inclusive;
        (
            reference::segment_totals(items, offsets, Self::IDENTITY, Self::then),
            reference::segment_scans((items, offsets), Self::IDENTITY, Self::then, is_inclusive),
        )
    }

    /// An odd scale loses nothing, so a swap anywhere shows in every later result.
    pub fn random(rng: &mut Rng) -> Self {
        Self { scale: rng.u32(..) | 1, shift: rng.u32(..) }
    }
}

/// The results of a scan, from its n + 1 prefixes.
pub fn scanned<T>(prefixes: &[T], prefix: Prefix) -> &[T] {
    match prefix {
        Prefix::Inclusive => &prefixes[1..],
        Prefix::Exclusive => &prefixes[..prefixes.len() - 1],
    }
}

pub fn either_prefix(rng: &mut Rng) -> Prefix {
    if rng.bool() { Prefix::Inclusive } else { Prefix::Exclusive }
}

/// Whether `built` exists. It may be missing only for want of `features`, or as an f64 on DirectX 12,
/// which the error must say.
#[track_caller]
pub fn if_supported<P>(built: Result<P>, features: wgpu::Features) -> Option<P> {
    match built {
        Ok(primitive) => Some(primitive),
        Err(Error::Unsupported { features: missing, .. })
            if !gpu().features().contains(features) =>
        {
            assert!(features.contains(missing) && !missing.is_empty());
            None
        }
        Err(Error::Device { reason })
            if gpu().info().backend == wgpu::Backend::Dx12
                && features.contains(wgpu::Features::SHADER_F64) =>
        {
            assert!(reason.starts_with("f64 elements need Vulkan"), "{reason}");
            None
        }
        Err(error) => panic!("{error}"),
    }
}

/// `bits` as a bitmap that starts at `first_bit`, with junk on either side.
pub fn bitmap_bytes(rng: &mut Rng, bits: &[bool], first_bit: usize) -> Vec<u8> {
    let mut bytes = random_vec::<u8>(rng, (first_bit + bits.len()).div_ceil(8) + 1);
    set_bits(&mut bytes, bits, first_bit);
    bytes
}

pub fn set_bits(bytes: &mut [u8], bits: &[bool], first_bit: usize) {
    for (at, &bit) in (first_bit..).zip(bits) {
        bytes[at / 8] = bytes[at / 8] & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
    }
}
