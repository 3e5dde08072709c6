//! Keys to sort, in the orders that break sorts, and what the standard library makes of them.

use std::cmp::Ordering;
use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;
use lanework_recipes::THREADS;

use crate::support::*;

pub trait TestKey: RadixKey + Debug + PartialOrd {
    fn total_order(&self, other: &Self) -> Ordering;
    /// The extremes, which pad a tile, and for floats all that is special.
    fn specials() -> Vec<Self>;
}

macro_rules! integers {
    ($($ty:ty)+) => {$(
        impl TestKey for $ty {
            fn total_order(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }
            fn specials() -> Vec<Self> {
                vec![Self::MIN, Self::MAX, 0, !0, 1]
            }
        }
    )+};
}

macro_rules! floats {
    ($($ty:ty)+) => {$(
        impl TestKey for $ty {
            fn total_order(&self, other: &Self) -> Ordering {
                self.total_cmp(other)
            }
            fn specials() -> Vec<Self> {
                let least_nan = Self::from_bits(Self::INFINITY.to_bits() + 1);
                let [zero, tiniest, last] = [0, 1, !0].map(Self::from_bits);
                let half = [zero, tiniest, Self::INFINITY, least_nan, Self::NAN, last];
                half.into_iter().flat_map(|it| [it, -it]).collect()
            }
        }
    )+};
}

integers!(u8 i8 u16 i16 u32 i32 u64 i64);
floats!(f16 f32 f64);

/// One of the ways to order keys.
#[derive(Clone, Copy, Debug)]
pub struct Direction {
    pub is_descending: bool,
    pub has_nan_last: bool,
}

impl Direction {
    pub fn random(rng: &mut Rng) -> Self {
        Self { is_descending: rng.bool(), has_nan_last: rng.bool() }
    }

    pub fn compare<K: TestKey>(self, a: &K, b: &K) -> Ordering {
        let directed = |order: Ordering| if self.is_descending { order.reverse() } else { order };
        let is_nan = |key: &K| key.partial_cmp(key).is_none();
        match self.has_nan_last {
            true => a.partial_cmp(b).map_or(is_nan(a).cmp(&is_nan(b)), directed),
            false => directed(a.total_order(b)),
        }
    }

    pub fn order<K: TestKey>(self, keys: &[K]) -> Vec<u32> {
        reference::stable_order(keys, |a, b| self.compare(a, b))
    }

    /// What a selection pads with.
    pub fn last_key<K: TestKey>(self) -> K {
        let total = Self { has_nan_last: false, ..self };
        K::specials().into_iter().max_by(|a, b| total.compare(a, b)).unwrap()
    }

    pub fn options(self) -> SortOptions<'static> {
        let options =
            if self.is_descending { SortOptions::descending() } else { SortOptions::ascending() };
        if self.has_nan_last { options.nan_last() } else { options }
    }
}

pub const SHAPES: usize = 7;

/// Random, sorted, reversed, constant, few-valued, Zipf, or with most bytes alike, by `shape`.
pub fn keys_shaped<K: TestKey>(rng: &mut Rng, len: usize, shape: usize) -> Vec<K> {
    let mut keys = random_vec::<K>(rng, len);
    let few = [K::specials(), random_vec(rng, 1000)].concat();
    match shape % SHAPES {
        0 => {}
        1 => keys.sort_by(K::total_order),
        2 => keys.sort_by(|a, b| b.total_order(a)),
        3 => keys.fill(few[rng.usize(..20)]),
        4 => keys.fill_with(|| few[rng.usize(..=K::specials().len())]),
        5 => keys.fill_with(|| few[1000f32.powf(rng.f32()) as usize - 1]),
        _ => {
            let (varied, common) = ([(); 2].map(|()| rng.usize(..size_of::<K>())), rng.u8(..));
            for (at, byte) in bytemuck::cast_slice_mut(&mut keys).iter_mut().enumerate() {
                *byte = if varied.contains(&(at % size_of::<K>())) { *byte } else { common };
            }
        }
    }
    keys
}

/// Small tiles, with some stalled. A sort's cost to compile grows with the digits that each thread looks after.
pub fn sort_rigs_on(gpu: &Gpu) -> Vec<KernelCache> {
    let small = |kernels: &_| with_knobs(&retuned(kernels, stall), &[(THREADS, 64)]);
    default_rigs(gpu).iter().map(small).collect()
}

pub fn sort_rigs() -> Vec<KernelCache> {
    sort_rigs_on(gpu())
}

/// The rig of the portable path, and that of the best path.
pub fn first_and_last_rig() -> [[KernelCache; 1]; 2] {
    let rigs = sort_rigs();
    [[rigs[0].clone()], [rigs[rigs.len() - 1].clone()]]
}

/// A way to cut `len` items: as rows if they are as many, and otherwise by offsets.
pub struct Cutting {
    pub offsets: Vec<u32>,
    width: Option<u32>,
    placed: Placed<u32>,
}

impl Cutting {
    /// Rows of `width`, of which a GPU length leaves `len` items.
    pub fn rows(rng: &mut Rng, width: usize, len: usize) -> Self {
        let offsets = (0..=len / width).map(|row| (row * width) as u32).collect();
        Self { offsets, width: Some(width as u32), placed: Placed::output(rng, 0) }
    }

    /// Segments of any size up to `longest`, with stretches of empty ones. Some items may be in none, and
    /// some offsets past the end.
    pub fn random(rng: &mut Rng, len: usize, longest: usize) -> Self {
        let mut offsets = vec![rng.u32(..2) * rng.u32(..9)];
        let end = len + rng.usize(..3) * 40;
        while (offsets[offsets.len() - 1] as usize) + 40 < end {
            let size = (longest as f32 + 2.0).powf(rng.f32().sqrt()) as u32 - 1;
            let repeats = if rng.u8(..20) == 0 { 30 } else { 1 };
            offsets.extend(vec![offsets[offsets.len() - 1] + size; repeats]);
        }
        Self { placed: Placed::input(rng, &offsets), offsets, width: None }
    }

    pub fn segments(&self) -> Segments<'_> {
        self.width.map_or_else(|| Segments::offsets(self.placed.slice()), Segments::rows)
    }

    /// The most segments that there can be in so many items.
    pub fn capacity(&self, items: usize) -> usize {
        self.width.map_or_else(|| self.placed.capacity - 1, |width| items / width as usize)
    }

    /// Where each segment begins, and the order that sorts it.
    pub fn orders<K: TestKey>(&self, keys: &[K], direction: Direction) -> Vec<(usize, Vec<u32>)> {
        let each = reference::segments(keys, &self.offsets).zip(&self.offsets);
        each.map(|(keys_of, &at)| (keys.len().min(at as usize), direction.order(keys_of))).collect()
    }
}

/// Keys in rows and in segments, on either side of each of `sizes`.
pub fn cut_keys<K: TestKey>(rng: &mut Rng, sizes: &[usize]) -> Vec<(Vec<K>, Placed<K>, Cutting)> {
    let most = gpu().limits().max_storage_buffer_binding_size as usize / 32;
    let widths = sizes.iter().flat_map(|&size| [size, size + 1]).chain([1, 2, 7, 32]);
    let mut all = Vec::new();
    for width in widths.filter(|&width| 4 * width <= most) {
        let capacity = width * 4.max(rng.usize(..200) / width * 4);
        let len = if rng.bool() { capacity } else { rng.usize(..capacity) };
        let keys = keys_shaped(rng, len, all.len());
        let placed = Placed::anywhere(rng, &keys, capacity);
        let placed = if len < capacity { placed.counted(rng, len as u32) } else { placed };
        all.push((keys, placed, Cutting::rows(rng, width, len)));
    }
    for longest in sizes.iter().map(|size| 3 * size).chain([3, 40]) {
        let len = (4 * longest).max(1000).min(most - 600) / 4 * 4;
        let keys = keys_shaped(rng, len, all.len());
        let placed = Placed::anywhere(rng, &keys, len + 8);
        all.push((keys, placed.counted(rng, len as u32), Cutting::random(rng, len, longest)));
    }
    all
}

/// `items` with each of `orders` applied to its segment, over what `output` holds.
pub fn with_segments_sorted<T: Pod>(
    items: &[T],
    orders: &[(usize, Vec<u32>)],
    output: &[T],
) -> Vec<T> {
    let mut sorted = output.to_vec();
    for (first, order) in orders {
        sorted[*first..][..order.len()]
            .copy_from_slice(&reference::gather(&items[*first..], order));
    }
    sorted
}
