use std::any::TypeId;

use bytemuck::Pod;
use lanework_recipes::USERS_MODULE;
use lanework_recipes::engine::Flagging;

use crate::authoring::{Arguments, Column, UntypedSlice, check_companion, check_room};
use crate::flags::{Flags, ONE_KIND_OF_FLAGS};
use crate::plumbing::from_slices;
use crate::{
    Argument, Bindings, Bitmap, Columns, Element, Error, Gpu, Parameters, Result, Slice, Table,
    Texel, wgpu,
};

/// A primitive's input, with whatever its map or predicate needs in this call. A slice, a buffer or
/// a table's [`Columns`] converts into one that needs nothing.
///
/// The items are borrowed for `'a`, as a result with their length is. The rest is borrowed for `'b`, the call.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let weighted = Transform::<f32, f32>::new(&kernels, Map::wgsl("
///     struct Params { bias: f32 }
///     @group(1) @binding(0) var<storage> weights: array<f32>;
///     fn map(item: f32, index: u32) -> f32 { return item * weights[index] + params().bias; }"))?;
/// let (values, weights) = (gpu.upload(&[1.0, 2.0])?, gpu.upload(&[10.0f32, 20.0])?);
/// gpu.run(|rec| weighted.record(rec, Input::new(&values).column("weights", &weights).params(&0.5f32), &values))?;
/// assert_eq!(gpu.read(&values)?.wait()?, [10.5, 40.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input<'a, 'b, T> {
    pub(crate) slice: Slice<'a, T>,
    /// Its columns, if it is a table.
    pub(crate) table: Vec<Column<'a>>,
    pub(crate) flags: Option<Flags<'b>>,
    /// The flags, once the primitive has a use for them.
    pub(crate) taken_flags: Option<Column<'b>>,
    /// A texture, with the texels in each of its rows.
    texels: Option<(&'b wgpu::TextureView, usize)>,
    bound: Vec<(&'b str, Argument<'b>)>,
    /// Those of `bound` that are columns, with the types of their elements.
    columns: Vec<(&'b str, TypeId, UntypedSlice<'b>)>,
    /// What was wrong with a column waits here for the call.
    refusal: Option<Error>,
}

impl<'a, 'b, T: Pod> Input<'a, 'b, T> {
    /// The items, with nothing else yet.
    pub fn new(items: impl Into<Slice<'a, T>>) -> Self {
        let (slice, table, bound, columns) = (items.into(), Vec::new(), Vec::new(), Vec::new());
        Self {
            slice,
            table,
            flags: None,
            taken_flags: None,
            texels: None,
            bound,
            columns,
            refusal: None,
        }
    }

    /// What `params()` returns in your WGSL, which declares `struct Params`. Changing it compiles nothing.
    pub fn params<P: Pod>(self, params: &'b P) -> Self {
        self.bind("params", Argument::params(params))
    }

    /// The same, checked field by field. See [`Argument::checked_params`].
    pub fn checked_params<P: Parameters>(self, params: &'b P) -> Self {
        self.bind("params", Argument::checked_params(params))
    }

    /// Binds a variable of `@group(1)` that your WGSL reads at `index`, or the keys of a
    /// [`By::column`](crate::By::column). The call is refused unless the column has an element for each item,
    /// and no GPU length but the items' own.
    pub fn column<C: Pod>(mut self, name: &'b str, column: impl Into<Slice<'b, C>>) -> Self {
        let (column, length) = (column.into(), self.slice.length());
        let checked = check_room(name, column, length.capacity())
            .and_then(|_| check_companion(name, column.slice(..length.capacity())?, length));
        match checked {
            Ok(column) => {
                self.columns.push((name, TypeId::of::<C>(), column.untyped()));
                self.bind(name, column)
            }
            Err(error) => {
                self.refusal.get_or_insert(error);
                self
            }
        }
    }

    /// Binds a variable that your WGSL declares in `@group(1)`. Its length is not compared with the
    /// items', as that of a [`column`](Self::column) is.
    pub fn bind(mut self, name: &'b str, argument: impl Into<Argument<'b>>) -> Self {
        self.bound.push((name, argument.into()));
        self
    }

    /// The flags for [`Keep::flagged`](crate::Keep::flagged), or the mask for
    /// [`Keep::masked`](crate::Keep::masked).
    pub fn flags(self, flags: impl Into<Slice<'b, u32>>) -> Self {
        self.flagged(Flags::Words(flags.into()))
    }

    /// The flags for [`Keep::flagged_by_bytes`](crate::Keep::flagged_by_bytes).
    pub fn byte_flags(self, flags: impl Into<Slice<'b, u8>>) -> Self {
        self.flagged(Flags::Bytes(flags.into()))
    }

    /// The bitmap for [`Keep::valid`](crate::Keep::valid).
    pub fn validity(self, bitmap: Bitmap<'b>) -> Self {
        self.flagged(Flags::Bits(bitmap))
    }

    fn flagged(mut self, flags: Flags<'b>) -> Self {
        let is_validity = |flags| matches!(flags, Flags::Bits(_));
        if self
            .flags
            .replace(flags)
            .is_some_and(|earlier| is_validity(earlier) || is_validity(flags))
        {
            self.refusal.get_or_insert(Error::invalid("validity", ONE_KIND_OF_FLAGS));
        }
        self
    }

    /// The columns of an input that must be a table.
    pub(crate) fn table(&self) -> Result<&[Column<'a>]> {
        let refusal = || Error::invalid("input", "pass the table's columns, from its `of`");
        Some(&self.table[..]).filter(|columns| !columns.is_empty()).ok_or_else(refusal)
    }

    /// Takes flags of this kind, which it must have for every item.
    pub(crate) fn take_flags(&mut self, kind: Flagging) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.taken_flags = Some(Flags::column(self.flags.take(), kind, self.slice.length())?);
        Ok(())
    }

    /// The user's bindings, to which a primitive adds its own. Flags that it has not taken go along,
    /// to be refused.
    pub(crate) fn bindings(&self) -> Bindings<'b> {
        self.bindings_among(|_| true)
    }

    /// Those of them that are `taken`.
    pub(crate) fn bindings_among(&self, taken: impl Fn(&str) -> bool) -> Bindings<'b> {
        let own = self.given().filter(|(name, _)| taken(name));
        let bindings = Bindings::new().in_module(USERS_MODULE, &bound(own));
        let Some((view, width)) = self.texels else { return bindings };
        bindings.bind("texels", view).bind("texel_row", crate::Length::from(width))
    }

    fn given(&self) -> impl Iterator<Item = (&'b str, Argument<'b>)> {
        self.bound.iter().copied().chain(self.flags.map(|flags| ("flags", flags.untyped().into())))
    }

    /// Refuses what is bound twice or not `taken`, for a primitive that has no one kernel to do so.
    pub(crate) fn check_taken(&self, taken: impl Fn(&str) -> bool) -> Result<()> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.given().enumerate().try_for_each(|(at, (name, _))| {
            let reason = match self.given().take(at).any(|(earlier, _)| earlier == name) {
                true => "it was given twice",
                false if taken(name) => return Ok(()),
                false => "nothing in this primitive takes it",
            };
            Err(Error::Binding { variable: name.to_owned(), reason: reason.to_owned() })
        })
    }

    /// The items, for a primitive that takes nothing else.
    pub(crate) fn plain(self) -> Result<Slice<'a, T>> {
        self.check_taken(|_| false).map(|()| self.slice)
    }

    pub(crate) fn column_named(&self, name: &str) -> Option<(TypeId, UntypedSlice<'b>)> {
        self.columns.iter().find(|(own, ..)| *own == name).map(|&(_, ty, column)| (ty, column))
    }

    /// The arguments that go along with the items, for a primitive to add its own to.
    pub(crate) fn extras<'both>(&self) -> Result<Arguments<'both>>
    where
        'a: 'both,
        'b: 'both,
    {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let extras = Arguments::new().binds(&bound(self.bound.iter().copied()));
        let extras = extras.reads_columns(&self.table).reads_columns(self.taken_flags.as_slice());
        Ok(match self.flags {
            Some(Flags::Words(words)) => extras.reads("flags", words),
            Some(Flags::Bytes(bytes)) => extras.reads("flags", bytes),
            Some(Flags::Bits(_)) => {
                return Err(Error::invalid("validity", "only `Keep::valid` takes it"));
            }
            None => extras,
        })
    }
}

impl<'a, 'b, Channel: Pod> Input<'a, 'b, Texel<Channel>>
where
    Texel<Channel>: Element,
{
    /// The texels of a 2-D view, row by row: `size` of them across and down, from the top left corner. Give the size
    /// of the view's first mip level, or less.
    ///
    /// ```
    /// # use lanework_primitives::*;
    /// # fn count(gpu: Gpu, view: wgpu::TextureView) -> Result<()> {
    /// let brightness = Map::<Texel, u32>::wgsl("u32(255.0 * dot(item.rgb, vec3(0.2126, 0.7152, 0.0722)))");
    /// let (histogram, counts) = (Histogram::mapped(&KernelCache::new(&gpu), brightness)?, gpu.zeroed(256)?);
    /// gpu.run(|rec| histogram.record(rec, Input::texels(&gpu, &view, [64, 48])?, &counts, Bins::starting_at(0)))?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `size` is more than the texture's.
    pub fn texels(gpu: &'a Gpu, view: &'b wgpu::TextureView, size: [u32; 2]) -> Result<Self> {
        let ([width, height], texture) = (size, view.texture());
        if width > texture.width() || height > texture.height() {
            let reason = format!(
                "{width} by {height} is more than the texture's {} by {}",
                texture.width(),
                texture.height()
            );
            return Err(Error::invalid("size", reason));
        }
        let items = Slice::from_raw(gpu.indices(0)?.raw(), 0, width as usize * height as usize)?;
        Ok(Self { texels: Some((view, width.max(1) as usize)), ..Self::new(items) })
    }
}

impl<'a, T: Table> Input<'a, '_, T> {
    /// The rows of a [`table!`](crate::table!), with nothing else yet.
    pub fn rows(columns: &Columns<'a, T>) -> Self {
        let (rows, each) = columns.each();
        Self { table: each.to_vec(), ..Self::new(rows) }
    }
}

impl<'a, T: Table> From<&Columns<'a, T>> for Input<'a, '_, T> {
    fn from(columns: &Columns<'a, T>) -> Self {
        Self::rows(columns)
    }
}

fn bound<'a>(arguments: impl Iterator<Item = (&'a str, Argument<'a>)>) -> Bindings<'a> {
    arguments.fold(Bindings::new(), |all, (name, argument)| all.bind(name, argument))
}

from_slices!(items => Input<'a, '_, T>);
