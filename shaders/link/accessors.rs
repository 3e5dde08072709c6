//! Defines the functions through which a kernel sees what changes from call to call.
//!
//! A program gets an accessor by calling it without declaring it.

use std::fmt::Write;

use super::outline::Outline;
use super::{Fragment, Target};

/// The variable that holds every accessor's data, in a struct member of the accessor's name.
pub const CALL_VARIABLE: &str = "lanework_call";
/// The member of [`CALL_VARIABLE`] whose bit n is set if length n is held on the GPU.
pub const COUNTED_MEMBER: &str = "lanework_counted";
/// The uniform that holds the GPU lengths.
pub const LENGTHS_VARIABLE: &str = "lanework_lengths";
/// Where length 0 lies in [`LENGTHS_VARIABLE`]. Indirect arguments come before it.
pub const FIRST_LENGTH_WORD: usize = 4;

/// The accessors that a program calls, by function name.
#[derive(Clone, Debug, Default)]
pub struct Accessors {
    /// `params()` for `struct Params`, and `blur_params()` for `struct BlurParams`.
    pub params: Vec<String>,
    /// `x_start()`: where the slice bound to the variable `x` begins in it.
    pub starts: Vec<String>,
    /// `x_len()`: the length bound as `x`, or for `grid_len()`, that of the grid.
    pub lengths: Vec<String>,
    workgroup_size: bool,
}

impl Accessors {
    /// The accessor for the number of threads in a workgroup.
    pub const WORKGROUP_SIZE: &str = "lanework_workgroup_size";

    pub(super) fn wanted_by(outline: &Outline) -> Self {
        let mut wanted = Self::default();
        for name in outline.called.iter().filter(|name| !outline.declares(name)) {
            if name.ends_with("params") && outline.declares(&camel_case(name)) {
                wanted.params.push(name.clone());
            } else if name.strip_suffix("_start").is_some_and(|stem| outline.declares(stem)) {
                wanted.starts.push(name.clone());
            } else if name.ends_with("_len") {
                wanted.lengths.push(name.clone());
            }
            wanted.workgroup_size |= name == Self::WORKGROUP_SIZE;
        }
        wanted
    }

    pub(super) fn define(&self, target: Target) -> Option<Fragment> {
        let mut members = String::new();
        let mut functions = String::new();
        let mut accessor = |name: &str, attribute: &str, ty: &str, value: &str| {
            let _ = writeln!(members, "    {attribute}{name}: {ty},");
            let _ = writeln!(functions, "fn {name}() -> {ty} {{ return {value}; }}");
        };
        let member = |name: &str| format!("{CALL_VARIABLE}.{name}");

        // A uniform wants a struct, and whatever follows one, on 16 bytes.
        for name in &self.params {
            accessor(name, "@align(16) ", &camel_case(name), &member(name));
        }
        accessor(COUNTED_MEMBER, "@align(16) ", "u32", &member(COUNTED_MEMBER));
        let size = self.workgroup_size.then_some(Self::WORKGROUP_SIZE);
        for name in self.starts.iter().map(String::as_str).chain(size) {
            accessor(name, "", "u32", &member(name));
        }
        for (slot, name) in self.lengths.iter().enumerate() {
            let word = FIRST_LENGTH_WORD + slot;
            let on_gpu = format!("{LENGTHS_VARIABLE}[{}][{}]", word / 4, word % 4);
            let is_counted = format!("({COUNTED_MEMBER}() & {}u) != 0u", 1u32 << (slot % 32));
            accessor(name, "", "u32", &format!("select({}, {on_gpu}, {is_counted})", member(name)));
        }
        if members.lines().count() == 1 {
            return None;
        }

        let space = match target.immediates {
            true => "var<immediate>",
            false => "@group(0) @binding(998) var<uniform>",
        };
        let text = format!(
            "struct LaneworkCall {{\n{members}}}\n{space} {CALL_VARIABLE}: LaneworkCall;\n\
             @group(0) @binding(999) var<uniform> {LENGTHS_VARIABLE}: array<vec4<u32>, 8>;\n{functions}"
        );
        Some(Fragment::new("<accessors>", &text))
    }
}

fn camel_case(snake: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    snake.split('_').map(capitalised).collect()
}
