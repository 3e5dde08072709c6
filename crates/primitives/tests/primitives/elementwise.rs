//! Gather, scatter, fill and iota.

use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

fn check_moves<T: Pod + Debug>() {
    let (kernels, rng) = (kernels(), &mut Rng::with_seed(size_of::<T>() as u64));
    let (gather, scatter) =
        (Gather::<T>::new(&kernels).unwrap(), Scatter::<T>::new(&kernels).unwrap());
    let fill = Fill::<T>::new(&kernels).unwrap();
    // Multiples of 4, so that elements of any size end on a word.
    for len in [0, 4, 500, 2052] {
        let items = random_vec::<T>(rng, len);
        let mut indices: Vec<_> = (0..len as u32)
            .map(|at| if at % 7 == 3 { len as u32 + at / 7 * 600_000 } else { at })
            .collect();
        rng.shuffle(&mut indices);
        let (input, on_gpu) = (Placed::exact(rng, &items, len), Placed::exact(rng, &indices, len));
        let (gathered, scattered, filled) =
            (Placed::output(rng, len), Placed::output(rng, len), Placed::output(rng, len));
        let (used, value) = (rng.usize(..=len), random::<T>(rng));
        let count = gpu().upload(&[used as u32]).unwrap();
        let record = |rec: &mut Recorder<'_>| {
            gather.record(rec, input.slice(), on_gpu.slice().counted(&count)?, gathered.slice())?;
            scatter.record(
                rec,
                input.slice().counted(&count)?,
                on_gpu.slice(),
                scattered.slice(),
            )?;
            fill.record(rec, filled.slice().counted(&count)?, value)
        };
        gpu().run(record).unwrap();

        let fetched: Vec<_> = indices[..used]
            .iter()
            .map(|&at| *items.get(at as usize).unwrap_or(&T::zeroed()))
            .collect();
        gathered.assert_holds(&fetched, ("gather", len));
        let mut placed = scattered.original().to_vec();
        for (&at, &item) in
            indices[..used].iter().zip(&items).filter(|(at, _)| (**at as usize) < len)
        {
            placed[at as usize] = item;
        }
        scattered.assert_holds(&placed, ("scatter", len));
        filled.assert_holds(&vec![value; used], ("fill", len));
    }
}

#[test]
fn any_pod_moves_and_bad_indices_are_harmless() {
    check_moves::<u32>();
    check_moves::<[u32; 3]>();
    check_moves::<[u64; 4]>();
    check_moves::<u16>();
    check_moves::<[u8; 3]>();
}

#[test]
fn gather_stops_at_the_inputs_gpu_length() {
    let gather = Gather::<u32>::new(&kernels()).unwrap();
    let [items, indices, output] =
        [[7, 8, 9], [2, 1, 0], [1; 3]].map(|words| gpu().upload(&words).unwrap());
    let count = gpu().upload(&[2]).unwrap();
    gpu().run(|rec| gather.record(rec, items.counted(&count)?, &indices, &output)).unwrap();
    assert_eq!(read(&output), [0, 8, 7]);
}

#[test]
fn iota_counts_and_wraps() {
    let (iota, rng) = (Iota::new(&kernels()).unwrap(), &mut Rng::with_seed(0));
    for len in lengths(&kernels(), rng, 4, &[lanework_recipes::iota::variant(kernels().tuning())]) {
        let output = Placed::input(rng, &vec![0; len]);
        gpu().run(|rec| iota.record(rec, output.slice(), u32::MAX - 1)).unwrap();
        output.assert_holds(&(0..len as u32).map(|at| at.wrapping_sub(2)).collect::<Vec<_>>(), len);
    }
}
