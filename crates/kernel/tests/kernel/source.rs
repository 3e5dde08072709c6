use lanework_kernel::{Error, Fragment, KernelCache, Program};

use crate::device::{open, plainest};
use crate::{INCREMENT, KERNELS, applied_to_one, kernel, on_one_word};

#[test]
fn a_byte_order_mark_crlf_and_any_script_are_welcome() {
    let source = on_one_word("// 倍にする 🦀\r\n let größe = 2u; /* × */\r\n x *= größe;");
    assert_eq!(applied_to_one(&kernel(&format!("\u{feff}{source}\r\n// fin"))), 2);
}

#[test]
fn a_mistake_is_placed_in_its_own_file_and_line() {
    // One for the linker, the parser, the name resolver and the validator.
    for mistake in ["fn f() {", "fn f() { let = 1; }", "const c = é;", "fn f() -> u32 { return; }"]
    {
        let text = format!("\u{feff}// naïve 🦀\r\n\r\n{mistake}\r\n");
        let program = Program::new(INCREMENT).with(Fragment::new("mine.wgsl", &text));
        assert_refused!(
            KERNELS.kernel(program, "main"),
            Error::Shader { file, line: 3, source_line, .. }
                if file == "mine.wgsl" && source_line == mistake
        );
    }
}

#[test]
fn a_name_that_is_declared_twice_is_blamed() {
    assert_refused!(
        KERNELS.kernel(Program::new(INCREMENT).with("const data = 1;"), "main"),
        Error::Shader { line: 1, message, .. } if message.contains("rename this one")
    );
}

#[test]
fn an_unknown_entry_point_lists_the_known_ones() {
    let unknown = KERNELS.kernel(INCREMENT, "mian");
    assert_refused!(unknown, Error::Invalid { reason, .. } if reason.contains(r#"["main"]"#));
    assert_refused!(KERNELS.kernel("", "main"), Error::Invalid { .. });
}

#[test]
fn a_program_that_asks_too_much_of_the_device_is_refused() {
    let kernels = KernelCache::new(&open(plainest()));
    assert_refused!(
        kernels.kernel(on_one_word("x = subgroupAdd(x);"), "main"),
        Error::Unsupported { .. }
    );
    let greedy = on_one_word("x = tile[x];") + "var<workgroup> tile: array<u32, 5000>;";
    assert_refused!(kernels.kernel(greedy, "main"), Error::Limit { value: 20_000, .. });
}
