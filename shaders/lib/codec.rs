//! Generates the WGSL that fills the hooks of element.wgsl.

use std::fmt::Write;

use super::element::{ElementType, ItemSource, Leaf, ScalarType};
use super::record::Member;
use crate::Fragment;

pub fn of(ty: &ElementType) -> Fragment {
    let (count, is_half) = (ty.words(), ty.scalar() == Some(ScalarType::F16));
    let packed_bits = ty.packed_bits();
    let (words, raw) = (format!("array<u32, {count}>"), Raw::of(count));
    let name =
        if ty.definition.is_some() { format!("definition::{}", ty.name) } else { ty.name.clone() };
    let (mut encode, mut decode) = (String::new(), String::new());
    for leaf in &ty.leaves {
        let (to_words, from_words) =
            if packed_bits == 0 { leaf_codec(leaf) } else { packed_codec(leaf, packed_bits) };
        let _ = write!(encode, "\n    {to_words}");
        let _ = write!(decode, "\n    x{} = {from_words};", leaf.path);
    }
    for Member { name, word, .. } in ty.members.iter().filter(|member| member.ty.is_none()) {
        let _ = write!(encode, "\n    w[{word}] = u32(x.{name});");
        let _ = write!(decode, "\n    x.{name} = w[{word}] != 0u;");
    }
    let (raw, raw_to_words, raw_from_words) = match is_half {
        true => ("f16".into(), "to_words(raw)".into(), "from_words(w)".into()),
        false => {
            let each = list(count, |at| format!("raw{}", raw.word(at)));
            (raw.name(), format!("{words}({each})"), raw.of_words())
        }
    };
    let [is_index, is_texel, is_row] =
        [ItemSource::Index, ItemSource::Texture, ItemSource::Columns].map(|it| ty.source == it);
    let channel = ty.scalar().filter(|_| is_texel).map_or("f32", ScalarType::name);
    let text = format!(
        "alias Type = {name};
alias Raw = {raw};
const WORDS = {count}u;
const IS_HALF = {is_half};
const PACKED_BITS = {packed_bits}u;
const IS_INDEX = {is_index};
const IS_TEXEL = {is_texel};
const IS_ROW = {is_row};
alias Texture = texture_2d<{channel}>;
fn to_words(x: Type) -> {words} {{\n    var w: {words};{encode}\n    return w;\n}}
fn from_words(w: {words}) -> Type {{\n    var x: Type;{decode}\n    return x;\n}}
fn raw_to_words(raw: Raw) -> {words} {{ return {raw_to_words}; }}
fn raw_from_words(w: {words}) -> Raw {{ return {raw_from_words}; }}"
    );
    Fragment::generated("<element>", &text)
}

/// The statement that puts a leaf of `x` into the words `w`, and the expression that takes it out.
fn leaf_codec(leaf: &Leaf) -> (String, String) {
    let (x, ty) = (format!("x{}", leaf.path), leaf.scalar.name());
    let (low, high) = (format!("w[{}]", leaf.offset / 4), format!("w[{}]", leaf.offset / 4 + 1));
    match leaf.scalar {
        ScalarType::F16 => (
            format!("{low} |= pack2x16float(vec2(f32({x}), 0.0)) << {}u;", leaf.offset % 4 * 8),
            format!("f16(unpack2x16float({low})[{}])", leaf.offset % 4 / 2),
        ),
        ScalarType::F64 => {
            let bits = "lanework::lib::f64_bits";
            (
                format!(
                    "{low} = {bits}::f64_to_words({x}).x; {high} = {bits}::f64_to_words({x}).y;"
                ),
                format!("{bits}::f64_from_words(vec2({low}, {high}))"),
            )
        }
        ScalarType::U64 | ScalarType::I64 => (
            format!("{low} = u32(bitcast<u64>({x})); {high} = u32(bitcast<u64>({x}) >> 32u);"),
            format!("bitcast<{ty}>(u64({low}) | (u64({high}) << 32u))"),
        ),
        _ => (format!("{low} = bitcast<u32>({x});"), format!("bitcast<{ty}>({low})")),
    }
}

/// The same for an integer of so many `bits`, which is in the low end of a word.
fn packed_codec(leaf: &Leaf, bits: u32) -> (String, String) {
    let (ty, spare) = (leaf.scalar.name(), 32 - bits);
    (
        format!("w[0] = bitcast<u32>(x) & {}u;", u32::MAX >> spare),
        format!("bitcast<{ty}>(w[0] << {spare}u) >> {spare}u"),
    )
}

/// A number of words, as the widest vectors that divide it.
pub struct Raw {
    vectors: u32,
    width: u32,
}

impl Raw {
    pub fn of(words: u32) -> Self {
        let width = 1 << words.trailing_zeros().min(2);
        Self { vectors: words / width, width }
    }

    pub fn align(&self) -> u32 {
        4 * self.width
    }

    pub fn name(&self) -> String {
        match self.vectors {
            1 => self.vector(),
            vectors => format!("array<{}, {vectors}>", self.vector()),
        }
    }

    /// What follows the name of one to reach its word `at`.
    pub fn word(&self, at: u32) -> String {
        let index = |len: u32, at: u32| if len == 1 { String::new() } else { format!("[{at}]") };
        index(self.vectors, at / self.width) + &index(self.width, at % self.width)
    }

    /// An expression that makes one of the words `w`.
    fn of_words(&self) -> String {
        let words = |vector| list(self.width, |at| format!("w[{}]", vector * self.width + at));
        let vectors = list(self.vectors, |vector| format!("{}({})", self.vector(), words(vector)));
        if self.vectors == 1 { vectors } else { format!("{}({vectors})", self.name()) }
    }

    fn vector(&self) -> String {
        if self.width == 1 { "u32".into() } else { format!("vec{}<u32>", self.width) }
    }
}

fn list(len: u32, item: impl Fn(u32) -> String) -> String {
    (0..len).map(item).collect::<Vec<_>>().join(", ")
}
