use super::*;

const TARGET: Target = Target { immediates: false, naga30: false };

fn linked(source: &str) -> String {
    let linked = Program::new(source).link(TARGET).unwrap();
    linked.source().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn refusal(source: &str) -> (u32, String) {
    let error = Program::new(source).link(TARGET).unwrap_err();
    (error.line, error.message)
}

#[test]
fn nested_loops_unroll() {
    let source = "const N = 2u; fn f() { /* @unroll */ for (var i = 0u; i < N; i++) {
        /* @unroll */ for (var j = 0u; j < 1u; j++) { g(i, j); } } }";
    let copy = |i| format!("{{ const i = {i}u; {{ const j = 0u; g(i, j); }} }}");
    assert_eq!(linked(source), format!("const N = 2u; fn f() {{ {} {} }}", copy(0), copy(1)));
}

#[test]
fn loops_that_cannot_unroll_are_refused() {
    for (header, body, complaint) in [
        ("var k = 1u; k < 2u; k++", "", "has the form"),
        ("var k = 0u; k < UNKNOWN; k++", "", "bound"),
        ("var k = 0u; k < 2000u; k++", "", "bound"),
        ("var k = 0u; k < 2u; k++", "break;", "`break`"),
    ] {
        let (line, message) =
            refusal(&format!("fn f() {{\n/* @unroll */ for ({header}) {{ {body} }} }}"));
        assert!(line == 2 && message.contains(complaint), "{line}: {message}");
    }
}

#[test]
fn offsets_map_back_through_unrolling() {
    let text = "\r\n// é\r\nfn f() {\r\n/* @unroll */ for (var k = 0u; k < 3u; k++) {\r\n  g();\r\n  oops();\r\n}}";
    let program = Program::new("const A = 1;").with(Fragment::new("mine.wgsl", text));
    let linked = program.link(TARGET).unwrap();
    let found = linked.diagnose(linked.source().rfind("oops"), &std::fmt::Error);
    assert_eq!((&*found.file, found.line, &*found.source_line), ("mine.wgsl", 6, "oops();"));
}

#[test]
fn directives_are_hoisted() {
    let program = Program::new("const A = 1;").with("\u{feff}enable f16, subgroups; const B = 1h;");
    let linked = program.link(TARGET).unwrap();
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
fn an_unfinished_fragment_is_blamed_itself() {
    assert_eq!(refusal("\nfn f() {\n if true { }"), (2, "this `{` is never closed".into()));
    assert_eq!(refusal("const A = 1;\n/* open"), (2, "this comment is never closed".into()));
    assert_eq!(refusal("const A = 1;\nconst B = 2").0, 2);
}

#[test]
fn an_entry_point_takes_each_builtin_directly_and_once() {
    let source = "alias Place = Invocation;
        @compute @workgroup_size(1)
        fn main(group: Workgroup, @builtin(workgroup_id) id: vec3u, at: Place) { f(at); }";
    let expected = "fn main(@builtin(num_workgroups) lanework_num_workgroups: vec3<u32>, \
        @builtin(local_invocation_index) lanework_local_invocation_index: u32, \
        @builtin(workgroup_id) id: vec3u, ) { let group = Workgroup(id, lanework_num_workgroups, ); \
        let at = Place(id, lanework_num_workgroups, lanework_local_invocation_index, ); f(at); }";
    assert!(linked(source).contains(expected), "{}", linked(source));
}

#[test]
fn an_entry_point_keeps_its_lines() {
    let text = "@compute @workgroup_size(1) fn main(\r\n group:\r\n Workgroup, // which\r\n) {\r\n oops(); }";
    let linked = Program::new(text).link(TARGET).unwrap();
    let found = linked.diagnose(linked.source().find("oops"), &std::fmt::Error);
    assert_eq!((found.line, &*found.source_line), (5, "oops(); }"));
}

#[test]
fn limits_are_on_chains_and_not_on_lists() {
    let table = format!("const TABLE = array({});", "-1.5 * 2.0, ".repeat(10_000));
    let tests = format!("fn f() {{ {} }}", "if true { } else { } ".repeat(2000));
    assert!(Program::new(table).with(tests).link(TARGET).is_ok());
}
