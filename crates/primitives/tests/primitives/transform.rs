use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

fn differences<T: Copy>(items: &[T], less: impl Fn(T, T) -> T) -> Vec<T> {
    let later = items.windows(2).map(|pair| less(pair[1], pair[0]));
    items.first().copied().into_iter().chain(later).collect()
}

#[test]
fn each_item_is_mapped_apart_or_in_place_and_differenced() {
    for (seed, kernels) in (0..).zip([small_rigs(), vec![kernels()]].concat()) {
        let map =
            Transform::<u64, Affine>::new(&kernels, Map::wgsl("Affine(item.y, item.x ^ index)"))
                .unwrap();
        let (steps, rng) =
            (AdjacentDifference::<u64>::new(&kernels).unwrap(), &mut Rng::with_seed(seed));
        for len in [0, 1, 2, 31, 32, 33, 127, 128, 129, 640] {
            let items = random_vec::<u64>(rng, len);
            let input = Placed::input(rng, &items);
            let (stepped, apart) =
                (Placed::output(rng, input.capacity), Placed::output(rng, input.capacity));
            let output = if rng.bool() { &input } else { &apart };
            let written = gpu().run(|rec| {
                steps.record(rec, input.slice(), stepped.slice())?;
                map.record(rec, input.slice(), output.slice().cast()?)
            });
            assert_eq!(read(written.unwrap()).len(), len);
            stepped.assert_holds(&differences(&items, u64::wrapping_sub), len);
            let mapped = (0..).zip(&items).map(|(index, item)| (item ^ index).rotate_left(32));
            output.assert_holds(&Vec::from_iter(mapped), len);
        }
    }
}

#[test]
fn both_go_on_from_chunk_to_chunk() {
    let gpu = tiny_gpu();
    let (kernels, items) =
        (KernelCache::new(&gpu), random_vec::<i32>(&mut Rng::with_seed(1), 7001));
    let add_index = Transform::<i32>::new(&kernels, Map::wgsl("item + i32(index)")).unwrap();
    let changed = AdjacentDifference::<i32>::by(&kernels, "item ^ previous").unwrap();
    let (input, output, count) =
        (gpu.upload(&items).unwrap(), gpu.zeroed(7001).unwrap(), gpu.upload(&[6000]).unwrap());
    let written = gpu.run(|rec| {
        let added = add_index.record(rec, input.counted(&count)?, &input)?;
        changed.record(rec, added, &output)
    });
    let added = Vec::from_iter((0..6000).zip(items).map(|(index, item)| item.wrapping_add(index)));
    assert_same(
        &gpu.read(written.unwrap()).unwrap().wait().unwrap(),
        &differences(&added, |a, b| a ^ b),
        "chunks",
    );
    let in_place = gpu.rehearse(|rec| changed.record(rec, &input, &input)).unwrap_err();
    assert!(matches!(in_place, Error::Aliased { .. }), "{in_place}");
}

#[test]
fn halves_and_integers_share_no_place() {
    let gpu = gpu();
    let built = Transform::new(&KernelCache::new(gpu), Map::<u16, f16>::wgsl("f16(item)"));
    let Some(convert) = if_supported(built, wgpu::Features::SHADER_F16) else { return };
    let (shorts, halves) = (gpu.upload(&[3u16, 4]).unwrap(), gpu.zeroed(2).unwrap());
    let refusal = gpu.rehearse(|rec| convert.record(rec, &shorts, shorts.as_slice().cast()?));
    assert!(matches!(refusal, Err(Error::Aliased { .. })), "{refusal:?}");
    gpu.run(|rec| convert.record(rec, &shorts, &halves)).unwrap();
    assert_eq!(gpu.read(&halves).unwrap().wait().unwrap(), [3.0, 4.0].map(f16::from_f32));
}
