//! Paths, which are kept with slashes so that a package's file is found without joining steps.

use crate::Fragment;
use crate::library::LIBRARY;
use crate::syntax::Lexer;

/// `a::b` as `a/b`.
pub fn slashed(path: &str) -> String {
    Lexer::new(path, 0).map(|it| if it.is_name() { it.text } else { "/" }).collect()
}

/// A path's module, and its last step.
pub fn split_path(path: &str) -> (&str, &str) {
    let slash = path.bytes().rposition(|byte| byte == b'/').expect("a path has two steps");
    (&path[..slash], &path[slash + 1..])
}

/// The file that `importer` means by `package/a/b` or `lanework/a/b`.
pub fn package_file(importer: &Fragment, module: &str) -> Option<&'static Fragment> {
    match module.strip_prefix("package/") {
        Some(path) => importer.package()?.file(path),
        None => LIBRARY.file(module.strip_prefix("lanework/")?),
    }
}
