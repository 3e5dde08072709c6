//! Recordings are independent, and scratch is never trusted.

use fastrand::Rng;
use lanework_primitives::*;

use crate::device::private_gpu;
use crate::support::*;

#[test]
fn a_chain_runs_in_one_submit() {
    for kernels in all_rigs() {
        let even = Compact::<u32>::new(&kernels, Keep::wgsl("item % 2u == 0u")).unwrap();
        let unique = Compact::<u32>::new(&kernels, Keep::unique()).unwrap();
        let (scan, sum) = (
            Scan::new(&kernels, Operator::sum()).unwrap(),
            Reduce::new(&kernels, Operator::sum()).unwrap(),
        );
        let rng = &mut Rng::with_seed(4);
        let items: Vec<_> = (0..50_000).map(|_| rng.u32(..6)).collect();
        let [a, b] = [(); 2].map(|()| gpu().upload(&items).unwrap());
        // Both counts and the result share a buffer.
        let scalars = gpu().zeroed::<u32>(3).unwrap();
        let record = |rec: &mut Recorder<'_>| {
            let evens = even.record(rec, &a, &b, scalars.slice(0..1)?)?;
            let distinct = unique.record(rec, evens, &a, scalars.slice(1..2)?)?;
            let sums = scan.record(rec, distinct, &b, Prefix::Inclusive)?;
            sum.record(rec, sums, scalars.slice(2..)?)?;
            rec.read(&scalars)
        };
        let found = gpu().run(record).unwrap().wait().unwrap();

        let mut kept: Vec<_> = items.into_iter().filter(|item| item % 2 == 0).collect();
        let evens = kept.len() as u32;
        kept.dedup();
        let total = prefixes(0, kept.iter().copied(), u32::wrapping_add)
            .into_iter()
            .fold(0, u32::wrapping_add);
        assert_eq!(found, [evens, kept.len() as u32, total]);
    }
}

#[test]
fn two_calls_in_one_encoder_keep_their_own_parameters() {
    let sum = Reduce::new(&kernels(), Operator::sum()).unwrap();
    let (ones, totals) = (gpu().upload(&[1u32; 5]).unwrap(), gpu().zeroed(2).unwrap());
    let record = |rec: &mut Recorder<'_>| {
        sum.record(rec, ones.slice(..3)?, totals.slice(..1)?)?;
        sum.record(rec, &ones, totals.slice(1..)?)
    };
    gpu().run(record).unwrap();
    assert_eq!(read(&totals), [3, 5]);
}

#[test]
fn threads_share_primitives_and_submit_in_any_order() {
    let kernels = small_rigs().pop().unwrap();
    let scan = Scan::new(&kernels, Operator::sum()).unwrap();
    // A driver may compile at the first dispatch, and on OpenGL no other thread can wait that long.
    let [a, b] = [(); 2].map(|()| gpu().zeroed::<u32>(9000).unwrap());
    for len in [500, 9000] {
        read(gpu().run(|rec| scan.record(rec, a.slice(..len)?, &b, Prefix::Exclusive)).unwrap());
    }
    let work = |thread: u32| {
        let mut recorded = Vec::new();
        for round in 0..6 {
            let len = 500 + 900 * round + thread as usize;
            let (input, output) =
                (gpu().upload(&vec![thread; len]).unwrap(), gpu().zeroed(len).unwrap());
            let mut encoder = gpu().device().create_command_encoder(&Default::default());
            let mut rec = gpu().recorder(&mut encoder);
            let sums = scan
                .record(&mut rec, &input, &output, ScanOptions::exclusive().initial(round as u32))
                .unwrap();
            let pending = rec.read(sums).unwrap();
            drop(rec);
            recorded.push((
                encoder.finish(),
                pending,
                (0..len as u32).map(|i| i * thread + round as u32).collect::<Vec<_>>(),
            ));
        }
        for (round, (commands, pending, expected)) in recorded.into_iter().enumerate().rev() {
            if round == 3 {
                drop(commands);
                assert_eq!(pending.wait(), Err(ReadError::Dropped.into()));
            } else {
                gpu().queue().submit([commands]);
                assert_same(&pending.wait().unwrap(), &expected, (thread, round));
            }
        }
    };
    std::thread::scope(|scope| (1..=8).for_each(|thread| drop(scope.spawn(move || work(thread)))));
}

#[test]
fn dirty_scratch_changes_nothing() {
    let gpu = &private_gpu();
    // Without a stall, every total may be overwritten before it is read, dirty or not.
    for kernels in default_rigs(gpu).iter().map(|kernels| retuned(kernels, stall)) {
        let (scan, fill) =
            (Scan::new(&kernels, Operator::sum()).unwrap(), Fill::new(&kernels).unwrap());
        for items in [vec![1u32, 2, 3], vec![1; 9000]] {
            let (input, output) = (gpu.upload(&items).unwrap(), gpu.zeroed(items.len()).unwrap());
            let record = |rec: &mut Recorder<'_>| {
                let leases = [64, 64, 1024, 16_000].map(|words| rec.scratch::<u32>(words).unwrap());
                leases.iter().try_for_each(|lease| fill.record(rec, lease, u32::MAX))?;
                drop(leases);
                let allocations = gpu.scratch_stats().allocations;
                scan.record(rec, &input, &output, Prefix::Inclusive)?;
                assert_eq!(
                    gpu.scratch_stats().allocations,
                    allocations,
                    "the scan must get the dirty buffers"
                );
                rec.read(&output)
            };
            let found = gpu.run(record).unwrap().wait().unwrap();
            assert_same(&found, &prefixes(0, items, u32::wrapping_add)[1..], kernels.tuning());
        }
    }
}

#[test]
fn steady_frames_allocate_and_compile_nothing() {
    let gpu = &private_gpu();
    let kernels = retuned(&KernelCache::new(gpu), shrink);
    let (odd, sum) = (
        Compact::<u32>::new(&kernels, Keep::wgsl("item % 2u == 1u")).unwrap(),
        Reduce::new(&kernels, Operator::sum()).unwrap(),
    );
    let (items, kept) = (gpu.upload(&[1; 300]).unwrap(), gpu.zeroed(300).unwrap());
    let (count, total) = (gpu.zeroed(1).unwrap(), gpu.zeroed::<u32>(1).unwrap());
    let frame = |rec: &mut Recorder<'_>| {
        let kept = odd.record(rec, &items, &kept, &count)?;
        sum.record(rec, kept, &total)
    };
    gpu.rehearse(frame).unwrap();
    let before = (gpu.scratch_stats(), kernels.stats());
    (0..200).for_each(|_| gpu.run(frame).unwrap());
    assert_eq!((gpu.scratch_stats(), kernels.stats()), before);
    assert_eq!(gpu.read(&total).unwrap().wait().unwrap(), [300]);
}

#[cfg(feature = "profiler")]
#[test]
fn small_inputs_take_one_dispatch_and_large_ones_a_single_pass() {
    let Some(profiler) = if_supported(Profiler::new(gpu()), wgpu::Features::TIMESTAMP_QUERY) else {
        return;
    };
    let passes = |record: &dyn Fn(&mut Recorder<'_>) -> Result<()>| {
        let observed = |rec: &mut Recorder<'_>| {
            rec.set_observer(&profiler);
            record(rec)
        };
        gpu().run(observed).unwrap();
        profiler
            .end_frame()
            .wait()
            .unwrap()
            .passes()
            .map(|pass| pass.label().to_owned())
            .collect::<Vec<_>>()
    };
    let kernels = kernels();
    let [a, b, c] = [(); 3].map(|()| gpu().zeroed::<u32>(500).unwrap());
    let one = gpu().zeroed::<u32>(1).unwrap();
    let (scan, sum) = (
        Scan::new(&kernels, Operator::sum()).unwrap(),
        Reduce::new(&kernels, Operator::sum()).unwrap(),
    );
    let (compact, runs) =
        (Compact::<u32>::new(&kernels, Keep::unique()).unwrap(), RunLength::new(&kernels).unwrap());
    let (sort, histogram) =
        (Sort::<u32, u32>::new(&kernels).unwrap(), Histogram::new(&kernels).unwrap());
    assert_eq!(
        passes(&|rec| scan.record(rec, &a, &b, Prefix::Inclusive).map(drop)),
        ["emit_spans"]
    );
    assert_eq!(passes(&|rec| sum.record(rec, &a, &one)), ["finish_reduce"]);
    assert_eq!(passes(&|rec| compact.record(rec, &a, &b, &one).map(drop)), ["emit_spans"]);
    assert_eq!(passes(&|rec| runs.record(rec, &a, &b, &c, &one).map(drop)), ["emit_spans"]);
    assert_eq!(
        passes(&|rec| sort.record(rec, &a, &a, SortOptions::ascending().indices(&b)).map(drop)),
        ["sort_tiles"]
    );
    assert_eq!(
        passes(&|rec| histogram.record(rec, &a, &b, Bins::starting_at(0))),
        ["count_locally"]
    );

    for kernels in small_rigs() {
        let scan = Scan::new(&kernels, Operator::sum()).unwrap();
        let [a, b] = [(); 2].map(|()| gpu().zeroed::<u32>(9000).unwrap());
        let expected = if kernels.code_path() == CodePath::Tuned {
            &["single_pass"][..]
        } else {
            &["total_spans", "emit_spans"]
        };
        assert_eq!(passes(&|rec| scan.record(rec, &a, &b, Prefix::Inclusive).map(drop)), expected);
    }
}
