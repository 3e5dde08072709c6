//! Element types as the shaders see them.

use crate::{Fragment, Program};

/// The scalars that elements are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named after the Rust types")]
pub enum Scalar {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
    F16,
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// The sign bit of its highest word, or 0 if it has none.
    pub(crate) fn sign_bit(self) -> u32 {
        if matches!(self, Self::U32 | Self::U64) { 0 } else { 1 << 31 }
    }

    /// Its name in WGSL and in Rust.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// One native WGSL scalar inside an element.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// What follows the element's name to reach it, such as `.bounds[1]`.
    pub path: String,
    /// Its type.
    pub scalar: Scalar,
    /// Its offset in bytes.
    pub offset: u32,
}

/// An element type as the shaders see it.
#[derive(Clone, Debug)]
pub struct Type {
    /// The WGSL type.
    pub name: String,
    /// The declarations that the name needs.
    pub definition: Option<Fragment>,
    /// The size in bytes: a multiple of 4, or 2 for `f16`.
    pub size: u32,
    /// The WGSL alignment in bytes.
    pub align: u32,
    /// Every scalar in it.
    pub leaves: Vec<Leaf>,
    /// For a number or a vector of numbers, the scalar and how many there are.
    pub number: Option<(Scalar, u32)>,
    /// The pairs of words in it that are 64-bit integers.
    pub wide: Vec<WideInteger>,
}

/// A `u64` or an `i64` that WGSL sees as a `vec2<u32>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideInteger {
    /// In bytes, within the value that holds it.
    pub offset: u32,
    /// Whether it is an `i64`.
    pub is_signed: bool,
}

/// A parameter of a user's function that holds 64-bit integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WideParameter {
    /// The function's name.
    pub function: &'static str,
    /// From 0.
    pub position: u32,
    /// Where they are in it.
    pub integers: Vec<WideInteger>,
}

impl Type {
    /// A scalar, or a vector of 2 or 4. A 64-bit integer is a `vec2<u32>`, low word first.
    pub fn number(scalar: Scalar, components: u32) -> Self {
        let number = Some((scalar, components));
        if matches!(scalar, Scalar::U64 | Scalar::I64) {
            let wide = vec![WideInteger { offset: 0, is_signed: scalar == Scalar::I64 }];
            return Self { number, wide, ..Self::number(Scalar::U32, 2) };
        }
        let leaf = |index| Leaf {
            path: if components == 1 { String::new() } else { format!("[{index}]") },
            scalar,
            offset: index * scalar.size(),
        };
        let name = match components {
            1 => scalar.name(),
            _ => format!("vec{components}<{}>", scalar.name()),
        };
        let (size, leaves) = (components * scalar.size(), (0..components).map(leaf).collect());
        Self { name, definition: None, size, align: size, leaves, number, wide: Vec::new() }
    }

    /// A scalar with its index: the result of argmin and argmax.
    pub fn indexed(scalar: Scalar) -> Self {
        let value = Self::number(scalar, 1);
        let name = format!("Indexed{scalar:?}");
        let text = format!("struct {name} {{ value: {}, index: u32 }}", value.name);
        let half = value.size.max(4);
        let nested = |leaf: Leaf| Leaf { path: format!(".value{}", leaf.path), ..leaf };
        let index = Leaf { path: ".index".into(), scalar: Scalar::U32, offset: half };
        let leaves = value.leaves.into_iter().map(nested).chain([index]).collect();
        let definition = Some(Fragment::new("<types>", &text));
        let (size, wide) = (2 * half, value.wide);
        Self { name, definition, size, align: half, leaves, number: None, wide }
    }

    /// The same with a word after the index, for where it counts from.
    pub(crate) fn indexed_from_origin(scalar: Scalar) -> Self {
        let (mut ty, value) = (Self::indexed(scalar), Self::number(scalar, 1).name);
        let (name, offset) = (format!("lanework_{}", ty.name), ty.align + 4);
        let text = format!("struct {name} {{ value: {value}, index: u32, origin: u32 }}");
        ty.leaves.push(Leaf { path: ".origin".into(), scalar: Scalar::U32, offset });
        Self { name, definition: Some(Fragment::new("<types>", &text)), size: offset + 4, ..ty }
    }

    pub(crate) fn words(&self) -> u32 {
        self.size.div_ceil(4)
    }

    /// `alias <role> = <this type>`, with the definition.
    pub(crate) fn alias(&self, role: &str) -> Program {
        let alias = Fragment::new("<types>", &format!("alias {role} = {};", self.name));
        self.definition.iter().cloned().fold(Program::new(alias), Program::with)
    }
}
