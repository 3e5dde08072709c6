use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

#[test]
fn a_count_is_clamped_and_becomes_each_kind_of_arguments() {
    let (indirect, rng) = (IndirectArguments::new(&kernels()).unwrap(), &mut Rng::with_seed(1));
    for (count, len) in [(0, 0), (65, 65), (u32::MAX, 100)] {
        let items = Placed::<u32>::output(rng, 100).counted(rng, count);
        for (launch, expected) in [
            (Launch::workgroups(64), &[u32::div_ceil(len, 64), 1, 1][..]),
            (Launch::instances(6), &[6, len, 0, 0]),
            (Launch::indexed_instances(36), &[36, len, 0, 0, 0]),
            (Launch::vertices(3), &[3 * len, 1, 0, 0]),
            (Launch::count(), &[len]),
        ] {
            let arguments = Placed::output(rng, 6);
            let written =
                gpu().run(|rec| indirect.record(rec, items.slice(), arguments.slice(), launch));
            assert_eq!(written.unwrap().capacity(), expected.len());
            arguments.assert_holds(expected, (count, launch));
        }
    }
}

#[test]
fn workgroups_are_folded_within_the_limit_and_more_are_refused() {
    let gpu = tiny_gpu();
    let (indirect, words) = (
        IndirectArguments::new(&KernelCache::new(&gpu)).unwrap(),
        gpu.upload(&[0, 0, 0, 0, 73]).unwrap(),
    );
    let run = |capacity, launch| {
        let length = Length::counted(words.slice(4..)?, capacity)?;
        gpu.read(gpu.run(|rec| indirect.record(rec, length, &words, launch))?)?.wait()
    };
    let grid = run(512, Launch::workgroups(1)).unwrap();
    assert!(
        grid.iter().all(|&side| side <= 8) && (73..=80).contains(&grid.iter().product::<u32>()),
        "{grid:?}"
    );
    for (capacity, launch, message) in [
        (513, Launch::workgroups(1), "the number of workgroups"),
        (1, Launch::workgroups(0), "at least one item"),
        (1 << 31, Launch::vertices(2), "a u32"),
        (1, Launch::indexed_instances(3), "would overwrite a length"),
    ] {
        let refusal = run(capacity, launch).unwrap_err();
        assert!(refusal.to_string().contains(message), "{refusal}");
    }
}
