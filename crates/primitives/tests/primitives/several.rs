//! Several operators in one pass.

use fastrand::Rng;
use lanework_primitives::*;

use crate::small_bindings;
use crate::support::*;

type Summary = Totals<i32, i64, Affine, Totals<u32, Indexed<i32>>>;

/// The least, the sum, one that does not commute, the count of the odd ones, and where the greatest is.
fn summary() -> Fold<i32, Summary> {
    let affine = Map::wgsl("Affine(bitcast<u32>(item) | 1u, index)").then(Affine::operator());
    let nested = (Fold::count().only(Keep::wgsl("item % 2 != 0")), Operator::argmax());
    (Operator::min(), Map::<i32, i64>::widen().then(Operator::sum()), affine, nested).into()
}

fn summarised(items: &[i32], range: std::ops::Range<usize>) -> Summary {
    let own = || range.clone().map(|at| (items[at], at as u32));
    let best = own().max_by_key(|&(item, at)| (item, !at)).unwrap_or((i32::MIN, u32::MAX));
    Totals::from((
        own().map(|(item, _)| item).min().unwrap_or(i32::MAX),
        own().map(|(item, _)| i64::from(item)).sum::<i64>(),
        own()
            .map(|(item, shift)| Affine { scale: item as u32 | 1, shift })
            .fold(Affine::IDENTITY, Affine::then),
        Totals::from((
            own().filter(|(item, _)| item % 2 != 0).count() as u32,
            Indexed::new(best.0, best.1),
        )),
    ))
}

#[test]
fn each_gives_what_it_would_alone() {
    for (seed, kernels) in (0..).zip(small_rigs()) {
        let (reduce, by_row) = (
            Reduce::new(&kernels, summary()).unwrap(),
            SegmentedReduce::new(&kernels, summary()).unwrap(),
        );
        let rng = &mut Rng::with_seed(seed);
        for (rows, width) in [(0, 1), (1, 1), (40, 3), (7, 333), (2, 5000)] {
            let items = random_vec::<i32>(rng, rows * width);
            let (input, [total, totals]) = (
                Placed::exact(rng, &items, items.len()),
                [1, rows].map(|len| Placed::output(rng, len)),
            );
            gpu().run(|rec| reduce.record(rec, input.slice(), total.slice())).unwrap();
            gpu()
                .run(|rec| {
                    by_row.record(rec, input.slice(), Segments::rows(width as u32), totals.slice())
                })
                .unwrap();
            total.assert_holds(&[summarised(&items, 0..items.len())], (seed, width));
            let each = Vec::from_iter(
                (0..rows).map(|row| summarised(&items, row * width..(row + 1) * width)),
            );
            totals.assert_holds(&each, (seed, width));
        }
    }
}

#[test]
fn a_scan_goes_on_from_their_totals() {
    for kernels in all_rigs() {
        let scan = Scan::new(&kernels, (Operator::<f32>::max(), Fold::count())).unwrap();
        let (items, found) = (gpu().upload(&[1.0, 5.0, 2.0]).unwrap(), gpu().zeroed(3).unwrap());
        let options = ScanOptions::inclusive().initial(Totals::from((3.0, 10)));
        gpu().run(|rec| scan.record(rec, &items, &found, options)).unwrap();
        assert_eq!(
            Vec::from_iter(read(&found).into_iter().map(Totals::<f32, u32>::get)),
            [(3.0, 11), (5.0, 12), (5.0, 13)]
        );
    }
}

#[test]
fn each_takes_what_it_declares_and_a_map_sees_their_results() {
    let kernels = kernels();
    let scaled = "struct Params { by: u32 } fn map(item: u32, index: u32) -> u32 { return item * params().by; }";
    let weighted = "struct Params { by: u32 } @group(1) @binding(0) var<storage> weights: array<u32>;
        fn map(item: u32, index: u32) -> vec2u { return vec2(item * weights[index], params().by); }";
    let both = (
        Map::<u32, u32>::wgsl(scaled).then(Operator::max()),
        Map::<u32, u64>::wgsl(weighted).then(Operator::sum()),
    );
    let reduce = Reduce::new(&kernels, both).unwrap();
    let high = Transform::<Totals<u32, u64>, u32>::new(&kernels, Map::wgsl("item._0 + item._1.y"))
        .unwrap();
    let (items, weights) = (gpu().upload(&[1, 2]).unwrap(), gpu().upload(&[10u32, 100]).unwrap());
    let (found, mixed) = (gpu().zeroed(1).unwrap(), gpu().zeroed(1).unwrap());
    let input = Input::new(&items).params(&3u32).column("weights", &weights);
    gpu().run(|rec| reduce.record(rec, input.clone(), &found)).unwrap();
    gpu().run(|rec| high.record(rec, &found, &mixed)).unwrap();
    assert_eq!((read(&found)[0].get(), read(&mixed)[0]), ((6, (6 << 32) + 210), 12));
    let twice = gpu().run(|rec| reduce.record(rec, input.clone().params(&4u32), &found));
    assert!(twice.unwrap_err().to_string().contains("given twice"));
    let stray = gpu().run(|rec| reduce.record(rec, input.bind("other", &weights), &found));
    assert!(matches!(stray, Err(Error::Binding { variable, .. }) if variable == "other"));
    // The check on 64-bit arithmetic finds a member where WGSL lays it out.
    let by_halves =
        Transform::<Totals<u32, u64>, u64>::new(&kernels, Map::wgsl("item._1 * item._1"));
    assert!(by_halves.unwrap_err().to_string().contains("u64_mul"));
}

#[test]
fn results_of_under_a_word_and_two_kinds_of_flags_are_refused() {
    let narrow = Reduce::new(&kernels(), (Operator::<u8>::min(), Operator::max()));
    assert!(narrow.unwrap_err().to_string().contains("Map::widen()"));
    let counts = [Keep::valid(), Keep::masked()].map(|keep| Fold::<u32>::count().only(keep));
    let mixed = Reduce::new(&kernels(), <(_, _)>::from(counts));
    assert!(mixed.unwrap_err().to_string().contains("one kind of flags"));
}

#[test]
fn each_index_has_its_own_origin_down_a_column() {
    let reduce = ColumnReduce::new(
        &kernels(),
        (Operator::<u32, _>::argmax().within_segment(), Operator::argmin()),
    )
    .unwrap();
    let (matrix, found) = (gpu().upload(&[5, 2, 1, 6]).unwrap(), gpu().zeroed(2).unwrap());
    gpu().run(|rec| reduce.record(rec, &matrix, Matrix::of_width(2), &found)).unwrap();
    let expected = [((5, 0), (1, 2)), ((6, 1), (2, 1))];
    assert_eq!(
        read(&found),
        expected.map(|(most, least)| Totals::from((
            Indexed::new(most.0, most.1),
            Indexed::new(least.0, least.1)
        )))
    );
}

#[test]
fn totals_that_wgsl_pads_still_fit_workgroup_memory() {
    let last = "fn identity() -> Value { return Value(); }
        fn combine(a: Value, b: Value) -> Value { if b._0 == 0u { return a; } return b; }";
    let kernels = retuned(&small_bindings::rigs()[0], |tuning| {
        _ = tuning.set(&lanework_recipes::THREADS, 256)
    });
    ReduceIntoBins::<u32, _>::new(&kernels, Operator::<Totals<u32, [f32; 4], u32>>::wgsl(last))
        .unwrap();
}
