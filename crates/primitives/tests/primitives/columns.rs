use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

/// Widths and rows: with one band, a few, and more than a workgroup has threads; and wide enough for panels.
const SHAPES: [(usize, usize); 11] = [
    (1, 0),
    (3, 1),
    (1, 900),
    (2, 401),
    (5, 97),
    (33, 25),
    (130, 7),
    (300, 3),
    (7, 64),
    (11, 61),
    (1030, 300),
];

#[test]
fn an_operator_that_does_not_commute_goes_down_each_column() {
    for (seed, kernels) in (0..).zip([small_rigs(), vec![kernels()]].concat()) {
        let reduce = ColumnReduce::new(&kernels, Affine::operator()).unwrap();
        let (scan, rng) =
            (ColumnScan::new(&kernels, Affine::operator()).unwrap(), &mut Rng::with_seed(seed));
        for (case, (width, rows)) in SHAPES.into_iter().chain(SHAPES).enumerate() {
            let rows = rows.min(most_items::<Affine>() / (width + 2));
            let pitch = width + case / SHAPES.len() * usize::from(rows < 500) * rng.usize(1..3);
            let capacity = (rows * pitch).saturating_sub(rng.usize(..2) * (pitch - width));
            let len = if rng.u8(..3) == 0 { rng.usize(..=capacity) } else { capacity };
            let items = Vec::from_iter((0..len).map(|_| Affine::random(rng)));
            let input = Placed::exact(rng, &items, capacity);
            let input = if len < capacity { input.counted(rng, len as u32) } else { input };
            let (totals, apart) = (Placed::output(rng, width + 1), Placed::output(rng, capacity));
            let (output, prefix) = (if rng.bool() { &input } else { &apart }, either_prefix(rng));
            let matrix = Matrix::of_width(width as u32).pitch(pitch as u32);
            gpu()
                .run(|rec| {
                    reduce.record(rec, input.slice(), matrix, totals.slice())?;
                    scan.record(rec, input.slice(), matrix, output.slice(), prefix)
                })
                .unwrap();

            let (mut expected, mut expected_totals) = (output.original().to_vec(), Vec::new());
            for column in 0..width {
                let own = reference::column(&items, (width, pitch), column);
                let all = prefixes(Affine::IDENTITY, own.iter().copied(), Affine::then);
                for (row, &result) in scanned(&all, prefix).iter().enumerate() {
                    expected[row * pitch + column] = result;
                }
                expected_totals.push(all[own.len()]);
            }
            totals.assert_holds(&expected_totals, (matrix, rows, len));
            output.assert_holds(&expected, (matrix, rows, len, prefix));
        }
    }
}

#[test]
fn a_map_has_its_place_in_the_input_and_argmax_may_give_the_row() {
    let kernels = &small_rigs()[0];
    let mut items = [-1.0f32; 3 * 200];
    (items[3 * 150], items[3 * 20 + 1], items[3 * 90 + 1], items[3 * 199 + 2]) =
        (4.0, 2.0, 2.0, f32::NAN);
    let (input, matrix, best) =
        (gpu().upload(&items).unwrap(), Matrix::of_width(3), gpu().zeroed(3).unwrap());
    for (operator, expected) in [
        (Operator::argmax(), [450, 61, 599]),
        (Operator::argmax().within_segment(), [150, 20, 199]),
    ] {
        let argmax = ColumnReduce::<f32, Indexed<f32>>::new(kernels, operator).unwrap();
        let best = gpu().run(|rec| argmax.record(rec, &input, matrix, &best)).unwrap();
        assert!(read(best).iter().map(|best| best.index()).eq(expected.map(Some)));
    }
    let last =
        ColumnReduce::new(kernels, Map::<f32, u32>::wgsl("index").then(Operator::max())).unwrap();
    let places = gpu().zeroed(2).unwrap();
    gpu().run(|rec| last.record(rec, &input, Matrix::of_width(2).pitch(3), &places)).unwrap();
    assert_eq!(read(&places), [597, 598]);
}

#[test]
fn a_matrix_that_does_not_fit_is_refused_with_its_numbers() {
    let reduce = ColumnReduce::<u32>::new(&small_rigs()[0], Operator::sum()).unwrap();
    let [input, output] = [10, 4].map(|len| gpu().zeroed(len).unwrap());
    for (matrix, message) in [
        (Matrix::of_width(0), "its width is 0"),
        (Matrix::of_width(3).pitch(2), "its pitch of 2 is less than its width of 3"),
        (Matrix::of_width(3).pitch(4), "10 items are not whole rows of 3, 4 apart"),
        (Matrix::of_width(5), "`output` has a length of 4, where 5 is needed"),
        (Matrix::of_width(1).pitch(u32::MAX), "the pitch of `matrix`"),
    ] {
        let refusal =
            gpu().rehearse(|rec| reduce.record(rec, &input, matrix, &output)).unwrap_err();
        assert!(refusal.to_string().contains(message), "{refusal}");
    }
}
