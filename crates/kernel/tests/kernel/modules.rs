//! Programs of several modules, run.

use bytemuck::{Pod, Zeroable};
use lanework_kernel::authoring::element_type;
use lanework_kernel::*;

use crate::device::gpu;
use crate::{KERNELS, applied_to_one, on_one_word, read, run};

fn on_each_path() -> [KernelCache; 2] {
    [KERNELS.with_code_path(CodePath::Portable).unwrap(), KERNELS.clone()]
}

#[test]
fn one_module_linked_twice_has_two_sets_of_hooks_and_memory() {
    const COUNTER: &str = "
        @hook const STEP: u32;
        var<workgroup> count: u32;
        fn bump() -> u32 { count += STEP; return count; }";
    let counter = |step| Program::new(COUNTER).with_constant("STEP", step);
    let program =
        Program::new(on_one_word("ones::bump(); tens::bump(); x = ones::bump() + tens::bump();"))
            .with_module("ones", counter(1))
            .with_module("tens", counter(10));
    assert_eq!(applied_to_one(&KERNELS.kernel(program, "main").unwrap()), 22);
}

#[test]
fn a_module_has_its_own_bindings_parameters_and_overrides() {
    const INNER: &str = "
        struct Params { times: u32 }
        override MORE = 0u;
        @group(1) @binding(0) var<storage> data: array<u32>;
        fn value() -> u32 { return data[data_start()] * params().times + data_len() + MORE; }";
    const OUTER: &str = "
        struct Params { times: u32 }
        override MORE = 0u;
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @compute @workgroup_size(1)
        fn main() { data[data_start()] = inner::value() * params().times + data_len() + MORE; }";
    let entry = Entry::new("main").override_value("inner::MORE", 300).override_value("MORE", 5);
    let kernel = KERNELS.kernel(Program::new(OUTER).with_module("inner", INNER), entry).unwrap();
    let (inner, outer) = (gpu().upload(&[0, 7, 0u32]).unwrap(), gpu().zeroed::<u32>(1).unwrap());
    let own = || Bindings::new().bind("data", &outer).params(&100u32);
    let theirs = Bindings::new().bind("data", inner.slice(1..).unwrap()).params(&10u32);
    run(&kernel, own().in_module("inner", &theirs), Grid::over(1)).unwrap();
    assert_eq!(read(&outer), [37_206]);

    assert_refused!(
        run(&kernel, own().in_module("inner", &theirs.bind("stray", &inner)), Grid::over(1)),
        Error::Binding { variable, reason } if variable == "stray" && reason.contains("`inner`")
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Span {
    low: u32,
    high: u32,
    marks: u32,
}

element!(Span { low, high, marks } = "struct Span { low: u32, high: u32, marks: u32 }");

/// Both operators declare `identity` and `combine`, on one struct, which the kernel loads and stores.
#[test]
fn a_kernel_links_several_collectives_on_its_element() {
    let operator = |none: &str, both: &str| {
        Operator::<Span>::wgsl(format!(
            "fn identity() -> Span {{ return {none}; }} fn combine(a: Span, b: Span) -> Span {{ return {both}; }}"
        ))
    };
    let hull = operator("Span(~0u, 0u, 0u)", "Span(min(a.low, b.low), max(a.high, b.high), 0u)");
    let marks = operator("Span()", "Span(0u, 0u, a.marks + b.marks)");
    let items: Vec<_> =
        (0..64).map(|at| Span { low: 100 - at, high: at * 7 % 50, marks: 2 }).collect();
    for (kernels, size) in on_each_path().iter().flat_map(|it| [(it, "THREADS"), (it, "8, 8")]) {
        let program = (kernels.collective("hull", &hull, 64).unwrap())
            .with_all(kernels.collective("marks", &marks, 64).unwrap())
            .with_all(kernels.collective("best", &Operator::<u32, _>::argmax(), 64).unwrap())
            .with_element("item", &element_type::<Span>().unwrap())
            .with(format!(
                "@group(0) @binding(0) var<storage, read_write> data: array<item::Raw>;
                 @compute @workgroup_size({size}) fn main(thread: Thread) {{
                     let own = item::unpack(data[thread_rank(thread)]);
                     let best = best::reduce(thread, best::lift(own.high, thread_rank(thread)));
                     let whole = Span(hull::reduce(thread, own).low, best.index, marks::scan(thread, own).before.marks);
                     data[thread_rank(thread)] = item::pack(whole);
                 }}"
            ));
        let data = gpu().upload(&items).unwrap();
        run(&kernels.kernel(program, "main").unwrap(), &data, Grid::workgroups([1; 3])).unwrap();
        assert!(read(&data).into_iter().eq((0..64).map(|at| Span {
            low: 37,
            high: 7,
            marks: 2 * at
        })));
    }
}

#[test]
fn collectives_for_different_workgroups_are_refused() {
    let sum = |name, threads| KERNELS.collective(name, &Operator::<u32>::sum(), threads).unwrap();
    assert_refused!(
        KERNELS.kernel(sum("a", 64).with_all(sum("b", 32)).with(on_one_word("")), "main"),
        Error::Shader { message, .. } if message.contains("two different modules are linked as `workgroup`")
    );
}

#[test]
fn a_kernel_gives_its_own_wgsl() {
    let source =
        format!("// Triples it.\n{}", on_one_word("x = u64_mul(vec2(x, 0u), vec2(3u, 0u)).x;"));
    let listing =
        KERNELS.kernel(Fragment::new("triple.wgsl", &source), "main").unwrap().wgsl().unwrap();
    for part in
        ["// ---- triple.wgsl\n\n// Triples it.\n", "// ---- shaders/lib/wide.wgsl", "fn u64_mul("]
    {
        assert!(listing.contains(part), "no {part:?} in\n{listing}");
    }
    assert!(!listing.contains("u64_div"), "{listing}");
    assert_eq!(applied_to_one(&KERNELS.kernel(listing, "main").unwrap()), 3);
}
