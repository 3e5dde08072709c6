use lanework_recipes::engine::Flagging;

use crate::authoring::{Column, UntypedSlice, check_companion, check_room};
use crate::{Bitmap, Error, Length, Result, Slice};

pub(crate) const ONE_KIND_OF_FLAGS: &str =
    "an input has one kind of flags; put the others in a `table!`";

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

    /// Those that are `given`, if they are the `wanted` kind and there is one for each item of `length`.
    pub fn column(given: Option<Self>, wanted: Flagging, length: Length<'_>) -> Result<Column<'a>> {
        let len = length.capacity();
        match (wanted, given) {
            (Flagging::Words, Some(Self::Words(words))) => {
                Ok(Column::of("flags", check_companion("flags", words, length)?))
            }
            (Flagging::Bytes, Some(Self::Bytes(bytes))) => {
                Ok(Column::of("flags", check_companion("flags", bytes, length)?))
            }
            (Flagging::Validity, Some(Self::Bits(bitmap))) => {
                Column::of_bitmap("validity", bitmap, len)
            }
            (Flagging::Mask, Some(Self::Words(mask))) => {
                let bytes = check_room("flags", mask, len.div_ceil(32))?.cast()?;
                Column::of_bitmap("flags", Bitmap::new(bytes, 0), len)
            }
            (Flagging::Validity, _) => {
                Err(Error::invalid("input", "pass `Input::new(items).validity(bitmap)`"))
            }
            (Flagging::Bytes, _) => {
                Err(Error::invalid("input", "pass `Input::new(items).byte_flags(flags)`"))
            }
            _ => Err(Error::invalid("input", "pass `Input::new(items).flags(flags)`")),
        }
    }
}
