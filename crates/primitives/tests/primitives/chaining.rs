//! What one primitive returns is what the next takes.

use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

#[test]
fn a_scans_offsets_make_as_many_segments_as_there_were_lengths() {
    let kernels = small_rigs().pop().unwrap();
    let scan = Scan::new(&kernels, Operator::sum()).unwrap();
    let sums = SegmentedReduce::new(&kernels, Operator::sum()).unwrap();
    let (lengths, ones) = (gpu().upload(&[3, 0, 2]).unwrap(), gpu().upload(&[1u32; 5]).unwrap());
    let counts = gpu().upload(&[0, 2, 3, 99]).unwrap();
    let counted = |at| lengths.counted(counts.slice(at..=at).unwrap()).unwrap();
    let cases: [(_, &[u32]); 7] = [
        (lengths.as_slice(), &[3, 0, 2]),
        (counted(0), &[]),
        (counted(1), &[3, 0]),
        (counted(2), &[3, 0, 2]),
        (counted(3), &[3, 0, 2]),
        (counted(2).slice(2..).unwrap(), &[2]),
        (counted(0).slice(2..).unwrap(), &[]),
    ];
    for (lengths, expected) in cases {
        let (offsets, totals) =
            (gpu().zeroed(9).unwrap(), Placed::output(&mut Rng::with_seed(0), 3));
        let record = |rec: &mut Recorder<'_>| {
            let offsets = scan.record(rec, lengths, &offsets, ScanOptions::offsets())?;
            sums.record(rec, &ones, Segments::offsets(offsets), totals.slice()).map(|()| offsets)
        };
        let offsets = gpu().run(record).unwrap();
        totals.assert_holds(expected, lengths);
        let bounds = prefixes(0, expected.iter().copied(), |a, b| a + b);
        assert_eq!(read(offsets), bounds);
        assert_eq!(read(offsets.slice(1..).unwrap()), bounds[1..]);
    }
}

#[test]
fn a_kernel_sees_the_gpu_length_of_a_cast() {
    let sum = Reduce::<u32>::new(&kernels(), Operator::sum()).unwrap();
    let pairs = Reduce::<[u32; 2]>::new(&kernels(), Operator::sum()).unwrap();
    let (ones, counts) = (gpu().upload(&[1i32; 12]).unwrap(), gpu().upload(&[2, 3, !0]).unwrap());
    let (ones, total) = (ones.as_slice(), gpu().zeroed::<u32>(2).unwrap());
    let count = |at| counts.slice(at..=at).unwrap();
    let sum_of = |words: Result<Slice<'_, u32>>| {
        gpu().run(|rec| sum.record(rec, words?, total.slice(..1)?)).unwrap();
        read(&total)[0]
    };
    assert_eq!(sum_of(ones.counted(count(0)).unwrap().cast()), 2);
    let triples = ones.cast::<[i32; 3]>().unwrap();
    assert_eq!(sum_of(triples.counted(count(1)).unwrap().cast()), 9);
    assert_eq!(sum_of(triples.counted(count(1)).unwrap().slice(1..).unwrap().cast()), 6);
    assert_eq!(sum_of(triples.counted(count(2)).unwrap().cast()), 12);
    let record = |rec: &mut Recorder<'_>| {
        pairs.record(rec, triples.counted(count(1))?.cast::<[u32; 2]>()?, total.as_slice().cast()?)
    };
    gpu().run(record).unwrap();
    assert_eq!(read(&total), [5, 5], "nine words end in the fifth pair");
}

/// A group-by, in which no length is known to the host after the first step.
#[test]
fn each_result_is_the_next_ones_argument() {
    let (kernels, rng) = (&small_rigs().pop().unwrap(), &mut Rng::with_seed(6));
    let all_keys: Vec<_> = (0..3000).map(|_| rng.u32(..90)).collect();
    let sum = Operator::<u32>::sum;
    let even = Compact::<u32, u32>::indices(kernels, Keep::wgsl("item % 2u == 0u")).unwrap();
    let small = Partition::<u32>::new(kernels, Keep::wgsl("item < 2000u")).unwrap();
    let (gather, scatter) = (Gather::new(kernels).unwrap(), Scatter::new(kernels).unwrap());
    let (sort, runs) = (Sort::<u32, u32>::new(kernels).unwrap(), RunLength::new(kernels).unwrap());
    let (scan, ranks) =
        (Scan::new(kernels, sum()).unwrap(), SegmentedScan::new(kernels, sum()).unwrap());
    let (by_offsets, by_key) =
        (SegmentedReduce::new(kernels, sum()).unwrap(), ReduceByKey::new(kernels, sum()).unwrap());
    let (running, histogram) =
        (ScanByKey::new(kernels, sum()).unwrap(), Histogram::new(kernels).unwrap());

    let input = gpu().upload(&all_keys).unwrap();
    let [a, b, c, d, e, f, g, h, i, j, k] = [(); 11].map(|()| gpu().zeroed::<u32>(3001).unwrap());
    let [table, bins] = [(); 2].map(|()| gpu().zeroed::<u32>(90).unwrap());
    let counts = [(); 4].map(|()| gpu().zeroed::<u32>(1).unwrap());
    let record = |rec: &mut Recorder<'_>| {
        let rows = even.record(rec, &input, &a, &counts[0])?;
        let rows = small.record(rec, rows, &b, &counts[1])?;
        let keys = gather.record(rec, &input, rows, &c)?;
        let keys = sort.record(rec, keys, keys, SortOptions::ascending().values(rows, rows))?;
        let (groups, sizes) = runs.record(rec, keys, d.slice(..90)?, e.slice(..90)?, &counts[2])?;
        let segments = Segments::offsets(scan.record(rec, sizes, &f, ScanOptions::offsets())?);
        by_offsets.record(rec, rows, segments, &g)?;
        scatter.record(rec, g.as_slice().with_length(sizes)?, groups, &table)?;
        histogram.record(rec, keys, &bins, Bins::starting_at(0))?;
        Ok([
            by_key.record(rec, keys, rows, &h, &i, &counts[3])?.1,
            ranks.record(rec, rows, segments, &j, Prefix::Inclusive)?,
            running.record(rec, keys, rows, &k, Prefix::Inclusive)?,
        ])
    };
    let [totals, by_segment, by_run] = gpu().run(record).unwrap().map(read);

    let rows_of = |key: u32| -> Vec<u32> {
        (0..2000).filter(|&row| key.is_multiple_of(2) && all_keys[row as usize] == key).collect()
    };
    let groups: Vec<_> = (0..90).map(rows_of).collect();
    let sums: Vec<u32> = groups.iter().map(|rows| rows.iter().sum()).collect();
    assert_eq!(read(&table), sums);
    assert_eq!(read(&bins), Vec::from_iter(groups.iter().map(|rows| rows.len() as u32)));
    assert_eq!(totals, Vec::from_iter(sums.into_iter().step_by(2)));
    let scans = groups.into_iter().flat_map(|rows| prefixes(0, rows, |a, b| a + b).split_off(1));
    let scans: Vec<_> = scans.collect();
    assert_eq!((&by_segment, &by_run), (&scans, &scans));
}
