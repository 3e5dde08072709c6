//! Every variant, for the validator and the browser tests to compile.

use super::*;
use crate::operation::{Fold, Operation, Origin};
use crate::types::{Leaf, Scalar, Type};
use crate::{CodePath, DeviceClass, Fragment};

/// One variant to check.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What it is, for reports.
    pub name: String,
    /// The fragments.
    pub program: Program,
    /// The tuning that it was made for, and must keep within.
    pub tuning: Tuning,
}

const SCALARS: [Scalar; 7] =
    [Scalar::U32, Scalar::I32, Scalar::F32, Scalar::U64, Scalar::I64, Scalar::F64, Scalar::F16];

/// Every primitive in every mode, for each row of the tuning table and elements of each size class;
/// and every built-in operator on every type that it takes.
pub fn census() -> Vec<Sample> {
    let row = |class: DeviceClass, path: CodePath, workgroup_bytes| {
        (format!("{class:?}, {path:?}"), Tuning::for_device(class, path, workgroup_bytes))
    };
    let portable = row(DeviceClass::Gpu, CodePath::Portable, 16 << 10);
    let rows = [
        ("Fxc, Portable".to_owned(), portable.1.for_fxc()),
        portable,
        row(DeviceClass::Gpu, CodePath::Tuned, 16 << 10),
        row(DeviceClass::Nvidia, CodePath::Tuned, 48 << 10),
        row(DeviceClass::Cpu, CodePath::Portable, 16 << 10),
        row(DeviceClass::Cpu, CodePath::Tuned, 32 << 10),
    ];
    let mut samples = Vec::new();
    for (row, tuning) in rows {
        let mut add = |name: String, program: Program| {
            samples.push(Sample {
                name: format!("{name} [{row}]"),
                program,
                tuning: tuning.clone(),
            });
        };
        add_primitives(&tuning, &mut add);
        // Operators link the same way under every tuning.
        if row == "Cpu, Tuned" {
            for operator in built_in_operators() {
                let name =
                    format!("scan, {:?} of {:?}", operator.operation, operator.operand.number);
                add(name, scan(&tuning, &Fold::of(operator), Source::Separate).program);
            }
        }
    }
    samples
}

fn add_primitives(tuning: &Tuning, add: &mut impl FnMut(String, Program)) {
    add("resolve_length".into(), resolve_length());
    add("iota".into(), iota(tuning).program);
    add("mark_segments".into(), mark_segments(tuning).program);
    add("bin_edges".into(), bin_edges(tuning).program);
    add("half_copier".into(), half_copier(tuning).program);
    for scalar in [Scalar::F32, Scalar::I64] {
        let argmax = Operator::on_numbers(Operation::ArgMax(Origin::Segment), scalar, 1);
        let name = format!("segmented_reduce, argmax of {scalar:?} within segments");
        add(name, segmented_reduce(tuning, &Fold::of(argmax)).program);
    }
    add("kernel with collectives".into(), users_kernel(tuning));

    let word = Type::number(Scalar::U32, 1);
    let sum = |scalar, components| Operator::on_numbers(Operation::Sum, scalar, components);
    let operators =
        [sum(Scalar::U32, 1), sum(Scalar::F16, 1), sum(Scalar::F32, 4), largest_operator()];
    for fold in operators.map(Fold::of) {
        let (item, mut add) = (&fold.item, |name: &str, variant: Variant| {
            add(format!("{name}, {}", fold.item.name), variant.program);
        });
        add("reduce", reduce(tuning, &fold));
        add("reduce_by_key", reduce_by_key(tuning, &word, &fold));
        add("segmented_reduce", segmented_reduce(tuning, &fold));
        add("run_length", run_length(tuning, item));
        for source in [Source::Separate, Source::InPlace] {
            add(&format!("scan, {source:?}"), scan(tuning, &fold, source));
            add(&format!("scan_by_key, {source:?}"), scan_by_key(tuning, &word, &fold, source));
            add(&format!("segmented_scan, {source:?}"), segmented_scan(tuning, &fold, source));
        }
        let keep = "fn keep(item: Item, index: u32) -> bool { return index % 2u == 0u; }";
        add(
            "compact by predicate",
            compact(tuning, item, &Selection::Predicate(keep.into()), false),
        );
        add("compact by flags", compact(tuning, item, &Selection::Flags, false));
        add("compact by mask to indices", compact(tuning, item, &Selection::Mask, true));
        add("compact distinct", compact(tuning, item, &Selection::Distinct, false));
    }
    for size in [2, 4, 12, LARGEST_ELEMENT] {
        for route in [Route::Copy, Route::Fill, Route::Gather, Route::Scatter] {
            add(format!("{route:?}, {size} bytes"), mover(tuning, size, route).program);
        }
    }
    for key in [Scalar::U32, Scalar::I32, Scalar::F32] {
        let binning = Binning { item: Type::number(key, 1), map: None, key };
        for bins in local_bins(tuning) {
            add(
                format!("histogram, {key:?}, {bins} bins"),
                histogram(tuning, &binning, bins).program,
            );
        }
    }
    for (key, value_size) in SCALARS.into_iter().zip([0, 16, 4, 4, 3, 0]) {
        let name = format!("sort, {key:?} with {value_size} bytes");
        if let Some(long) = long_sort(tuning, key, value_size) {
            add(format!("long {name}"), long.program);
        }
        add(name, sort(tuning, key, value_size).program);
    }
}

/// A user's kernel that calls the collectives, and every function on 64-bit integers.
fn users_kernel(tuning: &Tuning) -> Program {
    let names = wgsl!("scalars/wide_names");
    let call = |line: &str| {
        let (name, parameters) = line.strip_prefix("fn ")?.split_once(')')?.0.split_once('(')?;
        let argument = |parameter: &str| match parameter.rsplit(' ').next() {
            Some("vec2<u32>") => "data[i]".to_owned(),
            ty => format!("{}(data[1].x)", ty.unwrap_or_default()),
        };
        let arguments: Vec<_> = parameters.split(", ").map(argument).collect();
        Some(format!("data[i] ^= vec2<u32>(vec2({name}({})));\n", arguments.join(", ")))
    };
    let calls: String = names.text().lines().filter_map(call).collect();
    let kernel = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<vec2<u32>>;
         @compute @workgroup_size(THREADS)
         fn main(thread: Thread, at: Invocation) {{
             let i = thread_index(at);
             data[i].x = u32(workgroup_reduce(thread, f32(thread_rank(thread))));
             {calls}
         }}"
    );
    collectives(tuning, &Operator::on_numbers(Operation::Max, Scalar::F32, 1), 64).with(kernel)
}

fn built_in_operators() -> Vec<Operator> {
    use Operation::*;
    let mut operators = Vec::new();
    for scalar in SCALARS {
        let bitwise = [And, Or, Xor].into_iter().filter(|_| !scalar.is_float());
        let widths: &[u32] = if scalar.size() == 4 { &[1, 2, 4] } else { &[1] };
        let monotonic = [MarkedSum, Rising].into_iter().filter(|_| scalar.is_float());
        for operation in [Sum, Product, Min, Max].into_iter().chain(bitwise).chain(monotonic) {
            let of_width = |&width| Operator::on_numbers(operation.clone(), scalar, width);
            operators.extend(widths.iter().map(of_width));
        }
        let indexed = [ArgMin(Origin::Input), ArgMax(Origin::Input)];
        operators.extend(indexed.map(|operation| Operator::on_numbers(operation, scalar, 1)));
    }
    operators
}

/// A user's operator that does not commute, on the largest struct allowed.
fn largest_operator() -> Operator {
    let rows = LARGEST_ELEMENT / 16;
    let definition = format!("struct Largest {{ rows: array<vec4<f32>, {rows}> }}");
    let leaf = |at: u32| Leaf {
        path: format!(".rows[{}][{}]", at / 4, at % 4),
        scalar: Scalar::F32,
        offset: at * 4,
    };
    let value = Type {
        name: "Largest".into(),
        definition: Some(definition.into()),
        size: LARGEST_ELEMENT,
        align: 16,
        leaves: (0..rows * 4).map(leaf).collect(),
        number: None,
        wide: Vec::new(),
    };
    let source = Fragment::from(
        "fn identity() -> Largest { return Largest(); }
         fn combine(a: Largest, b: Largest) -> Largest {
             if b.rows[0].x == 0.0 { return a; }
             return b;
         }",
    );
    Operator {
        operation: Operation::Custom { source, commutes: false },
        operand: value.clone(),
        value,
    }
}
