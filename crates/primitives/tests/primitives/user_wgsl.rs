//! Maps, predicates and operators as users write them, mistakes included.

use lanework_primitives::*;

use crate::support::*;

fn kept_by(keep: Keep, input: Input<'_, '_, u32>) -> Result<Vec<u32>> {
    let compact = Compact::<u32>::new(&small_rigs()[0], keep)?;
    let (output, count) = (gpu().zeroed(8)?, gpu().zeroed(1)?);
    gpu().run(|rec| compact.record(rec, input, &output, &count)).map(read)
}

fn mistake(keep: Keep) -> (String, u32, String) {
    match Compact::<u32>::new(&small_rigs()[0], keep) {
        Err(Error::Shader { file, line, message, .. }) => (file, line, message),
        other => panic!("{other:?}"),
    }
}

#[test]
fn parameters_change_without_compiling() {
    let source = "struct Params { least: u32 } fn keep(item: u32, index: u32) -> bool { return item >= params().least; }";
    let kernels = KernelCache::new(gpu());
    let compact = Compact::<u32>::new(&kernels, Keep::wgsl(source)).unwrap();
    let (items, counts, output) =
        (gpu().upload(&[1, 5, 9]).unwrap(), gpu().zeroed(2).unwrap(), gpu().zeroed(3).unwrap());
    let before = kernels.stats();
    let record = |rec: &mut Recorder<'_>| {
        compact.record(rec, Input::new(&items).params(&5u32), &output, counts.slice(..1)?)?;
        compact.record(rec, Input::new(&items).params(&9u32), &output, counts.slice(1..)?)
    };
    gpu().run(record).unwrap();
    assert_eq!((read(&counts), kernels.stats()), (vec![2, 1], before));

    let forgotten = gpu().run(|rec| compact.record(rec, &items, &output, counts.slice(..1)?));
    assert!(matches!(forgotten, Err(Error::Binding { variable, .. }) if variable == "params"));
}

#[test]
fn an_empty_input_may_come_with_empty_extra_buffers() {
    let source = "@group(1) @binding(0) var<storage> wanted: array<u32>;
                  fn keep(item: u32, index: u32) -> bool { return wanted[index] != 0u; }";
    let nothing = gpu().zeroed::<u32>(0).unwrap();
    assert_eq!(
        kept_by(Keep::wgsl(source), Input::new(&nothing).bind("wanted", &nothing)),
        Ok(vec![])
    );
}

const WEIGHTED: &str = "
    @group(1) @binding(0) var<storage> weights: array<u32>;
    fn map(item: u32, index: u32) -> u32 { return item * weights[index]; }";

fn weighted_sum(input: Input<'_, '_, u32>) -> Result<u32> {
    let sum = Reduce::new(&small_rigs()[0], Map::<u32, u32>::wgsl(WEIGHTED).then(Operator::sum()))?;
    let total = gpu().zeroed(1)?;
    gpu().run(|rec| sum.record(rec, input, &total)).map(|()| read(&total)[0])
}

#[test]
fn a_declared_column_has_an_element_for_each_item() {
    let [items, short, long] = [1000, 2, 1001].map(|len| gpu().upload(&vec![2u32; len]).unwrap());
    let [count, other] = [7, 3].map(|count| gpu().upload(&[count]).unwrap());
    let sum = |items: Slice<'_, u32>, weights: Slice<'_, u32>| {
        weighted_sum(Input::new(items).column("weights", weights))
    };
    let counted = items.counted(&count).unwrap();
    let too_short = Error::Length { argument: "weights".into(), len: 2, needed: 1000 };
    assert_eq!(sum(items.as_slice(), short.as_slice()), Err(too_short));
    assert_eq!(sum(items.as_slice(), long.as_slice()), Ok(4000));
    assert_eq!(sum(counted, long.counted(&count).unwrap()), Ok(28));
    let stale = sum(counted, long.counted(&other).unwrap());
    assert!(matches!(stale, Err(Error::Invalid { argument, .. }) if argument == "weights"));
}

#[test]
fn a_read_past_a_bound_buffer_gives_zero_or_some_of_that_buffer() {
    let (items, weights) =
        (gpu().upload(&[1u32; 1000]).unwrap(), gpu().upload(&[1u32; 2]).unwrap());
    let sum = weighted_sum(Input::new(&items).bind("weights", &weights)).unwrap();
    assert!((2..=1000).contains(&sum), "{sum}");
}

#[test]
fn a_raw_uniform_buffer_needs_no_storage_usage() {
    let source = "@group(1) @binding(0) var<uniform> range: vec4u;
                  fn keep(item: u32, index: u32) -> bool { return item > range.x; }";
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let create = |size| {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        gpu().device().create_buffer(&descriptor)
    };
    let (range, short, items) = (create(40), create(8), gpu().upload(&[1, 2, 3]).unwrap());
    gpu().queue().write_buffer(&range, 0, &1u32.to_ne_bytes());
    let kept =
        |source: &str, range| kept_by(Keep::wgsl(source), Input::new(&items).bind("range", range));
    assert_eq!(kept(source, &range), Ok(vec![2, 3]));

    let message = |source, range| kept(source, range).unwrap_err().to_string();
    assert_eq!(message(source, &short), "cannot bind `range`: it needs 16 bytes, and has 8");
    let as_storage = source.replace("uniform", "storage");
    assert!(message(&as_storage, &range).contains("created with the usage STORAGE;"));
    assert!(message("item > 1u", &range).ends_with("the WGSL of `user` takes []"));
}

#[test]
fn a_compacted_slice_outlives_its_input() {
    let compact = Compact::<u32>::new(&small_rigs()[0], Keep::wgsl("item > 1u")).unwrap();
    let (output, count) = (gpu().zeroed(3).unwrap(), gpu().zeroed(1).unwrap());
    let kept = gpu().run(|rec| compact.record(rec, &gpu().upload(&[1, 2, 3])?, &output, &count));
    assert_eq!(read(kept.unwrap()), [2, 3]);
}

#[test]
fn a_scanned_slice_outlives_its_parameters() {
    let source = "struct Params { by: u32 } fn map(item: u32, index: u32) -> u32 { return item * params().by; }";
    let scan =
        Scan::new(&small_rigs()[0], Map::<u32, u32>::wgsl(source).then(Operator::sum())).unwrap();
    let (items, output) = (gpu().upload(&[1, 2]).unwrap(), gpu().zeroed(2).unwrap());
    let scanned = gpu().run(|rec| {
        let by = items.len() as u32;
        scan.record(rec, Input::new(&items).params(&by), &output, Prefix::Inclusive)
    });
    assert_eq!(read(scanned.unwrap()), [2, 6]);
}

#[test]
fn text_as_editors_save_it_works() {
    let items = gpu().upload(&[1, 2, 3]).unwrap();
    let sources = [
        "\u{feff}// größer als eins ✓\r\nfn keep(item: u32, index: u32) -> bool {\r\n\treturn item > 1u;\r\n}\r\n",
        "\u{feff}item > 1u; \r\n",
        "item > 1u // no fn here",
        "// leading comment\n  item > 1u /* … */",
        "item > 1u; // ends as a statement",
    ];
    for source in sources {
        assert_eq!(kept_by(Keep::wgsl(source), Input::new(&items)), Ok(vec![2, 3]), "{source:?}");
    }
}

#[test]
fn mistakes_point_at_the_users_line() {
    let named = |text| Keep::wgsl(Fragment::new("cull.wgsl", text));
    // A file of the user's may be named as ours are.
    let in_group_0 = "@group(0) @binding(9) var<uniform> x: u32; fn keep(item: u32, index: u32) -> bool { return x > 0u; }";
    assert!(
        mistake(Keep::wgsl(Fragment::new("shaders/lib/cull.wgsl", in_group_0)))
            .2
            .ends_with("`@group(1)`")
    );

    let (file, line, message) =
        mistake(named("fn keep(item: u32, index: u32) -> bool {\r\n\r\n  return itme > 0u;\r\n}"));
    assert!(
        (&*file, line) == ("cull.wgsl", 3) && message.contains("itme"),
        "{file}:{line}: {message}"
    );

    let (file, line, _) = mistake(named("item > 0u &&\n item.x > 0u"));
    assert_eq!((&*file, line), ("cull.wgsl", 2));

    // A compiler would find these at our call of the function, which is of no use to the user.
    for wrong in [
        "\nfn keep(item: f32, index: u32) -> bool { return true; }",
        "\nfn keep(item: u32) -> bool { return true; }",
    ] {
        let (file, line, message) = mistake(named(wrong));
        assert_eq!((&*file, line), ("cull.wgsl", 2), "{wrong}");
        assert!(
            message.starts_with("this must be `fn keep(item: u32, index: u32) -> bool`"),
            "{message}"
        );
    }
    let (file, _, message) =
        mistake(named("fn kept(item: u32, index: u32) -> bool { return true; }"));
    assert!(file == "cull.wgsl" && message.contains("keep"), "{file}: {message}");

    let operator = Operator::<u32>::wgsl(Fragment::new(
        "op.wgsl",
        "fn identity() -> u32 { return 0u; }\nfn combine(a: u32, b: u32) -> u32 { return a + c; }",
    ));
    assert!(
        matches!(Reduce::new(&kernels(), operator), Err(Error::Shader { file, line: 2, .. }) if file == "op.wgsl")
    );
}
