//! Generates the WGSL that moves an element as plain words.
//!
//! Buffers are always bound as words, in the widest vectors that divide the element, so that a
//! struct is loaded and stored as fast as a vector, and its padding is moved with it.

use std::fmt::Write;

use crate::types::{Leaf, Scalar, Type};
use crate::{Fragment, Program};

impl Type {
    /// The alias, and for the role `Item`: `RawItem` as it lies in a buffer, `ITEM_WORDS`,
    /// `item_to_words`, `item_from_words`, `pack_item`, `unpack_item`, `raw_item_to_words`,
    /// `lanework_raw_item` for the way back, and `raw_items_differ`.
    pub(crate) fn declare(&self, role: &str) -> Program {
        let (lower, count) = (role.to_lowercase(), self.words());
        let words = format!("array<u32, {count}>");
        let (mut encode, mut decode) = (String::new(), String::new());
        for leaf in &self.leaves {
            let (to_words, from_words) = leaf_codec(leaf);
            let _ = write!(encode, "\n    {to_words}");
            let _ = write!(decode, "\n    x{} = {from_words};", leaf.path);
        }
        let whole = raw_codec(count);
        let (raw, raw_to_words, raw_from_words) = match self.size {
            2 => ("f16".into(), format!("{lower}_to_words(raw)"), format!("{lower}_from_words(w)")),
            _ => (whole.name, whole.to_words, whole.from_words),
        };
        let differences: Vec<_> = (0..count).map(|at| format!("(x[{at}] ^ y[{at}])")).collect();
        let differences = differences.join(" | ");
        // An f16 is its own raw form, and a trip through words could change a NaN's bits.
        let (pack, unpack) = match self.size {
            2 => ("x".into(), "raw".into()),
            _ => (raw_from_words.clone(), format!("{lower}_from_words({raw_to_words})")),
        };
        let text = format!(
            "alias Raw{role} = {raw};
fn {lower}_to_words(x: {role}) -> {words} {{\n    var w: {words};{encode}\n    return w;\n}}
fn {lower}_from_words(w: {words}) -> {role} {{\n    var x: {role};{decode}\n    return x;\n}}
fn raw_{lower}_to_words(raw: Raw{role}) -> {words} {{ return {raw_to_words}; }}
fn lanework_raw_{lower}(w: {words}) -> Raw{role} {{ return {raw_from_words}; }}
fn pack_{lower}(x: {role}) -> Raw{role} {{ let w = {lower}_to_words(x); return {pack}; }}
fn unpack_{lower}(raw: Raw{role}) -> {role} {{ return {unpack}; }}
fn raw_{lower}s_differ(a: Raw{role}, b: Raw{role}) -> bool {{
    let x = raw_{lower}_to_words(a);
    let y = raw_{lower}_to_words(b);
    return ({differences}) != 0u;
}}"
        );
        self.alias(role)
            .with(whole.declaration)
            .with(Fragment::new("<types>", &text))
            .with_constant(&format!("{}_WORDS", role.to_uppercase()), count)
    }
}

/// The statement that puts a leaf of `x` into the words `w`, and the expression that takes it out.
fn leaf_codec(leaf: &Leaf) -> (String, String) {
    let (x, ty) = (format!("x{}", leaf.path), leaf.scalar.name());
    let (low, high) = (format!("w[{}]", leaf.offset / 4), format!("w[{}]", leaf.offset / 4 + 1));
    match leaf.scalar {
        Scalar::U32 | Scalar::I32 | Scalar::F32 => {
            (format!("{low} = bitcast<u32>({x});"), format!("bitcast<{ty}>({low})"))
        }
        Scalar::F16 => (
            format!("{low} |= pack2x16float(vec2(f32({x}), 0.0)) << {}u;", leaf.offset % 4 * 8),
            format!("f16(unpack2x16float({low})[{}])", leaf.offset % 4 / 2),
        ),
        Scalar::F64 => (
            format!("{low} = f64_to_words({x}).x; {high} = f64_to_words({x}).y;"),
            format!("f64_from_words(vec2({low}, {high}))"),
        ),
        Scalar::U64 | Scalar::I64 => (
            format!("{low} = u32(bitcast<u64>({x})); {high} = u32(bitcast<u64>({x}) >> 32u);"),
            format!("bitcast<{ty}>(u64({low}) | (u64({high}) << 32u))"),
        ),
    }
}

/// The widest type of a number of words.
pub(crate) struct Raw {
    pub name: String,
    pub declaration: Fragment,
    /// An expression from `raw` to its words.
    to_words: String,
    /// An expression from the words `w` back.
    from_words: String,
}

pub(crate) fn raw_codec(count: u32) -> Raw {
    let width = 1 << count.trailing_zeros().min(2);
    let pack = if width == 1 { "u32".to_owned() } else { format!("vec{width}<u32>") };
    let packs = count / width;
    let list =
        |len: u32, item: &dyn Fn(u32) -> String| (0..len).map(item).collect::<Vec<_>>().join(", ");
    let index = |len: u32, at: u32| if len == 1 { String::new() } else { format!("[{at}]") };

    let to_words =
        list(count, &|at| format!("raw{}{}", index(packs, at / width), index(width, at % width)));
    let from_words =
        list(packs, &|p| format!("{pack}({})", list(width, &|c| format!("w[{}]", p * width + c))));
    let name = format!("Words{count}");
    let (ty, from_words) = match packs {
        1 => (pack, from_words),
        _ => (format!("array<{pack}, {packs}>"), format!("{name}({from_words})")),
    };
    // naga gives each alias of an array a SPIR-V type of its own, and does not convert between them.
    // So every role of one size shares this one.
    let declaration = Fragment::new("<types>", &format!("alias {name} = {ty};"));
    Raw { name, declaration, to_words: format!("array<u32, {count}>({to_words})"), from_words }
}
