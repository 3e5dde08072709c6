//! Every variant of every shader, for the validator, the compilers' check and the browser to compile.

use lanework_recipes::engine::{Filter, Flagging, Fold, Operators, Reach, Source};
use lanework_recipes::histogram::Binning;
use lanework_recipes::sort::{KeyType, Sorting, sweep};
use lanework_recipes::{
    PRIMITIVES, SHADERS, Survey, by_key, into_bins, reduce, scan, segmented, transform,
};
use lanework_shaders::authoring::ScalarType::*;
use lanework_shaders::authoring::{
    DeviceClass, ElementType, LARGEST_ELEMENT, Operation, ScalarType, Tuning, Workgroup,
};
use lanework_shaders::library::element::{ItemSource, Leaf};
use lanework_shaders::library::operation::{Kind, Origin};
use lanework_shaders::library::{self, LIBRARY};
use lanework_shaders::{CodePath, Fragment, Program};

/// One variant to check.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What it is, and in brackets, its device.
    pub name: String,
    /// The WGSL.
    pub program: Program,
    /// The tuning that it was made for, and must keep within.
    pub tuning: Tuning,
}

/// Every WGSL file of the published crates.
pub fn library_files() -> impl Iterator<Item = &'static Fragment> {
    LIBRARY.files().iter().chain(SHADERS.files()).chain(lanework_fft_recipes::SHADERS.files())
}

/// Every module-scope name in those files: declared, imported or a hook.
pub fn library_names() -> impl Iterator<Item = &'static str> {
    library_files().flat_map(library::names_in)
}

/// A tuning for each kind of device, by name.
pub fn devices() -> [(&'static str, Tuning); 6] {
    let device = |class, path, kibibytes: u32| {
        let mut tuning = Tuning::new(class, path);
        tuning.workgroup_bytes = kibibytes << 10;
        tuning
    };
    let mut fxc = device(DeviceClass::Gpu, CodePath::Portable, 16);
    fxc.has_slow_compiler = true;
    [
        ("fxc", fxc),
        ("gpu-portable", device(DeviceClass::Gpu, CodePath::Portable, 16)),
        ("gpu", device(DeviceClass::Gpu, CodePath::Tuned, 16)),
        ("nvidia", device(DeviceClass::Nvidia, CodePath::Tuned, 48)),
        ("cpu-portable", device(DeviceClass::Cpu, CodePath::Portable, 16)),
        ("cpu", device(DeviceClass::Cpu, CodePath::Tuned, 32)),
    ]
}

/// Every primitive in every mode, for each device and elements of each size class; and every built-in
/// operator on every type that it takes.
pub fn census() -> Vec<Sample> {
    census_within(u32::MAX)
}

/// The same on a back end that gives no device more than this much workgroup memory.
pub fn census_within(workgroup_bytes: u32) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (device, mut tuning) in devices() {
        tuning.workgroup_bytes = tuning.workgroup_bytes.min(workgroup_bytes);
        let mut programs = programs_for(&tuning);
        // Operators link the same way under every tuning.
        if device == "cpu" {
            programs.extend(built_in_operations().into_iter().flat_map(|(name, operation)| {
                let variant = scan::variant(&tuning, &Fold::of(operation), Source::Separate);
                variant.programs(format!("scan, {name}"))
            }));
        }
        samples.extend(programs.into_iter().map(|(name, program)| Sample {
            name: format!("{name} [{device}]"),
            program,
            tuning: tuning.clone(),
        }));
    }
    samples
}

/// The variants that no browser and no other back end is given.
pub fn only_on_vulkan() -> Vec<Sample> {
    let mut tuning = Tuning::new(DeviceClass::Nvidia, CodePath::Tuned);
    tuning.has_u16 = true;
    let sorting = Sorting { key: KeyType::of(F16), value_size: 4, is_segmented: false };
    let program = sweep::variant(&tuning, sorting).expect("NVIDIA sweeps").variant.program;
    vec![Sample { name: "sort, sweep, as u16 [nvidia]".into(), program, tuning }]
}

/// Every primitive in every mode on one device, by name.
pub fn programs_for(tuning: &Tuning) -> Vec<(String, Program)> {
    let sum = |scalar, components| on_numbers(Kind::Sum, scalar, components);
    let operations = &[sum(U32, 1), sum(F16, 1), sum(F32, 4), largest_operation()];
    let mut survey = Survey { tuning, operations, programs: Vec::new() };
    PRIMITIVES.iter().for_each(|add| add(&mut survey));

    let mut programs = survey.programs;
    for scalar in [F32, I64] {
        let filter = if scalar == I64 { Filter::Flags(Flagging::Bytes) } else { Filter::All };
        let argmax =
            Fold { filter, ..Fold::of(on_numbers(Kind::ArgMax(Origin::Segment), scalar, 1)) };
        let name = format!("segmented_reduce, argmax of {} within segments", scalar.name());
        programs.push((name, segmented::reduce(tuning, &argmax).variant.program));
    }
    let marked = Fold::of(on_numbers(Kind::MarkedSum, F32, 1));
    programs.extend(scan::variant(tuning, &marked, Source::Separate).programs("monotonic scan"));
    let key = ElementType::of(I16);
    let bytes = Fold::of(on_numbers(Kind::Sum, U8, 1));
    programs.extend(scan::variant(tuning, &bytes, Source::InPlace).programs("scan, of bytes"));
    programs.push(("reduce, of bytes".into(), reduce::variant(tuning, &bytes).program));
    let vectors = Fold::of(on_numbers(Kind::Min, F32, 3));
    let by_shorts = by_key::reduce(tuning, &key, &vectors, Reach::Whole);
    programs.extend(by_shorts.programs("reduce_by_key, of 3-vectors by i16"));
    for (source, components) in [(ItemSource::Index, 1), (ItemSource::Texture, 4)] {
        let item = ElementType::number(U32, components).from_source(source);
        let map = Some("f32(vec4(item).x)".into());
        let moments = Fold::mapped(item, map, on_numbers(Kind::Moments, F32, 1));
        programs.push((
            format!("reduce, moments from {source:?}"),
            reduce::variant(tuning, &moments).program,
        ));
    }
    programs.extend(on_tables(tuning));
    programs.extend(lanework_fft_recipes::survey(
        tuning,
        ElementType::of(U32).from_source(ItemSource::Index),
    ));
    programs.extend(["resolve_length", "clear"].map(|entry| (entry.into(), library::preparers())));
    programs.push(("kernel with collectives".into(), users_kernel(tuning)));
    programs
}

/// Several operators, filters and maps on a table with more columns than there are bindings.
fn on_tables(tuning: &Tuning) -> Vec<(String, Program)> {
    let types =
        [Some(U8), None, Some(I64), Some(F32), Some(U16), None, Some(I64), Some(I8), Some(U32)];
    let members = |types: &[Option<ScalarType>]| {
        (0..).zip(types).map(|(at, ty)| (format!("_{at}"), ty.map(ElementType::of))).collect()
    };
    let row = ElementType::of_members("Row", members(&types)).from_source(ItemSource::Columns);
    let part = |(kind, scalar, map, filter): (_, _, &str, _)| Fold {
        filter,
        is_repeatable: false,
        ..Fold::mapped(row.clone(), Some(map.into()), on_numbers(kind, scalar, 1))
    };
    let parts = [
        (Kind::Sum, I64, "item._2", Filter::Predicate("item._1".into())),
        (Kind::Sum, F32, "item._3", Filter::Flags(Flagging::Validity)),
        (Kind::Max, U32, "item._8", Filter::All),
        (Kind::Xor, U32, "item._0", Filter::All),
    ];
    let totals =
        ElementType::of_members("Totals", members(&parts.clone().map(|part| Some(part.1))));
    let several = Fold::new(row.clone(), Operators::Several(parts.map(part).into(), totals));
    let binning =
        Binning { item: row.clone(), map: None, key: ElementType::of(U32), is_listed: false };
    let mut copy =
        transform::variant(tuning, [&row; 2], &"item".into(), Source::Separate).writing(&row);
    [
        ("reduce, several operators on a table", reduce::variant(tuning, &several)),
        (
            "reduce_into_bins, several operators on a table",
            into_bins::variant(tuning, &binning, &several).0,
        ),
        ("transform, of a table", copy.remove(0).0),
    ]
    .map(|(name, variant)| (name.to_owned(), variant.program))
    .into()
}

/// A built-in operator on a number or a vector.
pub fn on_numbers(kind: Kind, scalar: ScalarType, components: u32) -> Operation {
    Operation::of_kind(kind, ElementType::number(scalar, components))
}

/// A user's kernel that calls two collectives, and every function on 64-bit integers.
fn users_kernel(tuning: &Tuning) -> Program {
    let call = |line: &str| {
        let (name, parameters) =
            line.strip_prefix("public fn ")?.split_once(')')?.0.split_once('(')?;
        let argument = |parameter: &str| match parameter.rsplit(' ').next() {
            Some("Wide") => "data[i]".to_owned(),
            ty => format!("{}(data[i].x)", ty.unwrap_or_default()),
        };
        let arguments = parameters.split(", ").map(argument).collect::<Vec<_>>().join(", ");
        Some(format!("data[i] ^= vec2<u32>(vec2(lanework::lib::wide::{name}({arguments})));\n"))
    };
    let wide = LIBRARY.file("lib/wide").expect("the library has it");
    let calls: String = wide.text().lines().filter_map(call).collect();
    let kernel = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<vec2<u32>>;
         @compute @workgroup_size(THREADS)
         fn main(thread: Thread, at: Invocation) {{
             let i = thread_index(at);
             let most = workgroup_reduce(thread, combine(identity(), f32(thread_rank(thread))));
             data[i].x = sum::scan(thread, u32(most)).before;
             {calls}
         }}"
    );
    let workgroup = Workgroup::new(tuning, 64).expect("64 threads are a workgroup");
    (workgroup.sole_collective(&on_numbers(Kind::Max, F32, 1)))
        .with_all(workgroup.collective("sum", &on_numbers(Kind::Sum, U32, 1)))
        .with(kernel)
}

fn built_in_operations() -> Vec<(String, Operation)> {
    use Kind::*;
    let mut operations = Vec::new();
    for scalar in [U32, I32, F32, U64, I64, F64, F16, I8, U16] {
        let bitwise = [And, Or, Xor].into_iter().filter(|_| !scalar.is_float());
        let monotonic = [MarkedSum, Rising].into_iter().filter(|_| scalar.is_float());
        let indexed = [ArgMin(Origin::Input), ArgMax(Origin::Input)];
        for kind in
            [Sum, Product, Min, Max].into_iter().chain(bitwise).chain(monotonic).chain(indexed)
        {
            let has_vectors = scalar.size() == 4 && !matches!(kind, ArgMin(_) | ArgMax(_));
            for width in [1, 2, 4].into_iter().filter(|&width| width == 1 || has_vectors) {
                let name = format!("{kind:?} of {width} {}", scalar.name());
                operations.push((name, on_numbers(kind.clone(), scalar, width)));
            }
        }
    }
    operations
}

/// A user's operator that does not commute, on the largest struct allowed.
fn largest_operation() -> Operation {
    let rows = LARGEST_ELEMENT / 16;
    let definition = format!("struct Largest {{ rows: array<vec4<f32>, {rows}> }}");
    let leaf = |at: u32| Leaf {
        path: format!(".rows[{}][{}]", at / 4, at % 4),
        scalar: F32,
        offset: at * 4,
    };
    let (named, leaves) =
        (("Largest".into(), definition.into()), (0..rows * 4).map(leaf).collect());
    let source = Fragment::from(
        "fn identity() -> Largest { return Largest(); }
         fn combine(a: Largest, b: Largest) -> Largest {
             if b.rows[0].x == 0.0 { return a; }
             return b;
         }",
    );
    let largest = ElementType::structure(named, (LARGEST_ELEMENT, 16), leaves, Vec::new());
    Operation::of_kind(Kind::Custom { source, commutes: false }, largest)
}
