//! The user's names and the library's never meet.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use lanework_primitives::*;
use lanework_testkit::census::library_names;

use crate::support::*;

/// What the linker writes, and what the library takes from WGSL itself.
const OTHER_NAMES: &str = "LaneworkCall lanework_call lanework_counted lanework_lengths lanework_grid \
    Scanned workgroup_reduce workgroup_scan all countOneBits max min select subgroupBallot \
    subgroupShuffleUp workgroupBarrier";

/// WGSL that declares every name but those `left_out`, and `ALL_ARE_MINE`, which is 1 if each has the
/// value that it was given here.
fn declaring_all_but(left_out: &[&str]) -> String {
    let names: BTreeSet<_> = library_names().chain(OTHER_NAMES.split(' ')).collect();
    assert!(
        ["TILE", "LEVELS", "Span", "count", "keys", "load", "seed"]
            .iter()
            .all(|it| names.contains(it))
    );
    let names: Vec<_> =
        names.into_iter().filter(|name| !left_out.contains(name)).zip(1000..).collect();
    let constants = names.iter().map(|(name, value)| format!("const {name} = {value}u;\n"));
    let tests: Vec<_> =
        names.iter().map(|(name, value)| format!("u32({name} == {value}u)")).collect();
    let groups: Vec<_> = tests.chunks(20).map(|group| format!("({})", group.join(" & "))).collect();
    format!("{}const ALL_ARE_MINE = {};\n", constants.collect::<String>(), groups.join(" & "))
}

fn items() -> Vec<u32> {
    (0..5000).map(|at| at * at % 1009).collect()
}

fn scanned_by(kernels: &KernelCache, fold: impl Into<Fold<u32>>) -> Result<Vec<u32>> {
    let (scan, input) = (Scan::new(kernels, fold)?, gpu().upload(&items())?);
    let output = gpu().zeroed(input.len())?;
    gpu().run(|rec| scan.record(rec, &input, &output, Prefix::Inclusive)).map(read)
}

fn kept_by<T: Element>(
    kernels: &KernelCache,
    keep: &str,
    input: Input<'_, '_, T>,
) -> Result<Vec<u32>> {
    let compact = Compact::<T>::new(kernels, Keep::wgsl(keep))?;
    let (kept, count) = (gpu().zeroed(items().len())?, gpu().zeroed(1)?);
    gpu()
        .run(|rec| compact.record(rec, input, &kept, &count))
        .map(|kept| bytemuck::cast_vec(read(kept)))
}

const KEEP: &str = "fn keep(x: u32, at: u32) -> bool { return x % 2u == ALL_ARE_MINE; }";
const MAP: &str = "fn map(x: u32, at: u32) -> u32 { return x * ALL_ARE_MINE; }";
const OPERATOR: &str = "fn identity() -> u32 { return 0u; }
    fn combine(x: u32, y: u32) -> u32 { return x + y * ALL_ARE_MINE; }";

#[test]
fn a_predicate_a_map_and_an_operator_may_declare_every_name_but_their_own() {
    let (items, input) = (items(), gpu().upload(&items()).unwrap());
    let odd = Vec::from_iter(reference::compact(&items, |item, _| item % 2 == 1));
    let sums = Vec::from_iter(reference::inclusive_sums(&items));
    for kernels in small_rigs() {
        let keep =
            |left_out| kept_by(&kernels, &(declaring_all_but(left_out) + KEEP), (&input).into());
        let map = |left_out| {
            scanned_by(
                &kernels,
                Map::wgsl(declaring_all_but(left_out) + MAP).then(Operator::<u32>::sum()),
            )
        };
        let operator =
            |left_out| scanned_by(&kernels, Operator::wgsl(declaring_all_but(left_out) + OPERATOR));
        assert_eq!(keep(&["keep"]).unwrap(), odd);
        assert_eq!(map(&["map"]).unwrap(), sums);
        assert_eq!(operator(&["identity", "combine"]).unwrap(), sums);

        for (refusal, name) in [
            (keep(&[]), "keep"),
            (map(&[]), "map"),
            (operator(&["identity"]), "combine"),
            (operator(&["combine"]), "identity"),
        ] {
            let wanted = format!("`{name}` is also declared at wgsl:");
            assert!(
                matches!(refusal, Err(Error::Shader { message, .. }) if message.starts_with(&wanted))
            );
        }
    }
}

#[test]
fn an_element_may_declare_every_name_and_have_any() {
    macro_rules! check {
        ($($name:ident)+) => {$({
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            struct $name {
                word: u32,
            }
            const NAME: &str = stringify!($name);
            element!($name { word } = declaring_all_but(&["keep", NAME]) + &format!("struct {NAME} {{ word: u32 }}"));

            let input = gpu().upload(bytemuck::cast_slice::<u32, $name>(&items())).unwrap();
            for kernels in small_rigs() {
                let kept = kept_by(&kernels, "item.word % 2u == ALL_ARE_MINE", (&input).into()).unwrap();
                assert!(reference::compact(&items(), |item, _| item % 2 == 1).eq(kept), "{NAME}");
            }
        })+};
    }
    check!(Span Item Type);
}

#[test]
fn a_kernel_may_declare_every_name_that_it_does_not_take_from_the_prelude() {
    const BY_PRELUDE: &str = "@compute @workgroup_size(THREADS) fn main(me: Thread) {
        data[thread_rank(me)] = workgroup_scan(me, ALL_ARE_MINE).before; }";
    const BY_PATHS: &str =
        "@compute @workgroup_size(workgroup::THREADS) fn main(me: workgroup::Thread) {
        data[workgroup::thread_rank(me)] = sums::scan(me, ALL_ARE_MINE).before; }";
    const DATA: &str = "@group(0) @binding(0) var<storage, read_write> data: array<u32>;";
    for kernels in default_rigs(gpu()) {
        let sum = Operator::<u32>::sum();
        let prelude = &["THREADS", "Thread", "thread_rank", "workgroup_scan"][..];
        for (program, left_out) in [
            (kernels.collectives(&sum, 64).unwrap().with(BY_PRELUDE), prelude),
            (kernels.collective("sums", &sum, 64).unwrap().with(BY_PATHS), &[]),
        ] {
            let kernel =
                kernels.kernel(program.with(DATA).with(declaring_all_but(left_out)), "main");
            let (kernel, data) = (kernel.unwrap(), gpu().zeroed::<u32>(64).unwrap());
            gpu().run(|rec| kernel.record(rec, &data, Grid::over(64))).unwrap();
            assert!(read(&data).into_iter().eq(0..64));
        }
    }
}

#[test]
fn a_users_bindings_may_have_the_primitives_names() {
    const KEEP: &str = "
        struct ChunkParams { least: u32 }
        @group(1) @binding(0) var<storage> count: array<u32>;
        @group(1) @binding(1) var<storage> input: array<u32>;
        fn keep(item: u32, index: u32) -> bool {
            return item >= chunk_params().least + count[count_start()] + input_len();
        }";
    let (items, own) =
        (gpu().upload(&[5, 107, 111, 112]).unwrap(), gpu().upload(&[9, 9, 7u32]).unwrap());
    let input = (Input::new(&items).bind("count", own.slice(2..).unwrap()))
        .bind("input", &own)
        .bind("chunk_params", Argument::params(&101u32));
    assert_eq!(kept_by::<u32>(&small_rigs()[0], KEEP, input).unwrap(), [111, 112]);
}

#[test]
fn the_names_that_the_linker_supplies_need_no_import() {
    let kernels = &small_rigs()[0];
    let input = gpu().upload(&[1, 2, 3, 4]).unwrap();
    let last_two = "fn keep(item: Item, index: u32) -> bool { return 2u * index + 4u >= input_len() + grid_len(); }";
    assert_eq!(kept_by::<u32>(kernels, last_two, (&input).into()).unwrap(), [3, 4]);

    let doubled = Vec::from_iter(reference::inclusive_sums(&items()).map(|sum| 2 * sum));
    let by_built_in = "fn map(item: Item, index: u32) -> Operand { return combine(Value(item), combine(identity(), item)); }";
    assert_eq!(
        scanned_by(kernels, Map::wgsl(by_built_in).then(Operator::<u32>::sum())).unwrap(),
        doubled
    );
    // A map and an operator share their names.
    let own = Operator::wgsl(OPERATOR.to_owned() + "const ALL_ARE_MINE = 1u; const TWO = 2u;");
    assert_eq!(scanned_by(kernels, Map::wgsl("item * TWO").then::<u32>(own)).unwrap(), doubled);
}
