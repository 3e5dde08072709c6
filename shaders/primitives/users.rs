//! Linking the user's WGSL.

use lanework_shaders::authoring::ElementType;
use lanework_shaders::{Fragment, Program};

/// The module that holds all of the user's WGSL for one primitive, so that its pieces share names.
pub const USERS_MODULE: &str = "user";

/// `program` with that module: the `sources`, and the structs of the `elements`. They may use what
/// `prelude` imports.
pub fn with_users<'a>(
    program: Program,
    sources: impl IntoIterator<Item = Fragment>,
    elements: impl IntoIterator<Item = &'a ElementType>,
    prelude: &str,
) -> Program {
    let definitions = elements.into_iter().filter_map(|element| element.definition().cloned());
    let fragments: Vec<_> = definitions.chain(sources).collect();
    if fragments.is_empty() {
        return program;
    }
    let module = fragments.into_iter().fold(Program::default(), Program::with);
    program.with_module(USERS_MODULE, module.with_prelude(Fragment::new("<prelude>", prelude)))
}
