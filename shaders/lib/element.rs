//! Element types as the shaders see them.

use super::codec;
use super::record::Member;
use crate::program::Role;
use crate::{Fragment, Program};

/// The size of the largest element, in bytes.
pub const LARGEST_ELEMENT: u32 = 256;

/// The scalars that elements are made of.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// assert_eq!((ScalarType::F16.size(), ScalarType::F16.is_float()), (2, true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "named after the Rust types")]
pub enum ScalarType {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
    F16,
    U8,
    I8,
    U16,
    I16,
}

impl ScalarType {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::F16 | Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it has negative values.
    pub fn is_signed(self) -> bool {
        !matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Its name in Rust.
    pub fn name(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::I32 => "i32",
            Self::F32 => "f32",
            Self::U64 => "u64",
            Self::I64 => "i64",
            Self::F64 => "f64",
            Self::F16 => "f16",
            Self::U8 => "u8",
            Self::I8 => "i8",
            Self::U16 => "u16",
            Self::I16 => "i16",
        }
    }

    /// What WGSL computes on, which has no integers of under 32 bits.
    pub(crate) fn widened(self) -> Self {
        match self {
            Self::U8 | Self::U16 => Self::U32,
            Self::I8 | Self::I16 => Self::I32,
            other => other,
        }
    }
}

/// One native WGSL scalar inside an element.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// What follows the element's name to reach it, such as `.bounds[1]`.
    pub path: String,
    /// Its type.
    pub scalar: ScalarType,
    /// Its offset in bytes.
    pub offset: u32,
}

/// A `u64` or an `i64` that WGSL sees as a `vec2<u32>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideInteger {
    /// In bytes, within the value that holds it.
    pub offset: u32,
    /// Whether it is an `i64`.
    pub is_signed: bool,
}

/// An element's type in WGSL, once it is known to be laid out as the Rust type is. It comes from
/// `element_type::<T>()`.
///
/// [`Program::with_element`] links it as a module that has:
///
/// ```wgsl
/// alias Type;                                      // what to compute on
/// alias Raw;                                       // what to bind: `array<item::Raw>`
/// fn unpack(raw: Raw) -> Type;                     // after a load
/// fn pack(value: Type) -> Raw;                     // before a store
/// fn differ(a: Raw, b: Raw) -> bool;               // in any bit
/// const WORDS: u32;
/// fn to_words(value: Type) -> array<u32, WORDS>;   // for shuffles and atomics
/// fn from_words(words: array<u32, WORDS>) -> Type;
/// ```
///
/// `Raw` is the widest vectors of words that divide the element. So a struct is loaded and stored as
/// fast as a vector, and its padding moves with it.
///
/// Integers of 8 and 16 bits share words, so a buffer of them is no `array<Raw>`. These serve any element, with
/// `at = x_start() + i`:
///
/// ```wgsl
/// const IS_PACKED: bool;                           // whether elements share words
/// const PER_CELL: u32;
/// alias Cell;                                      // to read: `from_cell(x[at / PER_CELL], at)`
/// fn from_cell(cell: Cell, at: u32) -> Raw;
/// alias SharedCell;                                // to write: `Raw`, or if packed, a struct of an atomic `word`
/// fn in_word(raw: Raw, at: u32) -> u32;            // if packed: clear `in_word(~0u, at)`, and then set this
/// ```
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// let byte = ElementType::of(ScalarType::U8);
/// let program = Program::new("@group(0) @binding(0) var<storage> input: array<item::Cell>;").with_element("item", &byte);
/// assert_eq!(byte.size(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct ElementType {
    pub(crate) name: String,
    pub(crate) definition: Option<Fragment>,
    pub(crate) size: u32,
    pub(crate) align: u32,
    pub(crate) leaves: Vec<Leaf>,
    /// For a number or a vector of numbers, the scalar and how many there are.
    pub(crate) number: Option<(ScalarType, u32)>,
    pub(crate) wide: Vec<WideInteger>,
    pub(crate) source: ItemSource,
    /// Empty unless it is made of other elements.
    pub(crate) members: Vec<Member>,
    /// Any other types that its definition names.
    pub(crate) named: Vec<ElementType>,
}

/// Where the items of an input come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ItemSource {
    /// Its buffer.
    #[default]
    Buffer,
    /// Each is its own index.
    Index,
    /// A texture.
    Texture,
    /// A buffer for each of its members.
    Columns,
}

impl ElementType {
    /// A scalar. A 64-bit integer is a `vec2<u32>`, low word first.
    pub fn of(scalar: ScalarType) -> Self {
        Self::number(scalar, 1)
    }

    /// Bytes that are only to be moved. `None` unless `size` is a multiple of 4, from 4 to
    /// [`LARGEST_ELEMENT`].
    pub fn opaque(size: u32) -> Option<Self> {
        (size.is_multiple_of(4) && (4..=LARGEST_ELEMENT).contains(&size)).then(|| {
            let raw = codec::Raw::of(size / 4);
            let leaf = |at| Leaf { path: raw.word(at), scalar: ScalarType::U32, offset: 4 * at };
            let (name, align, leaves) =
                (raw.name(), raw.align(), (0..size / 4).map(leaf).collect());
            Self {
                definition: None,
                ..Self::structure((name, "".into()), (size, align), leaves, Vec::new())
            }
        })
    }

    /// The type as WGSL writes it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The WGSL that declares it, if it is a struct.
    pub fn definition(&self) -> Option<&Fragment> {
        self.definition.as_ref()
    }

    /// The size in bytes: a multiple of 4, or that of a scalar of 8 or 16 bits.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The alignment in WGSL, in bytes.
    pub fn align(&self) -> u32 {
        self.align
    }

    /// Its `WORDS`.
    pub fn words(&self) -> u32 {
        self.size.div_ceil(4)
    }

    /// If it is a number or a vector of numbers, the type of those.
    pub fn scalar(&self) -> Option<ScalarType> {
        self.number.map(|(scalar, _)| scalar)
    }

    /// Whether an input of them has a buffer. An index and a texel have none, and a table's row has several.
    pub fn is_stored(&self) -> bool {
        self.source == ItemSource::Buffer
    }

    /// The same type, for items that come from `source`.
    #[doc(hidden)]
    pub fn from_source(self, source: ItemSource) -> Self {
        Self { source, ..self }
    }

    /// For integers that share words, their bits. Otherwise 0.
    pub(crate) fn packed_bits(&self) -> u32 {
        self.scalar()
            .filter(|scalar| scalar.widened() != *scalar)
            .map_or(0, |scalar| 8 * scalar.size())
    }

    /// A scalar, or a vector of 2 to 4.
    #[doc(hidden)]
    pub fn number(scalar: ScalarType, components: u32) -> Self {
        let number = Some((scalar, components));
        if matches!(scalar, ScalarType::U64 | ScalarType::I64) {
            let wide = vec![WideInteger { offset: 0, is_signed: scalar.is_signed() }];
            return Self { number, wide, ..Self::number(ScalarType::U32, 2) };
        }
        if scalar.widened() != scalar {
            return Self { number, size: scalar.size(), ..Self::of(scalar.widened()) };
        }
        let leaf = |index| Leaf {
            path: if components == 1 { String::new() } else { format!("[{index}]") },
            scalar,
            offset: index * scalar.size(),
        };
        let name = match components {
            1 => scalar.name().to_owned(),
            _ => format!("vec{components}<{}>", scalar.name()),
        };
        let (size, leaves) = (components * scalar.size(), (0..components).map(leaf).collect());
        let (align, wide, source) = (size.next_power_of_two(), Vec::new(), ItemSource::Buffer);
        Self {
            name,
            definition: None,
            size,
            align,
            leaves,
            number,
            wide,
            source,
            members: vec![],
            named: vec![],
        }
    }

    /// The struct `name` in `definition`, with its size and alignment.
    #[doc(hidden)]
    pub fn structure(
        (name, definition): (String, Fragment),
        (size, align): (u32, u32),
        leaves: Vec<Leaf>,
        wide: Vec<WideInteger>,
    ) -> Self {
        let (definition, source) = (Some(definition), ItemSource::Buffer);
        Self {
            name,
            definition,
            size,
            align,
            leaves,
            number: None,
            wide,
            source,
            members: vec![],
            named: vec![],
        }
    }

    /// A scalar with its index: the result of argmin and argmax.
    #[doc(hidden)]
    pub fn indexed(scalar: ScalarType) -> Self {
        let value = Self::of(scalar);
        let name = format!("Indexed{scalar:?}");
        let text = format!("struct {name} {{ value: {}, index: u32 }}", value.name);
        let half = value.size.max(4);
        let nested = |leaf: Leaf| Leaf { path: format!(".value{}", leaf.path), ..leaf };
        let index = Leaf { path: ".index".into(), scalar: ScalarType::U32, offset: half };
        let leaves = value.leaves.into_iter().map(nested).chain([index]).collect();
        let definition = Fragment::generated("<types>", &text);
        Self::structure((name, definition), (2 * half, half), leaves, value.wide)
    }

    /// The same with a word after the index, for where it counts from.
    pub(crate) fn indexed_from_origin(scalar: ScalarType) -> Self {
        let (mut ty, value) = (Self::indexed(scalar), Self::of(scalar).name);
        let (name, offset) = (format!("{}FromOrigin", ty.name), ty.align + 4);
        let text = format!("struct {name} {{ value: {value}, index: u32, origin: u32 }}");
        ty.leaves.push(Leaf { path: ".origin".into(), scalar: ScalarType::U32, offset });
        let definition = Some(Fragment::generated("<types>", &text));
        Self { name, definition, size: offset + 4, ..ty }
    }

    /// The result of `Operator::moments`; see moments.wgsl.
    #[doc(hidden)]
    pub fn moments() -> Self {
        let text = "struct Moments { count: u32, origin: f32, offset: f32, squares: f32 }";
        let leaf = |(at, name): (u32, &str)| {
            let scalar = if at == 0 { ScalarType::U32 } else { ScalarType::F32 };
            Leaf { path: format!(".{name}"), scalar, offset: 4 * at }
        };
        let leaves = (0..).zip(["count", "origin", "offset", "squares"]).map(leaf).collect();
        Self::structure(
            ("Moments".into(), Fragment::generated("<types>", text)),
            (16, 4),
            leaves,
            Vec::new(),
        )
    }

    pub(crate) fn module(&self) -> Program {
        let module = super::program("lib/element").with(codec::of(self)).seeing(self);
        Program { role: Role::Element(self.wide.clone()), ..module }
    }
}
