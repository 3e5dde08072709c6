use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::authoring::element_type;
use lanework_primitives::*;
use lanework_recipes::compact::{Selection, variant};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum By {
    Predicate,
    Flags,
    Mask,
    Unique,
}

const BY_EXTRA_BUFFER: &str = "
    @group(1) @binding(0) var<storage> wanted: array<u32>;
    fn keep(item: Item, index: u32) -> bool { return wanted[wanted_start() + index] != 0u; }";

/// Random items, and which of them `by` is told to keep.
struct Case<T> {
    by: By,
    items: Vec<T>,
    is_kept: Vec<bool>,
    input: Placed<T>,
    evidence: Placed<u32>,
}

impl By {
    fn keep(self) -> Keep {
        match self {
            Self::Predicate => Keep::wgsl(BY_EXTRA_BUFFER),
            Self::Flags => Keep::flagged(),
            Self::Mask => Keep::masked(),
            Self::Unique => Keep::unique(),
        }
    }
}

impl<T: Element + Debug> Case<T> {
    fn new(rng: &mut Rng, by: By, len: usize) -> Self {
        let percent = [0, 1, 50, 50, 99, 100][rng.usize(..6)];
        let mut is_kept: Vec<_> = (0..len).map(|_| rng.u8(..100) < percent).collect();
        let mut items = random_vec::<T>(rng, len);
        // An f16 that is NaN has no one bit pattern to expect.
        bytemuck::cast_slice_mut::<T, u16>(&mut items).iter_mut().for_each(|half| *half &= !0x4000);
        if by == By::Unique {
            for at in 0..len {
                if at > 0 && !is_kept[at] {
                    items[at] = items[at - 1];
                }
                is_kept[at] =
                    at == 0 || bytemuck::bytes_of(&items[at]) != bytemuck::bytes_of(&items[at - 1]);
            }
        }
        let input = Placed::input(rng, &items);
        let word =
            |bits: &[bool]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u32::from(bit));
        let evidence = if by == By::Mask {
            Placed::exact(
                rng,
                &is_kept.chunks(32).map(word).collect::<Vec<_>>(),
                input.capacity.div_ceil(32),
            )
        } else {
            let flags: Vec<_> =
                is_kept.iter().map(|&kept| u32::from(kept) << rng.u8(..32)).collect();
            Placed::exact(rng, &flags, input.capacity)
        };
        Self { by, items, is_kept, input, evidence }
    }

    fn input(&self) -> Input<'_, '_, T> {
        let input = Input::new(self.input.slice());
        match self.by {
            By::Predicate => input.bind("wanted", self.evidence.slice()),
            By::Flags | By::Mask => input.flags(self.evidence.slice()),
            By::Unique => input,
        }
    }

    fn those<U: Copy>(&self, kept: bool, of: &[U]) -> Vec<U> {
        reference::compact(of, |_, index| self.is_kept[index] == kept).collect()
    }
}

fn compact_lengths<T: Element>(kernels: &KernelCache, rng: &mut Rng) -> Vec<usize> {
    let variant = variant(
        kernels.tuning(),
        &element_type::<T>().unwrap(),
        &Selection::Flags(lanework_recipes::engine::Flagging::Words),
        &lanework_recipes::compact::Written::Item,
    );
    lengths(kernels, rng, size_of::<T>(), &[variant])
}

fn check_compact<T: Element + Debug>(rigs: &[KernelCache], by: By, needs: wgpu::Features) {
    for (seed, kernels) in (0..).zip(rigs) {
        let Some(compact) = if_supported(Compact::<T>::new(kernels, by.keep()), needs) else {
            continue;
        };
        let (partition, rng) =
            (Partition::<T>::new(kernels, by.keep()).unwrap(), &mut Rng::with_seed(seed));
        for len in compact_lengths::<T>(kernels, rng) {
            let case = Case::<T>::new(rng, by, len);
            let (kept, others) = (case.those(true, &case.items), case.those(false, &case.items));
            let room = if rng.u8(..4) == 0 { kept.len() / 2 } else { case.input.capacity };
            let (packed, parted) =
                (Placed::output(rng, room), Placed::output(rng, case.input.capacity));
            let counts = [(); 2].map(|()| Placed::output(rng, 1));
            let record = |rec: &mut Recorder<'_>| {
                partition.record(rec, case.input(), parted.slice(), counts[1].slice())?;
                compact.record(rec, case.input(), packed.slice(), counts[0].slice())
            };
            let result = gpu().run(record).unwrap();

            let (context, fitting) = ((by, len, kernels.tuning()), &kept[..room.min(kept.len())]);
            packed.assert_holds(fitting, context);
            assert_same(&read(result), fitting, context);
            parted.assert_holds(&[&kept[..], &others].concat(), context);
            counts.iter().for_each(|count| count.assert_holds(&[kept.len() as u32], context));
        }
    }
}

#[test]
fn every_selection_is_stable() {
    for by in [By::Flags, By::Mask, By::Unique] {
        check_compact::<u32>(&small_rigs(), by, wgpu::Features::empty());
    }
    check_compact::<u32>(&all_rigs(), By::Predicate, wgpu::Features::empty());
}

/// An odd number of words, which are stored one by one.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Triple {
    words: [u32; 3],
}

element!(Triple { words } = "struct Triple { words: array<u32, 3> }");

#[test]
fn other_elements_move_bit_for_bit() {
    check_compact::<[f32; 4]>(&small_rigs(), By::Unique, wgpu::Features::empty());
    check_compact::<Affine>(&small_rigs(), By::Flags, wgpu::Features::empty());
    check_compact::<Triple>(&small_rigs(), By::Mask, wgpu::Features::empty());
    check_compact::<f16>(&small_rigs(), By::Unique, wgpu::Features::SHADER_F16);
}

#[test]
fn indices_are_those_of_the_kept_items() {
    for (seed, kernels) in (0..).zip(small_rigs()) {
        let (compact, rng) = (
            Compact::<u64, u32>::indices(&kernels, Keep::masked()).unwrap(),
            &mut Rng::with_seed(seed),
        );
        for len in compact_lengths::<u64>(&kernels, rng) {
            let case = Case::<u64>::new(rng, By::Mask, len);
            let (output, count) = (Placed::output(rng, len), Placed::output(rng, 1));
            gpu()
                .run(|rec| compact.record(rec, case.input(), output.slice(), count.slice()))
                .unwrap();
            output.assert_holds(&case.those(true, &(0..len as u32).collect::<Vec<_>>()), len);
        }
    }
}

#[test]
fn any_flag_but_zero_keeps_and_nothing_kept_reduces_to_the_identity() {
    for kernels in small_rigs() {
        let compact = Compact::<u32>::new(&kernels, Keep::flagged()).unwrap();
        let min = Reduce::new(&kernels, Operator::min()).unwrap();
        for (flags, expected, least) in [([2, 0, 255], &[7, 9][..], 7), ([0; 3], &[], u32::MAX)] {
            let [items, flags, kept] =
                [[7, 8, 9], flags, [0; 3]].map(|words| gpu().upload(&words).unwrap());
            let [count, total] = [(); 2].map(|()| gpu().upload(&[99]).unwrap());
            let record = |rec: &mut Recorder<'_>| {
                let kept = compact.record(rec, Input::new(&items).flags(&flags), &kept, &count)?;
                min.record(rec, kept, &total).map(|()| kept)
            };
            assert_eq!(read(gpu().run(record).unwrap()), expected);
            assert_eq!((read(&count)[0], read(&total)[0]), (expected.len() as u32, least));
        }
    }
}

#[test]
fn the_count_may_be_the_inputs_own_length() {
    let kernels = small_rigs().pop().unwrap();
    let keep = Keep::wgsl("item % 2u == 0u");
    let (compact, partition) = (
        Compact::<u32>::new(&kernels, keep.clone()).unwrap(),
        Partition::<u32>::new(&kernels, keep).unwrap(),
    );
    let (items, output) =
        (gpu().upload(&(0..9000).collect::<Vec<_>>()).unwrap(), gpu().zeroed(9000).unwrap());
    let evens_then_odds: Vec<_> = (0..5000).step_by(2).chain((1..5000).step_by(2)).collect();

    let count = gpu().upload(&[5000]).unwrap();
    let kept =
        gpu().run(|rec| compact.record(rec, items.counted(&count)?, &output, &count)).unwrap();
    assert_same(&read(kept), &evens_then_odds[..2500], "compact");

    let count = gpu().upload(&[5000]).unwrap();
    gpu().run(|rec| partition.record(rec, items.counted(&count)?, &output, &count)).unwrap();
    assert_same(&read(&output)[..5000], &evens_then_odds, "partition");
    assert_eq!(read(&count), [2500]);
}

#[test]
fn any_byte_but_zero_keeps_an_item_and_a_map_sees_only_those() {
    for (seed, kernels) in (0..).zip(all_rigs()) {
        let map = Map::<u32, [u32; 2]>::wgsl("vec2(~item, index)");
        let compact = Compact::mapped(&kernels, Keep::flagged_by_bytes(), map).unwrap();
        let rng = &mut Rng::with_seed(seed);
        for len in [0, 1, 2, 3, 4, 5, 95, 96, 97, 640, 641, 3000, 40_001] {
            let items = random_vec::<u32>(rng, len);
            let flags = Vec::from_iter((0..len).map(|_| u8::from(rng.bool()) << rng.u8(..8)));
            let input = Placed::input(rng, &items);
            let bytes = Placed::anywhere(rng, &flags, input.capacity);
            let (output, count) = (Placed::output(rng, input.capacity), Placed::output(rng, 1));
            let flagged = Input::new(input.slice()).byte_flags(bytes.slice());
            gpu().run(|rec| compact.record(rec, flagged, output.slice(), count.slice())).unwrap();

            let mapped = Vec::from_iter((0..).zip(&items).map(|(index, item)| [!item, index]));
            let expected = Vec::from_iter(reference::compact(&mapped, |_, at| flags[at] != 0));
            output.assert_holds(&expected, len);
            count.assert_holds(&[expected.len() as u32], len);
        }
    }
}

#[test]
fn byte_flags_go_on_from_chunk_to_chunk_and_are_not_taken_for_words() {
    let (gpu, rng) = (tiny_gpu(), &mut Rng::with_seed(1));
    let partition =
        Partition::<u32>::new(&KernelCache::new(&gpu), Keep::flagged_by_bytes()).unwrap();
    let (items, flags) =
        (random_vec::<u32>(rng, 5001), Vec::from_iter((0..5004).map(|_| rng.u8(..2))));
    let (input, bytes) = (gpu.upload(&items).unwrap(), gpu.upload(&flags).unwrap());
    let (output, count) = (gpu.zeroed(5001).unwrap(), gpu.zeroed(1).unwrap());
    gpu.run(|rec| {
        partition.record(rec, Input::new(&input).byte_flags(bytes.slice(3..)?), &output, &count)
    })
    .unwrap();
    let expected = reference::partition(&items, |_, at| flags[3 + at] != 0);
    assert_same(&gpu.read(&output).unwrap().wait().unwrap(), &expected, "chunks");

    let as_words = gpu
        .rehearse(|rec| partition.record(rec, Input::new(&input).flags(&input), &output, &count));
    assert!(as_words.unwrap_err().to_string().contains("byte_flags(flags)"));
}
