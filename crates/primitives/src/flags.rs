use crate::authoring::{Column, UntypedSlice, check_companion, check_room};
use crate::{Bitmap, Error, Length, Result, Slice};

/// What an [`Input`](crate::Input) is given for a [`Keep`](crate::Keep).
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flags<'a> {
    Words(Slice<'a, u32>),
    Bytes(Slice<'a, u8>),
    Bits(Bitmap<'a>),
}

impl<'a> Flags<'a> {
    pub fn untyped(self) -> UntypedSlice<'a> {
        match self {
            Self::Words(words) => words.untyped(),
            Self::Bytes(bytes) => bytes.untyped(),
            Self::Bits(bitmap) => bitmap.bytes().untyped(),
        }
    }

    /// Those that are `given`, as so many `bits` for each item of `length`.
    pub fn column(given: Option<Self>, bits: u32, length: Length<'_>) -> Result<Column<'a>> {
        let len = length.capacity();
        let wanted = match (bits, given) {
            (32, Some(Self::Words(words))) => {
                return Ok(Column::of("flags", check_companion("flags", words, length)?));
            }
            (8, Some(Self::Bytes(bytes))) => {
                return Ok(Column::of("flags", check_companion("flags", bytes, length)?));
            }
            (1, Some(Self::Bits(bitmap))) => return Column::of_bitmap("validity", bitmap, len),
            (1, Some(Self::Words(mask))) => {
                let bytes = check_room("flags", mask, len.div_ceil(32))?.cast()?;
                return Column::of_bitmap("flags", Bitmap::new(bytes, 0), len);
            }
            (1, _) => "pass `Input::new(items).flags(flags)` for a mask, or `.validity(bitmap)`",
            (8, _) => "pass `Input::new(items).byte_flags(flags)`",
            _ => "pass `Input::new(items).flags(flags)`",
        };
        Err(Error::invalid("input", wanted))
    }
}
