use lanework_shaders::Program;
use lanework_shaders::authoring::{ElementType, ScalarType};

/// A number that can be sorted by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyType {
    /// Its name in Rust.
    pub name: &'static str,
    /// 1, 2, 4 or 8 bytes.
    pub size: u32,
    is_signed: bool,
    is_float: bool,
}

impl KeyType {
    /// An integer of `size` bytes.
    pub const fn integer(name: &'static str, size: u32, is_signed: bool) -> Self {
        Self { name, size, is_signed, is_float: false }
    }

    /// One of the shaders' scalars.
    pub fn of(scalar: ScalarType) -> Self {
        let integer = Self::integer(scalar.name(), scalar.size(), scalar.is_signed());
        Self { is_float: scalar.is_float(), ..integer }
    }

    /// What keys.wgsl and order.wgsl need.
    pub(crate) fn hooks(self) -> Program {
        opaque_keys(self.size).with_all(self.order())
    }

    /// The same for keys of 16 bits that are bound singly.
    pub(crate) fn hooks_as_u16(self) -> Program {
        keys(self.size, true).with("enable wgpu_int16;").with_all(self.order())
    }

    fn order(self) -> Program {
        let infinity = match self.size {
            _ if !self.is_float => 0,
            2 => 0x7c00,
            4 => f32::INFINITY.to_bits(),
            _ => (f64::INFINITY.to_bits() >> 32) as u32,
        };
        Program::default()
            .with_constant("SIGN_BIT", u32::from(self.is_signed) << (8 * self.size.min(4) - 1))
            .with_constant("INFINITY", infinity)
    }
}

/// What holds a key of `size` bytes.
pub(crate) fn words(size: u32) -> ElementType {
    ElementType::opaque(size.max(4)).expect("a key is under a word, or whole words")
}

/// What keys.wgsl needs for keys of `size` bytes.
pub(crate) fn opaque_keys(size: u32) -> Program {
    keys(size, false)
}

fn keys(size: u32, is_u16: bool) -> Program {
    (Program::default().with_element("key", &words(size)))
        .with_constant("KEY_BYTES", size)
        .with_flag("IS_U16", is_u16)
}

/// Each width and each kind of number, with sizes of value that between them take every route.
pub(crate) fn surveyed() -> [(KeyType, u32); 7] {
    use ScalarType::*;
    let of = KeyType::of;
    let byte = KeyType::integer("i8", 1, true);
    [(of(U32), 0), (of(I32), 16), (of(F32), 4), (of(U64), 8), (of(F64), 3), (of(F16), 4), (byte, 0)]
}
