use super::*;
use crate::authoring::{Package, Unrolling};
use crate::naga::valid::Capabilities;

fn parsed(program: impl Into<Program>) -> Result<Parsed> {
    Parsed::new(&program.into(), Target::default(), |_| Capabilities::all())
}

/// The linked text, with single spaces.
#[track_caller]
fn linked(program: impl Into<Program>) -> String {
    parsed(program).unwrap().linked.source().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused(program: impl Into<Program>, place: &str, complaint: &str) {
    let error = parsed(program).unwrap_err();
    assert!(
        format!("{}:{}", error.file, error.line) == place && error.message.contains(complaint),
        "{error}"
    );
}

fn file(name: &str, text: &str) -> Program {
    Program::new(Fragment::new(name, text))
}

/// How many copies a loop with this bound makes, after `before`.
fn copies(declarations: &str, before: &str, bound: &str) -> usize {
    let marked = format!("/* @unroll */ for (var k = 0u; k < {bound}; k++) {{ g(); }}");
    let source = format!("fn g() {{}} {declarations} fn f() {{ {before} {marked} }}");
    linked(source).matches("g();").count()
}

#[test]
fn a_bound_is_any_constant_expression() {
    let constants =
        "const A = B * 2; const B: u32 = 3; const SIZES = array(vec2(4u, 5u)); alias U = u32;";
    for (bound, count) in [
        ("2u", 2),
        ("0x3", 3),
        ("A", 6),
        ("(A + 1u) / 2u", 3),
        ("(1u << B)", 8),
        ("SIZES[0].y", 5),
        ("U(ceil(2.5))", 3),
        ("select(0u, countOneBits(A), A > B)", 2),
        ("u32()", 0),
        ("3", 3),
        ("3u << 2u", 12),
    ] {
        assert_eq!(copies(constants, "", bound), count, "{bound}");
    }
    assert_eq!(copies(constants, "const B = A + 1u; const C = B * 2u;", "C - A"), 8);
    assert_eq!(copies(constants, "{ let A = 1u; } for (var A = 0u; A < 1u; A++) {}", "A"), 6);
}

#[test]
fn plain_conditions_come_to_what_naga_makes_of_them() {
    let holds = |condition: &str| {
        let constants =
            "const YES = true; const NO = false; const N = 2u; const BOTH = YES && N <= 1u;";
        linked(format!("{constants} @if({condition}) fn f() {{}}")).contains("fn f")
    };
    let terms = ["YES", "!YES", "!NO", "BOTH", "N == 2u", "N != 2u", "N < 2u", "N <= 2u", "N > 1u"];
    for (left, right) in terms.into_iter().flat_map(|left| terms.map(|right| (left, right))) {
        for joint in ["&&", "||"] {
            let plain = format!("{left} {joint} {right}");
            // A conversion sends it to naga.
            assert_eq!(holds(&plain), holds(&format!("bool({plain})")), "{plain}");
        }
    }
}

#[test]
fn a_bound_may_be_an_outer_loops_counter() {
    let source = "fn g(i: u32, j: u32) {} fn f() { /* @unroll */ for (var i = 0u; i < 3u; i++) {
        /* @unroll */ for (var j = 0u; j < i; j++) { g(i, j); } } }";
    let inner = |j| format!("{{ const j = {j}u; g(i, j); }}");
    let expected = format!(
        "{{ const i = 0u; }}{{ const i = 1u; {} }}{{ const i = 2u; {0}{} }}",
        inner(0),
        inner(1)
    );
    assert!(linked(source).contains(&expected), "{}", linked(source));
}

#[test]
fn loops_that_cannot_unroll_are_refused() {
    for (header, body, complaint) in [
        ("var k = 1u; k < 2u; k++", "", "has the form"),
        ("var k = 0u; k < UNKNOWN; k++", "", "bound"),
        ("var k = 0u; k < 2000u; k++", "", "bound"),
        ("var k = 0u; k < -1; k++", "", "bound"),
        ("var k = 0u; k < N + 1u; k++", "", "bound"),
        ("var k = 0u; k < k + 1u; k++", "", "bound"),
        ("var k = 0u; k < SET_LATER; k++", "", "bound"),
        ("var k = 0u; k < 2u; k++", "break;", "`break`"),
    ] {
        let declarations = "const N = 2u; const k = 1u; override SET_LATER = 2u;";
        let source =
            format!("{declarations} fn f(N: u32) {{\n/* @unroll */ for ({header}) {{ {body} }} }}");
        assert_refused(source, "wgsl:2", complaint);
    }
}

#[test]
fn a_loop_that_cannot_be_taken_for_a_marked_one_stays() {
    let source = "const N = 2u; fn f(N: u32) { /* @unroll */ for (var k = 0u; k < N; k++) {}
        /* @unroll for speed */ for (var k = 9; k > 0; k--) {} }";
    assert_eq!(linked(source).matches("for (").count(), 2);
}

#[test]
fn lengths_are_in_the_order_of_their_accessors_names() {
    let source =
        "fn f() -> u32 { return tile_len() + tile_count_len() + rows_len() + rows2_len(); }";
    let linked = parsed(source).unwrap().linked;
    assert!(linked.accessors().iter().map(|it| &it.argument.name).eq([
        "rows2",
        "rows",
        "tile_count",
        "tile"
    ]));
}

#[test]
fn a_variable_has_one_instance_in_each_module() {
    static FILES: Package = Package::new(
        "kit",
        &[
            (
                "root",
                "import package::add::add; var<private> total: u32; public fn run() { add(); total++; }",
            ),
            (
                "add",
                "import package::root::total; var<workgroup> own: u32; fn add() { total += own; }",
            ),
        ],
    );
    let module = || Program::new(FILES.file("root").unwrap().clone());
    let text = linked(
        Program::new("fn f() { a::run(); b::run(); }")
            .with_module("a", module())
            .with_module("b", module()),
    );
    assert_eq!(
        ["var<private>", "var<workgroup>", "a_total +="].map(|part| text.matches(part).count()),
        [2, 2, 1]
    );
}

#[test]
fn programs_that_link_differently_have_different_contents() {
    let generated = Program::default().with_constant("N", 1);
    assert_ne!(Program::new("const N = 1u;").content(), generated.content());
    let of_file = |path| Program::new(PACKAGE.file(path).unwrap().clone()).content();
    assert_eq!(of_file("main"), of_file("main"));
    assert_ne!(of_file("main"), of_file("twice"));
}

#[test]
fn a_program_may_keep_its_loops() {
    let source = "fn f() { /* @unroll */ for (var i = 0u; i < 2u; i++) {}
        /* @unroll for speed */ for (var j = 0u; j < 2u; j++) {} }";
    let kept =
        |unrolling| linked(Program::new(source).with_unrolling(unrolling)).matches("for (").count();
    assert_eq!([Unrolling::All, Unrolling::Needed, Unrolling::None].map(kept), [0, 1, 2]);
}

#[test]
fn an_error_is_on_its_own_line() {
    let unrolled = "\r\n// é\r\nfn f() {\r\n/* @unroll */ for (var k = 0u; k < 3u; k++) {\r\n  _ = k;\r\n  oops();\r\n}}";
    assert_refused(Program::new("const A = 1;").with_all(file("mine", unrolled)), "mine:6", "oops");
    let entry = "@compute @workgroup_size(1) fn main(\r\n group:\r\n Workgroup, // which\r\n) {\r\n oops(); }";
    assert_refused(entry, "wgsl:5", "oops");
    assert_refused("\n@if(true fn f() {}", "wgsl:2", "has the form `@if(EXPRESSION)`");
    assert_refused("\nfn f() {\n if true { }", "wgsl:2", "this `{` is never closed");
    assert_refused(
        "\n@compute @workgroup_size(1) fn main(at: Invocation { f(at)); }",
        "wgsl:2",
        "expected",
    );
    assert_refused("\n@if(false) enable f16;", "wgsl:2", "takes no mark");
    assert_refused("const A = 1;\n/* open", "wgsl:2", "this comment is never closed");
    assert_refused("const A = 1;\nconst B = 2", "wgsl:2", "expected `;`");
}

#[test]
fn a_mistake_in_a_later_copy_is_on_its_own_line() {
    let source = "fn f() {\n/* @unroll */ for (var i = 0u; i < 3u; i++) {
        /* @unroll */ for (var k = 0u; k < 2u; k++) {\n_ = k;\n_ = array(1, 2, 3)[i + k];\n_ = i; } } }";
    assert_refused(source, "wgsl:5", "index");
}

#[test]
fn an_item_ends_at_its_own_brace_whatever_its_comments_hold() {
    let long = "and so on ".repeat(4);
    for comment in
        ["/* } ; /* { */ */", "// };\n", "// é {long} }\r", "// {long} }\u{2028}", "/*/ } */"]
    {
        let comment = comment.replace("{long}", &long);
        let source =
            format!("const A = {comment} 4 / 2; @if(false) fn f() {{ {comment} }} const é = A;");
        let text = linked(source);
        assert!(text.ends_with("4 / 2; const é = A;"), "{text}");
    }
}

#[test]
fn only_what_is_used_of_a_package_is_read_in_full() {
    static ODD: Package = Package::new(
        "odd",
        &[
            ("loops", "\nfn unsound() {\n/* @unroll */ loop {} } fn sound() {}"),
            (
                "main",
                "
            import package::loops::{sound, unsound};
            @hook const IS_SOUND: bool;
            @if(IS_SOUND) @compute @workgroup_size(1) fn main() { sound(); }
            @if(!IS_SOUND) @compute @workgroup_size(1) fn main() { unsound(); }",
            ),
        ],
    );
    let program =
        |is_sound| Program::new(ODD.file("main").unwrap().clone()).with_flag("IS_SOUND", is_sound);
    assert!(linked(program(true)).contains("fn sound()"));
    assert_refused(program(false), "odd/loops.wgsl:3", "has the form");
    assert_refused("@if(false) fn f() {\n/* @unroll */ loop {} }", "wgsl:2", "has the form");
}

#[test]
fn directives_are_hoisted() {
    let program = Program::new("const A = 1;").with("\u{feff}enable f16, subgroups; const B = 1h;");
    let linked = program.link(Target::default()).unwrap();
    assert_eq!(linked.source(), "enable f16;\nconst A = 1;\nconst B = 1h;\n");
    assert!(linked.browser_source().starts_with("enable subgroups;"));
}

#[test]
fn names_in_comments_link_nothing() {
    assert_eq!(
        linked("/* x_len() /* nested */ Workgroup */ const A = 1; // params()"),
        "const A = 1;"
    );
}

#[test]
fn an_entry_point_takes_each_builtin_directly_and_once() {
    let source = "alias Place = Invocation; @compute @workgroup_size(1)
        fn main(group: Workgroup, @builtin(workgroup_id) id: vec3u, at: Place) { }";
    let expected = "fn main( @builtin(workgroup_id) id: vec3u, \
        @builtin(num_workgroups) lanework_num_workgroups: vec3<u32>, \
        @builtin(local_invocation_index) lanework_local_invocation_index: u32, ) { \
        let group = Workgroup(id, lanework_num_workgroups); \
        let at = Place(id, lanework_num_workgroups, lanework_local_invocation_index); }";
    assert!(linked(source).contains(expected), "{}", linked(source));
}

#[test]
fn a_users_alias_of_an_array_is_written_out_where_it_means_the_same() {
    let type_of_row = |length: &str, local: &str| {
        let text = linked(format!(
            "const N = 2; override M = 2; alias Row = array<u32, {length}>; alias Same = Row;
            var<workgroup> row: Same;
            fn f() -> u32 {{ let {local} = 1u; let own: ptr<workgroup, Row> = &row; return own[{local}]; }}"
        ));
        text.split_once("row: ").unwrap().1.split_once(';').unwrap().0.to_owned()
    };
    assert_eq!(type_of_row("N", "at"), "array<u32, N>");
    assert_eq!(type_of_row("N", "N"), "array<u32, own_N>");
    assert_eq!([type_of_row("N", "array"), type_of_row("2 * M", "at")], ["Same"; 2]);
}

#[test]
fn mistakes_keep_their_lines_around_such_an_alias() {
    for (text, place, complaint) in [
        ("alias Row = array<Row, 2>;\nfn f(row: Row) {}", "a.wgsl:1", "itself"),
        ("alias Row = array<flaot, 2>;\nfn f(row: Row) {}", "a.wgsl:1", "flaot"),
        (
            "alias Row = array<\nu32,\n2>;\nfn f(row: Row) {\n_ = nothing;\n}\n\n",
            "a.wgsl:5",
            "nothing",
        ),
    ] {
        assert_refused(file("a.wgsl", text), place, complaint);
    }
}

#[test]
fn limits_are_on_chains_and_not_on_lists() {
    let table = format!("const TABLE = array({});", "-1.5 * 2.0, ".repeat(10_000));
    let tests = format!("fn f() {{ {} }}", "if true { } else { } ".repeat(2000));
    assert!(Program::new(table).with(tests).link(Target::default()).is_ok());
}

static PACKAGE: Package = Package::new(
    "kit",
    &[
        (
            "twice",
            "@hook alias Item;
             @hook const TIMES: u32;
             @hook fn step(item: Item, pair: array<Item, TIMES>) -> Item;
             const SECRET = 2u;
             fn unused() { never_compiled(); }
             public fn twice(item: Item) -> Item { return step(item, array<Item, TIMES>()); }",
        ),
        (
            "main",
            "import package::twice::twice;\n@compute @workgroup_size(1) fn main() { _ = twice(vec2(1u)); }",
        ),
    ],
);

fn with_hooks(hooks: &str) -> Program {
    Program::new(PACKAGE.file("main").unwrap().clone()).with_all(file("hooks", hooks))
}

const ITEM: &str = "alias Item = vec2<u32>;";
const TIMES: &str = "const TIMES = 1u + 2u;";
const STEP: &str = "fn step(item: vec2u, pair: array<Item, 3>) -> Item { return item; }";

#[test]
fn hooks_are_filled_by_the_program_and_only_what_is_used_is_linked() {
    let text = linked(with_hooks(&[ITEM, TIMES, STEP].join("\n")));
    assert!(
        text.contains("fn twice(") && !text.contains("unused") && !text.contains("SECRET"),
        "{text}"
    );
}

#[test]
fn a_missing_hook_is_named_with_its_line() {
    assert_refused(
        with_hooks(&[ITEM, STEP].join("\n")),
        "kit/twice.wgsl:2",
        "nothing fills the hook `TIMES`",
    );
    let needs_user = file("host", "@hook fn keep(item: u32) -> bool;\nimport user::keep;");
    assert_refused(needs_user.clone(), "host:2", "`user` is not linked");
    let program = needs_user.with_module("user", file("theirs", "fn kep() {}"));
    assert_refused(program, "theirs:1", "must declare `fn keep(item: u32) -> bool`, for host:1");
}

#[test]
fn a_doubled_hook_is_named_with_both_lines() {
    assert_refused(
        with_hooks(&[ITEM, TIMES, STEP, STEP].join("\n")),
        "hooks:4",
        "also declared at hooks:3",
    );
    let program = with_hooks(&[ITEM, TIMES, STEP].join("\n")).with_constant("TIMES", 3);
    assert_refused(program, "hooks:2", "`TIMES` is also declared at <constants>:1");
    assert_refused(
        "@hook alias T;\n@hook alias T;\nalias T = u32;",
        "wgsl:2",
        "also declared at wgsl:1",
    );
}

#[test]
fn a_mistyped_hook_is_named_with_both_lines() {
    let wanted = "`fn step(item: vec2<u32>, pair: array<vec2<u32>, 3>) -> vec2<u32>`, for the hook at kit/twice.wgsl:3";
    for step in [
        "fn step(item: vec2i, pair: array<Item, 3>) -> Item { return Item(); }",
        "fn step(item: Item, pair: array<Item, 4>) -> Item { return item; }",
        "fn step(item: Item) -> Item { return item; }",
        "fn step(item: Item, pair: array<Item, 3>) { }",
        "const step = 1u;",
    ] {
        assert_refused(with_hooks(&[ITEM, TIMES, step].join("\n")), "hooks:3", wanted);
    }
    for times in ["const TIMES = 3;", "const TIMES: f32 = 3;", "override TIMES = 3u;"] {
        let wanted = "`const TIMES: u32`, for the hook at kit/twice.wgsl:2";
        assert_refused(with_hooks(&[ITEM, times, STEP].join("\n")), "hooks:2", wanted);
    }
    assert_refused("\n@hook fn has_a_body() {}", "wgsl:2", "a hook is");
}

#[test]
fn a_bad_import_is_named_with_its_line() {
    for (import, complaint) in [
        ("import lanework::lib::wide::negated_if;", "not `public`"),
        ("import lanework::lib::wide::u64_pow;", "has no `u64_pow`"),
        ("import lanework::lib::narrow::a;", "no file"),
        ("import package::a::b;", "no file"),
        ("import super::a;", "is not linked"),
        ("import linker::nothing;", "supplies no `nothing`"),
        ("import lanework::lib::wide::*;", "has the form"),
        ("import wide;", "has the form"),
        ("import own::a;", "by way of itself"),
    ] {
        let program = Program::new(format!("\n{import}"));
        let program = if import.contains("own") {
            Program::default().with_module("own", program)
        } else {
            program
        };
        assert_refused(program, "wgsl:2", complaint);
    }
    assert_refused(
        Program::default().with_module("a b", "const A = 1;"),
        "wgsl:1",
        "cannot be called",
    );
}

#[test]
fn conditions_choose_among_declarations() {
    let source = "@hook const WIDE: bool; const N = 4u;
        @if(WIDE && N > 2u) const A = 1; @if(!WIDE) const A = 2; @if(!WIDE) import missing::B;";
    assert_eq!(linked(Program::new(source).with_flag("WIDE", true)), "const N = 4u; const A = 1;");
    assert_refused(
        Program::new(source).with_flag("WIDE", false),
        "wgsl:2",
        "`missing` is not linked",
    );
    assert_refused("\n@if(1) const A = 1;", "wgsl:2", "a constant `bool`");
}

#[test]
fn a_name_changes_only_where_it_would_change_a_meaning() {
    let module = "const SIZE = 1u; fn max(a: u32, b: u32) -> u32 { return SIZE; } fn other() {}";
    let root = "import lib::other as run; const SIZE = 2u;
        fn f(other: u32) -> u32 { run(); return max(SIZE, lib::max(other, 0u)); }";
    let expected = "const SIZE = 2u; \
        fn f(other: u32) -> u32 { lib_other(); return max(SIZE, lib_max(other, 0u)); } \
        const lib_SIZE = 1u; fn lib_max(a: u32, b: u32) -> u32 { return lib_SIZE; } fn lib_other() {}";
    assert_eq!(linked(Program::new(root).with_module("lib", module)), expected);
    // What a module does not import stays unknown to it.
    assert_refused(
        Program::new("const A = 1;").with_module("lib", "\nconst B = A;"),
        "wgsl:2",
        "`A`",
    );
}

#[test]
fn each_module_has_bind_groups_of_its_own() {
    let variable = |group| format!("\n@group({group}) @binding({group}) var<storage> data: u32;");
    let program = |group| file("host", &variable(0)).with_module("user", variable(group));
    assert_refused(
        program(0),
        "wgsl:2",
        "group 0 belongs to host; put your variables in `@group(1)`",
    );
    assert!(parsed(program(1)).is_ok());
}

#[test]
fn no_fragment_makes_the_linker_panic() {
    let source = [ITEM, TIMES, STEP, "@if(true) public import a::{b, c as d}; @hook fn h(a: u32) -> u32;",
        "struct S { @builtin(position) a: u32 } var<private> v: S; @compute @workgroup_size(1) fn m(s: S) {",
        "const c = 1u; /* @unroll */ for (var k = 0u; k < c; k++) { let x = v.a; } }"].join(" ");
    let tokens: Vec<_> =
        crate::syntax::token::tokens(&source).iter().map(|token| token.text).collect();
    let module = "const b = 1; const c = 2; ";
    let mut refused = 0;
    for (first, len) in (0..tokens.len()).flat_map(|first| (1..9).map(move |len| (first, len))) {
        let cut = [&tokens[..first], &tokens[(first + len).min(tokens.len())..]].concat().join(" ");
        let program =
            Program::new(cut).with("fn h(a: u32) -> u32 { return a; }").with_module("a", module);
        refused += usize::from(program.link(Target::default()).is_err());
    }
    assert!(refused > 100);
}
