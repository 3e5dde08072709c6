//! Generated WGSL, which can be long and deep enough to overflow a compiler's stack.

use lanework_kernel::Error;

use crate::{KERNELS, applied_to_one, kernel, on_one_word};

fn added_terms(terms: usize) -> String {
    on_one_word(&format!("x = x{};", " + x".repeat(terms - 1)))
}

fn else_ifs(branches: usize) -> String {
    let branch = |at| format!("if x == {at}u {{ x = {at}u + 6u; }} else ");
    on_one_word(&format!("{} {{ }}", (1..=branches).rev().map(branch).collect::<String>()))
}

fn unrolled(bounds: &[usize]) -> String {
    let opening = |bound| format!("/* @unroll */ for (var k = 0u; k < {bound}u; k++) {{ ");
    let openings: String = bounds.iter().map(opening).collect();
    on_one_word(&format!("{openings} x++; {}", "}".repeat(bounds.len())))
}

fn parentheses(pairs: usize) -> String {
    on_one_word(&format!("x = {}x + 1u{};", "(".repeat(pairs), ")".repeat(pairs)))
}

/// Each constant comes before the one that it uses, so a compiler has to follow the whole chain.
fn constants(count: usize) -> String {
    let chain: String = (0..count).map(|at| format!("const C{at} = C{} + 1u;\n", at + 1)).collect();
    format!("{chain} const C{count} = 0u; {}", on_one_word("x = C0;"))
}

#[test]
fn a_program_past_a_limit_gets_a_short_error_that_names_it() {
    let cases = [
        (added_terms(50_000), "4096 operators"),
        (else_ifs(3000), "1024 `else` branches"),
        (unrolled(&[1; 20_000]), "127 braces"),
        (unrolled(&[1024, 256]), "131072 unrolled copies"),
        (parentheses(100_000), "200 brackets"),
        (on_one_word(&format!("x = {}x;", "~".repeat(100_000))), "4096 operators"),
        (on_one_word(&format!("x = vec2(x){}.x;", ".xy".repeat(100_000))), "4096 operators"),
        (constants(100_000), "16384 declarations"),
        (format!("{}{}", on_one_word(""), "/* ".repeat(100_000)), "never closed"),
        (on_one_word(&format!("x = {};", "y".repeat(100_000))), "no definition"),
    ];
    for (source, limit) in cases {
        assert_refused!(
            KERNELS.kernel(source, "main"),
            error @ Error::Shader { .. }
                if error.to_string().contains(limit) && error.to_string().len() < 1500
        );
    }
}

#[test]
fn a_program_within_the_limits_compiles_from_a_small_stack() {
    let cases = [
        (added_terms(4096), 4096),
        (else_ifs(50), 7),
        (unrolled(&[1; 100]), 2),
        (parentheses(90), 2),
        (constants(16_000), 16_000),
    ];
    for (source, expected) in cases {
        let small = std::thread::Builder::new().stack_size(256 << 10);
        let compiled = small.spawn(move || kernel(&source)).unwrap().join().unwrap();
        assert_eq!(applied_to_one(&compiled), expected);
    }
    // The entry point is looked for once the whole program has been checked.
    assert_refused!(KERNELS.kernel(else_ifs(1024), "other"), Error::Invalid { .. });
}
