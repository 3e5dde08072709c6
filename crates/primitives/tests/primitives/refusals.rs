//! Bad arguments get a typed error, and leave the encoder and the device working.

use lanework_primitives::*;

use crate::device::private_gpu;
use crate::support::*;

/// The error of a call that must be refused, in an encoder that must still work afterwards.
#[track_caller]
fn refusal<R>(untouched: &Buffer<u32>, call: impl FnOnce(&mut Recorder<'_>) -> Result<R>) -> Error {
    let before = read(untouched);
    let (error, after) = gpu().run(|rec| Ok((call(rec).err(), rec.read(untouched)?))).unwrap();
    assert_same(&after.wait().unwrap(), &before, "a refused call wrote something");
    error.expect("the call was accepted")
}

macro_rules! assert_refused {
    ($untouched:expr, $call:expr, $pattern:pat $(if $guard:expr)?) => {
        match refusal($untouched, $call) {
            $pattern $(if $guard)? => {}
            other => panic!("{other:?}"),
        }
    };
}

fn words(len: usize) -> Buffer<u32> {
    gpu().upload(&vec![1; len]).unwrap()
}

#[test]
fn scan_and_reduce() {
    let kernels = small_rigs().pop().unwrap();
    let (scan, sum) = (
        Scan::new(&kernels, Operator::sum()).unwrap(),
        Reduce::new(&kernels, Operator::sum()).unwrap(),
    );
    let (a, b, inclusive) = (words(4000), words(4000), Prefix::Inclusive);

    assert_refused!(
        &b,
        |rec| scan.record(rec, &a, b.slice(1..)?, inclusive),
        Error::Length { len: 3999, needed: 4000, .. }
    );
    assert_refused!(
        &b,
        |rec| scan.record(rec, &a, &b, ScanOptions::offsets()),
        Error::Length { needed: 4001, .. }
    );
    assert_refused!(
        &a,
        |rec| scan.record(rec, a.slice(..9)?, a.slice(2000..)?, inclusive),
        Error::Aliased { .. }
    );
    assert_refused!(
        &b,
        |rec| scan.record(rec, &a, &b, ScanOptions::inclusive().total(b.slice(..1)?)),
        Error::Aliased { .. }
    );
    assert_refused!(
        &b,
        |rec| scan.record(rec, a.counted(b.slice(7..8)?)?, &b, inclusive),
        Error::Aliased { .. }
    );
    assert_refused!(
        &b,
        |rec| scan.record(rec, &a, &b, ScanOptions::inclusive().initial_from(&a)),
        Error::Length { needed: 1, .. }
    );
    assert_refused!(&b, |rec| scan.record(rec, Input::new(&a).flags(&a), &b, inclusive), Error::Binding { variable, .. } if variable == "flags");
    assert_refused!(&b, |rec| sum.record(rec, &a, &b), Error::Length { needed: 1, .. });

    let other = private_gpu();
    let foreign = other.zeroed::<u32>(4000).unwrap();
    assert_refused!(&b, |rec| scan.record(rec, &foreign, &b, inclusive), Error::ForeignGpu { argument } if argument == "input");
    assert_refused!(
        &b,
        |rec| scan.record(rec, a.counted(foreign.slice(..1)?)?, &b, inclusive),
        Error::ForeignGpu { .. }
    );
    assert!(matches!(
        other.run(|rec| scan.record(rec, &foreign, &foreign, inclusive)),
        Err(Error::ForeignGpu { .. })
    ));

    let usage = wgpu::BufferUsages::VERTEX;
    let raw = gpu().device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 16_000,
        usage,
        mapped_at_creation: false,
    });
    let vertices = Slice::<u32>::from_raw(&raw, 0, 4000).unwrap();
    assert_refused!(&b, |rec| scan.record(rec, &a, vertices, inclusive), Error::MissingUsage { argument, .. } if argument == "output");
}

#[test]
fn the_others() {
    let kernels = kernels();
    let [a, b, c] = [100; 3].map(words);
    let one = words(1);

    let flagged = Compact::<u32>::new(&kernels, Keep::flagged()).unwrap();
    assert_refused!(&b, |rec| flagged.record(rec, &a, &b, &one), Error::Invalid { .. });
    assert_refused!(
        &b,
        |rec| flagged.record(rec, Input::new(&a).flags(c.slice(1..)?), &b, &one),
        Error::Length { .. }
    );
    assert_refused!(
        &b,
        |rec| flagged.record(rec, Input::new(&a).flags(&b), &b, &one),
        Error::Aliased { .. }
    );
    assert_refused!(
        &a,
        |rec| flagged.record(rec, Input::new(&a).flags(&c), &a, &one),
        Error::Aliased { .. }
    );

    let sort = Sort::<u32, u32>::new(&kernels).unwrap();
    let ascending = SortOptions::ascending;
    assert_refused!(
        &b,
        |rec| sort.record(rec, &a, &b, ascending().indices(&c).bits(8..33)),
        Error::Invalid { .. }
    );
    assert_refused!(
        &b,
        |rec| sort.record(rec, &a, &b, ascending().indices(&b)),
        Error::Aliased { .. }
    );
    assert_refused!(
        &b,
        |rec| sort.record(rec, &a, &b, ascending().values(c.slice(1..)?, &c)),
        Error::Length { .. }
    );
    assert_refused!(
        &b,
        |rec| sort.record(rec, &a, &b, ascending().values(c.counted(&one)?, &c)),
        Error::Invalid { .. }
    );

    let (histogram, floats) = (Histogram::new(&kernels).unwrap(), gpu().zeroed::<f32>(4).unwrap());
    for range in [1.0..1.0, 2.0..1.0, 0.0..f32::INFINITY, f32::NAN..1.0] {
        assert_refused!(
            &b,
            |rec| histogram.record(rec, &floats, &b, Bins::even(range)),
            Error::Invalid { .. }
        );
    }
    assert_refused!(
        &b,
        |rec| histogram.record(rec, &floats, b.slice(..0)?, Bins::even(0.0..1.0)),
        Error::Length { .. }
    );

    let rows = SegmentedReduce::<u32>::new(&small_rigs()[0], Operator::sum()).unwrap();
    for width in [0, 7] {
        assert_refused!(
            &b,
            |rec| rows.record(rec, &a, Segments::rows(width), &b),
            Error::Invalid { .. }
        );
    }
    assert_refused!(
        &one,
        |rec| rows.record(rec, &a, Segments::rows(10), &one),
        Error::Length { needed: 10, .. }
    );

    let (fill, bytes) = (Fill::new(&kernels).unwrap(), gpu().zeroed::<[u8; 3]>(9).unwrap());
    assert_refused!(
        &b,
        |rec| fill.record(rec, bytes.slice(1..)?, [7; 3]),
        Error::Misaligned { offset: 3, .. }
    );
    assert!(matches!(Gather::<[u32; 65]>::new(&kernels), Err(Error::Limit { limit: 256, .. })));
}

#[test]
fn outputs_that_share_a_buffer_are_named_as_the_caller_knows_them() {
    let (sort, ascending) = (Sort::<u32, u32>::new(&kernels()).unwrap(), SortOptions::ascending());
    // One tile, and many.
    for half in [101, 9001] {
        let both = words(2 * half);
        let (keys, values) = (both.slice(..half).unwrap(), both.slice(half..).unwrap());
        for (options, name) in [
            (ascending.values(values, values), "sorted_values"),
            (ascending.indices(values), "indices"),
        ] {
            assert_refused!(
                &both,
                |rec| sort.record(rec, keys, keys, options),
                Error::Aliased { first, second, .. }
                    if [[&first, &second], [&second, &first]].iter().any(|pair| *pair == ["sorted_keys", name])
            );
        }
    }

    // What the error advises works.
    let both = gpu().upload(&(0..228).rev().collect::<Vec<u32>>()).unwrap();
    let (keys, values) = (both.slice(..100).unwrap(), both.slice(128..).unwrap());
    gpu().run(|rec| sort.record(rec, keys, keys, ascending.values(values, values))).unwrap();
    assert_eq!((read(keys), read(values)), ((128..228).collect(), (0..100).collect()));
}

/// Its first dispatches are fine, and only the last cannot bind the output.
#[test]
fn a_call_that_fails_late_records_nothing() {
    let runs = RunLength::<u32>::new(&small_rigs()[0]).unwrap();
    let (keys, both, count) = (words(4000), words(8000), words(1));
    let call = |rec: &mut Recorder<'_>| {
        runs.record(rec, &keys, both.slice(..4001)?, both.slice(4001..)?, &count).map(drop)
    };
    assert_refused!(&count, call, Error::Aliased { reason, .. } if reason.contains("binding alignment"));
}
