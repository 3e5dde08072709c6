//! Several columns that are read or written together.

use std::ops::{Bound, RangeBounds};

use crate::authoring::{Column, ElementType, check_companion, element_type};
use crate::{Element, Error, Length, Result, Slice};

/// Declares a table: columns, each in a buffer of its own, that go together row for row.
///
/// Each is of an [`Element`], or of `bool`, which is a [`Bitmap`]. The new type is an element too, and WGSL sees it as a struct
/// with the same names. Its function `of` takes a slice for each column, and gives the [`Columns`].
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// table!(Sales { cents: i64, store: u8, is_refund: bool });
///
/// let (cents, stores, refunds) = (gpu.upload(&[250, 999])?, gpu.upload(&[3, 7])?, gpu.upload(&[0b10])?);
/// let sales = Sales::of(&cents, &stores, Bitmap::new(&refunds, 0))?;
/// assert_eq!(sales.length().capacity(), 2);
/// # Ok::<(), Error>(())
/// ```
///
/// A row is at most 256 bytes, counting 4 for any column that has fewer.
#[macro_export]
macro_rules! table {
    ($(#[$attribute:meta])* $visibility:vis $name:ident { $($column:ident: $ty:ty),+ $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        #[repr(C)]
        $visibility struct $name;

        // SAFETY: it has no bytes.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: it has no bytes.
        unsafe impl $crate::bytemuck::Pod for $name {}

        impl $crate::Table for $name {
            const DECLARED_BY_TABLE: () = ();
        }

        impl $crate::Element for $name {
            fn wgsl_type() -> $crate::WgslType {
                let columns = [$((stringify!($column), <$ty as $crate::ColumnElement>::member_type())),+];
                $crate::WgslType::of_table(stringify!($name), &columns)
            }
        }

        impl $name {
            /// These columns together. They have one capacity, and any GPU length that one has is that of all.
            #[allow(clippy::too_many_arguments, dead_code)]
            $visibility fn of<'a>(
                $($column: impl Into<<$ty as $crate::ColumnElement>::Given<'a>>),+
            ) -> $crate::Result<$crate::Columns<'a, Self>> {
                $crate::Columns::of_table(&[
                    $(<$ty as $crate::ColumnElement>::given_column(stringify!($column), $column.into())),+
                ])
            }
        }
    };
}

/// A type that [`table!`](crate::table!) has declared.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// fn first_rows<'a, T: Table>(rows: &Columns<'a, T>) -> Result<Columns<'a, T>> {
///     rows.slice(..10.min(rows.length().capacity()))
/// }
/// table!(Point { x: f32, y: f32 });
/// let (x, y) = (gpu.zeroed(50)?, gpu.zeroed(50)?);
/// assert_eq!(first_rows(&Point::of(&x, &y)?)?.length().capacity(), 10);
/// # Ok::<(), Error>(())
/// ```
pub trait Table: Element {
    /// Only that macro may implement it.
    #[doc(hidden)]
    const DECLARED_BY_TABLE: ();
}

/// A bit for each item, lowest bit of each byte first: Arrow's validity bitmaps and booleans.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let present = Compact::<u32>::new(&kernels, Keep::valid())?;
/// let (values, validity, kept, count) = (gpu.upload(&[5, 6, 7])?, gpu.upload(&[0b1010])?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// let kept = gpu.run(|rec| present.record(rec, Input::new(&values).validity(Bitmap::new(&validity, 1)), &kept, &count))?;
/// assert_eq!(gpu.read(kept)?.wait()?, [5, 7]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bitmap<'a> {
    bytes: Slice<'a, u8>,
    pub(crate) first_bit: usize,
}

impl<'a> Bitmap<'a> {
    /// The bits of `bytes` from `first_bit` on, which is an Arrow array's offset. Any GPU length is ignored.
    pub fn new(bytes: impl Into<Slice<'a, u8>>, first_bit: usize) -> Self {
        let bytes = bytes.into().uncounted();
        Self { bytes, first_bit: first_bit.min(bytes.capacity().saturating_mul(8)) }
    }

    /// The bytes that it is in.
    pub fn bytes(&self) -> Slice<'a, u8> {
        self.bytes
    }

    pub(crate) fn capacity(&self) -> usize {
        self.bytes.capacity().saturating_mul(8) - self.first_bit
    }
}

/// The columns of a [`table!`](crate::table!), as a [`Slice`] is of one buffer.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// table!(Sale { store: u8, cents: i32 });
/// let (stores, cents) = (gpu.upload(&[1, 0, 1])?, gpu.upload(&[250, 40, 999])?);
/// let later: Columns<Sale> = Sale::of(&stores, &cents)?.slice(1..)?;
/// assert_eq!(later.length().capacity(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Columns<'a, T> {
    rows: Slice<'a, T>,
    each: Vec<Column<'a>>,
}

impl<'a, T: Table> Columns<'a, T> {
    #[doc(hidden)]
    pub fn of_table(given: &[GivenColumn<'a>]) -> Result<Self> {
        let lengths = given.iter().filter_map(|column| match column {
            GivenColumn::Elements(_, length) => Some(*length),
            GivenColumn::Bits(..) => None,
        });
        let fewest_bits = given.iter().filter_map(|column| match column {
            GivenColumn::Bits(_, bitmap) => Some(bitmap.capacity()),
            GivenColumn::Elements(..) => None,
        });
        let length = (lengths.clone().find(|length| length.count().is_some()))
            .or(lengths.clone().next())
            .unwrap_or_else(|| fewest_bits.min().unwrap_or(0).into());
        let each = given.iter().map(|column| match *column {
            GivenColumn::Bits(name, bitmap) => Column::of_bitmap(name, bitmap, length.capacity()),
            GivenColumn::Elements(column, own) => {
                check_companion(column.name(), rows::<T>(column, own)?, length).map(|_| column)
            }
        });
        let each = each.collect::<Result<Vec<_>>>()?;
        let first = each.first().ok_or_else(|| Error::invalid("table", "it has no columns"))?;
        Ok(Self { rows: rows(*first, length)?, each })
    }

    /// How many rows there are, which may be known only on the GPU.
    pub fn length(&self) -> Length<'a> {
        self.rows.length()
    }

    /// Some of the rows, as by [`Slice::slice`].
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the range is reversed or goes past the capacity.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        let (rows, to_end) =
            (self.rows.slice(bounds)?, self.rows.slice((bounds.0, Bound::Unbounded))?);
        let start = self.rows.capacity() - to_end.capacity();
        let each = self.each.iter().map(|column| column.within(start..start + rows.capacity()));
        Ok(Self { rows, each: each.collect() })
    }

    /// As many rows as the GPU has in `count`, as by [`Slice::counted`].
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless `count` is one element, and [`Error::Misaligned`] unless it is on 4 bytes.
    pub fn counted(&self, count: impl Into<Slice<'a, u32>>) -> Result<Self> {
        self.with_length(Length::counted(count, self.rows.capacity())?)
    }

    /// The first rows, with this length, as by [`Slice::with_length`].
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the capacity of `length` is more than its own.
    pub fn with_length(&self, length: impl Into<Length<'a>>) -> Result<Self> {
        let rows = self.rows.with_length(length)?;
        Ok(Self { rows, ..self.slice(..rows.capacity())? })
    }

    /// For a primitive of your own: a slice of no bytes that has the rows' length, and the columns in order.
    pub fn each(&self) -> (Slice<'a, T>, &[Column<'a>]) {
        (self.rows, &self.each)
    }
}

fn rows<'a, T: Table>(column: Column<'a>, length: Length<'a>) -> Result<Slice<'a, T>> {
    Slice::from_raw(column.untyped().buffer(), 0, length.capacity())?.with_length(length)
}

/// An argument of a table's `of`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum GivenColumn<'a> {
    Elements(Column<'a>, Length<'a>),
    Bits(&'a str, Bitmap<'a>),
}

/// What a table's column can be of.
#[doc(hidden)]
pub trait ColumnElement {
    type Given<'a>;
    fn member_type() -> Option<Result<ElementType>>;
    fn given_column<'a>(name: &'a str, given: Self::Given<'a>) -> GivenColumn<'a>;
}

impl<T: Element> ColumnElement for T {
    type Given<'a> = Slice<'a, T>;

    fn member_type() -> Option<Result<ElementType>> {
        Some(element_type::<T>())
    }

    fn given_column<'a>(name: &'a str, slice: Slice<'a, T>) -> GivenColumn<'a> {
        GivenColumn::Elements(Column::of(name, slice), slice.length())
    }
}

impl ColumnElement for bool {
    type Given<'a> = Bitmap<'a>;

    fn member_type() -> Option<Result<ElementType>> {
        None
    }

    fn given_column<'a>(name: &'a str, bitmap: Bitmap<'a>) -> GivenColumn<'a> {
        GivenColumn::Bits(name, bitmap)
    }
}
