//! Several columns that are read, written and moved together.

use std::fmt::Debug;

use bytemuck::Pod;
use fastrand::Rng;
use lanework_primitives::*;

use crate::small_bindings::{self, small_gpu};
use crate::support::*;

// More columns than default limits have bindings, of every kind.
table!(Wide {
    word: u32,
    byte: i8,
    flag: bool,
    long: i64,
    triple: [u32; 3],
    short: u16,
    affine: Affine,
    other: bool,
    last: u8
});

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row(u32, i8, bool, i64, [u32; 3], u16, Affine, bool, u8);

const ZEROS: Row = Row(0, 0, false, 0, [0; 3], 0, Affine { scale: 0, shift: 0 }, false, 0);

/// A word that depends on every column.
const MIXED: &str = "item.word + 3u * u32(item.byte) + 5u * u32(item.flag) + (item.long.x ^ item.long.y) + item.triple.z
    + 7u * item.short + item.affine.shift + 11u * u32(item.other) + 13u * item.last";

fn mixed(Row(word, byte, flag, long, triple, short, affine, other, last): Row) -> u32 {
    let small = 3 * i32::from(byte)
        + 5 * i32::from(flag)
        + 7 * i32::from(short)
        + 11 * i32::from(other)
        + 13 * i32::from(last);
    reference::sum(&[
        word,
        small as u32,
        long as u32 ^ (long >> 32) as u32,
        triple[2],
        affine.shift,
    ])
}

fn random_rows(rng: &mut Rng, len: usize) -> Vec<Row> {
    let mut row = || {
        Row(
            random(rng),
            random(rng),
            rng.bool(),
            random(rng),
            random(rng),
            random(rng),
            random(rng),
            rng.bool(),
            random(rng),
        )
    };
    (0..len).map(|_| row()).collect()
}

/// A column that starts a few elements into its buffer, with junk on either side.
struct Stored<T>(Buffer<T>, Vec<T>, usize);

impl<T: Pod + Debug> Stored<T> {
    fn new(gpu: &Gpu, rng: &mut Rng, items: Vec<T>) -> Self {
        let start = rng.usize(..7);
        let whole = [random_vec(rng, start), items, random_vec(rng, 3)].concat();
        Self(gpu.upload(&whole).unwrap(), whole, start)
    }

    fn slice(&self) -> Slice<'_, T> {
        self.0.slice(self.2..self.1.len() - 3).unwrap()
    }

    /// Asserts that only `change` has happened to it.
    #[track_caller]
    fn assert_after(&self, gpu: &Gpu, change: impl FnOnce(&mut [T])) {
        let mut expected = self.1.clone();
        change(&mut expected[self.2..]);
        assert_same(
            &gpu.read(&self.0).unwrap().wait().unwrap(),
            &expected,
            std::any::type_name::<T>(),
        );
    }
}

macro_rules! on_gpu {
    ($($at:tt: $name:ident: $ty:ty),+; $($bit_at:tt: $bits:ident),+) => {
        struct OnGpu<'a> {
            gpu: &'a Gpu,
            $($name: Stored<$ty>,)+
            $($bits: (Stored<u8>, usize),)+
        }

        impl<'a> OnGpu<'a> {
            fn new(gpu: &'a Gpu, rng: &mut Rng, rows: &[Row]) -> Self {
                $(let $name = Stored::new(gpu, rng, rows.iter().map(|row| row.$at).collect());)+
                $(let $bits = {
                    let first_bit = rng.usize(..40);
                    let bytes = bitmap_bytes(rng, &Vec::from_iter(rows.iter().map(|row| row.$bit_at)), first_bit);
                    (Stored::new(gpu, rng, bytes), first_bit)
                };)+
                Self { gpu, $($name,)+ $($bits,)+ }
            }

            /// Asserts that it begins with `rows`, and that nothing else has changed.
            #[track_caller]
            fn assert_holds(&self, rows: &[Row]) {
                $(self.$name.assert_after(self.gpu, |all| all.iter_mut().zip(rows).for_each(|(own, row)| *own = row.$at));)+
                $(let bits = Vec::from_iter(rows.iter().map(|row| row.$bit_at));
                self.$bits.0.assert_after(self.gpu, |all| set_bits(all, &bits, self.$bits.1));)+
            }
        }
    };
}

on_gpu!(0: word: u32, 1: byte: i8, 3: long: i64, 4: triple: [u32; 3], 5: short: u16, 6: affine: Affine, 8: last: u8; 2: flag, 7: other);

impl OnGpu<'_> {
    fn junk<'a>(gpu: &'a Gpu, rng: &mut Rng, len: usize) -> OnGpu<'a> {
        let rows = random_rows(rng, len);
        OnGpu::new(gpu, rng, &rows)
    }

    fn columns(&self) -> Columns<'_, Wide> {
        let Self { word, byte, long, triple, short, affine, last, flag, other, .. } = self;
        let [flag, other] =
            [flag, other].map(|(bytes, first_bit)| Bitmap::new(bytes.slice(), *first_bit));
        Wide::of(
            word.slice(),
            byte.slice(),
            flag,
            long.slice(),
            triple.slice(),
            short.slice(),
            affine.slice(),
            other,
            last.slice(),
        )
        .unwrap()
    }
}

/// Each path with default limits and small bindings, and one with all that the adapter has.
fn rigs() -> Vec<KernelCache> {
    [small_bindings::rigs(), vec![kernels()]].concat()
}

fn download<'a, T: Pod>(gpu: &Gpu, slice: impl Into<Slice<'a, T>>) -> Vec<T> {
    gpu.read(slice).unwrap().wait().unwrap()
}

#[test]
fn every_fold_reads_more_columns_than_there_are_bindings() {
    const CAPACITY: usize = 1500;
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        let fold = || Map::<Wide, u32>::wgsl(MIXED).then(Operator::sum()).only(Keep::valid());
        let (reduce, scan) =
            (Reduce::new(&kernels, fold()).unwrap(), Scan::new(&kernels, fold()).unwrap());
        let (by_key, scan_by_key) = (
            ReduceByKey::new(&kernels, fold()).unwrap(),
            ScanByKey::new(&kernels, fold()).unwrap(),
        );
        let (by_segment, scan_segments) = (
            SegmentedReduce::new(&kernels, fold()).unwrap(),
            SegmentedScan::new(&kernels, fold()).unwrap(),
        );
        let into_bins = ReduceIntoBins::new(&kernels, fold()).unwrap();
        for (capacity, len) in [(CAPACITY, CAPACITY), (CAPACITY, 700), (100, 100), (100, 0)] {
            let (rows, keys) = (
                random_rows(rng, capacity),
                Vec::from_iter((0..capacity as u32).map(|at| at / 50)),
            );
            let (table, offsets) =
                (OnGpu::new(gpu, rng, &rows), reference::run_offsets(&keys[..len]));
            let [count, keys_in, offsets_in] =
                [&[len as u32][..], &keys, &offsets].map(|words| gpu.upload(words).unwrap());
            let runs = offsets.len() - 1;
            let [total, sums, unique, found] =
                [1, capacity, runs, 1].map(|len| gpu.zeroed::<u32>(len).unwrap());
            let (totals, scans) = (
                [runs, runs, runs + 1].map(|len| gpu.zeroed(len).unwrap()),
                [(); 2].map(|()| gpu.zeroed(capacity).unwrap()),
            );
            let columns = table.columns().counted(&count).unwrap();
            let input = || {
                Input::rows(&columns).validity(Bitmap::new(table.other.0.slice(), table.other.1))
            };
            gpu.run(|rec| {
                reduce.record(rec, input(), &total)?;
                scan.record(rec, input(), &sums, Prefix::Inclusive)?;
                by_key.record(rec, &keys_in, input(), &unique, &totals[0], &found)?;
                by_segment.record(rec, input(), Segments::offsets(&offsets_in), &totals[1])?;
                into_bins.record(rec, &keys_in, input(), &totals[2], Bins::starting_at(0))?;
                scan_by_key.record(rec, &keys_in, input(), &scans[0], Prefix::Inclusive)?;
                scan_segments
                    .record(
                        rec,
                        input(),
                        Segments::offsets(&offsets_in),
                        &scans[1],
                        Prefix::Inclusive,
                    )
                    .map(drop)
            })
            .unwrap();
            let (words, context) = (
                Vec::from_iter(rows[..len].iter().map(|&row| mixed(row) * u32::from(row.7))),
                (seed, len),
            );
            assert_same(&download(gpu, &total), &[reference::sum(&words)], context);
            assert_same(
                &download(gpu, &sums)[..len],
                &Vec::from_iter(reference::inclusive_sums(&words)),
                context,
            );
            let expected = reference::segment_totals(&words, &offsets, 0, u32::wrapping_add);
            totals
                .iter()
                .for_each(|found| assert_same(&download(gpu, found)[..runs], &expected, context));
            let expected = reference::segment_scans((&words, &offsets), 0, u32::wrapping_add, true);
            scans
                .iter()
                .for_each(|found| assert_same(&download(gpu, found)[..len], &expected, context));
        }
    }
}

#[test]
fn every_other_map_reads_them_too() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        let map = |tail: &str| Map::<Wide, u32>::wgsl(format!("({MIXED}) {tail}"));
        let mut rows = random_rows(rng, 120);
        rows.sort_by_key(|&row| mixed(row) % 5);
        let (table, words) =
            (OnGpu::new(gpu, rng, &rows), Vec::from_iter(rows.iter().map(|&row| mixed(row))));
        let [counts, offsets, sums, order, scanned] =
            [5, 6, 3, 120, 120].map(|len| gpu.zeroed::<u32>(len).unwrap());
        let (columns, edges) = (&table.columns(), gpu.upload(&[0, 1, 2, 3, 4, 5]).unwrap());
        let histogram = Histogram::mapped(&kernels, map("% 5u")).unwrap();
        let cells = SegmentOffsets::mapped(&kernels, map("% 5u")).unwrap();
        let down = ColumnReduce::new(&kernels, map("").then(Operator::sum())).unwrap();
        let scan_down = ColumnScan::new(&kernels, map("").then(Operator::sum())).unwrap();
        let sort = SortBy::indices(&kernels, [By::map(map(""))]).unwrap();
        gpu.run(|rec| {
            histogram.record_between(rec, columns, &counts, Edges::listed(&edges))?;
            cells.record(rec, columns, &offsets)?;
            down.record(rec, columns, Matrix::of_width(3), &sums)?;
            scan_down.record(rec, columns, Matrix::of_width(3), &scanned, Prefix::Inclusive)?;
            sort.record(rec, columns, &order).map(drop)
        })
        .unwrap();
        let cells = || words.iter().map(|word| *word as usize % 5);
        assert_eq!(download(gpu, &counts), reference::histogram(5, cells()));
        assert_eq!(download(gpu, &offsets), reference::cell_offsets(5, cells()));
        let expected = [0, 1, 2].map(|at| reference::sum(&reference::column(&words, (3, 3), at)));
        assert_eq!(
            (&download(gpu, &sums)[..], &download(gpu, &scanned)[117..]),
            (&expected[..], &expected[..])
        );
        assert_eq!(download(gpu, &order), reference::stable_order(&words, u32::cmp));
    }
}

#[test]
fn a_map_writes_more_columns_than_there_are_bindings() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        let copy = Transform::<Wide>::new(&kernels, Map::wgsl("item")).unwrap();
        let filter =
            Compact::<Wide>::mapped(&kernels, Keep::wgsl("item.flag"), Map::wgsl("item")).unwrap();
        let repeat =
            Expand::<Wide, Wide>::new(&kernels, Map::wgsl("item.last % 16u"), "item").unwrap();
        for (len, room) in [(0, 4), (130, 2000), (1400, 500)] {
            let rows = random_rows(rng, len);
            let (table, few) = (OnGpu::new(gpu, rng, &rows), len.min(130));
            let [copies, kept, repeats] = [len, room, room].map(|len| OnGpu::junk(gpu, rng, len));
            // Each count is its own input's length.
            let [count, total] = [len, few].map(|len| gpu.upload(&[len as u32]).unwrap());
            gpu.run(|rec| {
                copy.record_columns(rec, &table.columns(), &copies.columns())?;
                filter.record_columns(
                    rec,
                    &table.columns().counted(&count)?,
                    &kept.columns(),
                    &count,
                )?;
                repeat
                    .record_columns(
                        rec,
                        &table.columns().slice(..few)?.counted(&total)?,
                        &repeats.columns(),
                        &total,
                    )
                    .map(drop)
            })
            .unwrap();
            copies.assert_holds(&rows);
            let flagged = Vec::from_iter(rows.iter().copied().filter(|row| row.2));
            let repeated = Vec::from_iter(
                rows[..few].iter().flat_map(|&row| vec![row; usize::from(row.8 % 16)]),
            );
            for (found, count, expected) in [(kept, count, flagged), (repeats, total, repeated)] {
                assert_eq!(download(gpu, &count), [expected.len() as u32]);
                found.assert_holds(&expected[..expected.len().min(room)]);
            }
        }
    }
}

#[test]
fn every_column_moves_in_one_call() {
    for (seed, kernels) in (0..).zip(rigs()) {
        let (gpu, rng) = (kernels.gpu(), &mut Rng::with_seed(seed));
        let (gather, scatter) =
            (GatherColumns::new(&kernels).unwrap(), ScatterColumns::new(&kernels).unwrap());
        let by_predicate = CompactColumns::new(&kernels, Keep::wgsl("item.flag")).unwrap();
        let by_validity = CompactColumns::new(&kernels, Keep::valid()).unwrap();
        for (len, skipped) in [(0, 0), (77, 0), (2500, 11)] {
            let all = random_rows(rng, skipped + len);
            let (table, rows, mut order) =
                (OnGpu::new(gpu, rng, &all), &all[skipped..], Vec::from_iter(0..len as u32));
            rng.shuffle(&mut order);
            let picks = Vec::from_iter((0..len).map(|_| rng.u32(..len as u32 + 20)));
            let [order_in, picks_in, count] =
                [&order[..], &picks, &[len as u32]].map(|words| gpu.upload(words).unwrap());
            let [picked, scattered, kept, valid] =
                [len, len, len / 3, len].map(|len| OnGpu::junk(gpu, rng, len));
            let columns = table.columns().slice(skipped..).unwrap();
            let nullable = Input::rows(&columns)
                .validity(Bitmap::new(table.flag.0.slice(), table.flag.1 + skipped));
            gpu.run(|rec| {
                gather.record(rec, &columns, &picks_in, &picked.columns())?;
                scatter.record(rec, &columns, &order_in, &scattered.columns())?;
                by_predicate.record(rec, &columns.counted(&count)?, &kept.columns(), &count)?;
                by_validity.record(rec, nullable, &valid.columns(), &count).map(drop)
            })
            .unwrap();
            picked.assert_holds(&Vec::from_iter(
                picks.iter().map(|&at| *rows.get(at as usize).unwrap_or(&ZEROS)),
            ));
            scattered
                .assert_holds(&reference::gather(rows, &reference::stable_order(&order, u32::cmp)));
            let flagged = Vec::from_iter(rows.iter().copied().filter(|row| row.2));
            kept.assert_holds(&flagged[..flagged.len().min(len / 3)]);
            valid.assert_holds(&flagged);
        }
    }
}

#[test]
fn columns_that_do_not_go_together_are_refused() {
    table!(Pair { left: u32, right: u32, is_set: bool });
    let (gpu, kernels) = (small_gpu(), &small_bindings::rigs()[0]);
    let ([a, b, c], bytes) =
        ([9; 3].map(|len| gpu.zeroed::<u32>(len).unwrap()), gpu.zeroed::<u8>(2).unwrap());
    let (bits, other_bytes) = (Bitmap::new(&bytes, 0), gpu.zeroed::<u8>(2).unwrap());
    let short =
        |argument: &str| Err(Error::Length { argument: argument.into(), len: 8, needed: 9 });
    assert_eq!(Pair::of(&a, b.slice(1..).unwrap(), bits).map(drop), short("right"));
    assert_eq!(Pair::of(&a, &b, Bitmap::new(&bytes, 8)).map(drop), short("is_set"));
    let [first, second] =
        [(&a, 0), (&b, 1)].map(|(column, at)| column.counted(c.slice(at..=at).unwrap()).unwrap());
    assert!(Pair::of(first, second, bits).unwrap_err().to_string().contains("GPU length"));

    let (copy, pair) = (
        Transform::<Pair>::new(kernels, Map::wgsl("item")).unwrap(),
        Pair::of(&a, &b, bits).unwrap(),
    );
    let onto = Pair::of(&c, &a, Bitmap::new(&other_bytes, 0)).unwrap();
    let aliased = gpu.run(|rec| copy.record_columns(rec, &pair, &onto)).unwrap_err();
    assert!(
        matches!(aliased, Error::Aliased { first, second, .. } if first == "left" && second == "right")
    );
    let long = gpu.zeroed::<u32>(80).unwrap();
    for (start, is_allowed) in [(9, false), (64, true)] {
        let halves = Pair::of(
            long.slice(..9).unwrap(),
            long.slice(start..start + 9).unwrap(),
            Bitmap::new(&other_bytes, 0),
        );
        assert_eq!(gpu.run(|rec| copy.record_columns(rec, &pair, &halves?)).is_ok(), is_allowed);
    }
    let no_columns = gpu.run(|rec| copy.record(rec, &pair, onto.each().0)).unwrap_err();
    assert!(no_columns.to_string().contains("record_columns"));
    assert!(
        Compact::<Pair>::new(kernels, Keep::valid())
            .unwrap_err()
            .to_string()
            .contains("CompactColumns")
    );
    assert!(Partition::<Pair>::new(kernels, Keep::valid()).is_err());
    assert!(SortBy::new(kernels, [By::map(Map::<Pair, u32>::wgsl("item.left"))]).is_err());
    assert!(MergeSort::<Pair>::new(kernels, "a.left < b.left").is_err());
}

#[test]
fn a_count_may_lie_within_a_column_of_the_input() {
    table!(Sale { cents: u32 });
    let filter = CompactColumns::<Sale>::new(&kernels(), Keep::wgsl("item.cents > 50u")).unwrap();
    let (cents, kept) = (gpu().upload(&[250, 40, 999]).unwrap(), gpu().zeroed(3).unwrap());
    let (all, some) = (Sale::of(&cents).unwrap(), Sale::of(&kept).unwrap());
    gpu().run(|rec| filter.record(rec, &all, &some, cents.slice(..1)?)).unwrap();
    assert_eq!((read(&cents)[0], read(&kept)), (2, vec![250, 999, 0]));
}
