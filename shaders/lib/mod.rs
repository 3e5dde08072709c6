//! The modules that any program may link, which are `lanework::` to an import.

mod codec;
pub mod element;
mod mirror;
#[path = "operators/operation.rs"]
pub mod operation;
mod record;

use crate::authoring::Package;
use crate::{Fragment, Program};

macro_rules! library {
    ($($path:literal),+ $(,)?) => {
        Package::new("shaders", &[$(($path, include_str!(concat!("../", $path, ".wgsl")))),+])
    };
}

/// Every file of `lib/` and `workgroup/`.
pub static LIBRARY: Package = library![
    "lib/clear",
    "lib/element",
    "lib/f64_bits",
    "lib/grid",
    "lib/operators/arg_extreme",
    "lib/operators/arithmetic",
    "lib/operators/componentwise",
    "lib/operators/custom",
    "lib/operators/extreme",
    "lib/operators/marked_sum",
    "lib/operators/moments",
    "lib/operators/operator",
    "lib/operators/order",
    "lib/operators/tally",
    "lib/prelude",
    "lib/resolve_length",
    "lib/wide",
    "workgroup/carry",
    "workgroup/collective",
    "workgroup/scan",
    "workgroup/thread",
];

pub(crate) fn file(path: &str) -> &'static Fragment {
    LIBRARY.file(path).expect("the library lists each of its files")
}

pub(crate) fn program(path: &str) -> Program {
    Program::new(file(path).clone())
}

/// Imports that choose what fills a module's hooks. They may name what the library keeps to itself.
pub(crate) fn wiring(imports: &str) -> Fragment {
    Fragment::in_package(&LIBRARY, "<wiring>", imports)
}

/// Every module-scope name in `file`, if it parses: declared, imported or a hook.
pub fn names_in(file: &Fragment) -> impl Iterator<Item = &str> {
    file.parsed().into_iter().flat_map(|parsed| &parsed.items).map(|it| it.name.within(file.text()))
}

/// The kernels that may run before another. `resolve_length` copies a GPU length for it, and `clear` zeroes
/// words, and can do the same on the way.
pub fn preparers() -> Program {
    program("lib/clear")
}
