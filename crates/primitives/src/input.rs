use bytemuck::Pod;
use lanework_recipes::USERS_MODULE;

use crate::authoring::{Arguments, check_companion, check_room};
use crate::{Argument, Bindings, Buffer, Error, Lease, Parameters, Result, Slice};

/// A primitive's input, with whatever its map or predicate needs in this call. A slice or a buffer
/// converts into one that needs nothing.
///
/// The items are borrowed for `'a`, as a result with their length is. The rest is borrowed for `'b`, the call.
#[derive(Clone, Debug)]
#[must_use]
pub struct Input<'a, 'b, T> {
    pub(crate) slice: Slice<'a, T>,
    pub(crate) flags: Option<Slice<'b, u32>>,
    bindings: Bindings<'b>,
    /// What was wrong with a column waits here for the call.
    refusal: Option<Error>,
}

impl<'a, 'b, T: Pod> Input<'a, 'b, T> {
    /// The items, with nothing else yet.
    pub fn new(items: impl Into<Slice<'a, T>>) -> Self {
        Self { slice: items.into(), flags: None, bindings: Bindings::new(), refusal: None }
    }

    /// What `params()` returns in your WGSL, which declares `struct Params`. Changing it compiles nothing.
    pub fn params<P: Pod>(self, params: &'b P) -> Self {
        self.bind("params", Argument::params(params))
    }

    /// The same, checked field by field. See [`Argument::checked_params`].
    pub fn checked_params<P: Parameters>(self, params: &'b P) -> Self {
        self.bind("params", Argument::checked_params(params))
    }

    /// Binds a variable of `@group(1)` that your WGSL reads at `index`. The call is refused unless
    /// the column has an element for each item, and no GPU length but the items' own.
    pub fn column<C: Pod>(mut self, name: &'b str, column: impl Into<Slice<'b, C>>) -> Self {
        let (column, length) = (column.into(), self.slice.length());
        let checked = check_room(name, column, length.capacity())
            .and_then(|_| check_companion(name, column.slice(..length.capacity())?, length));
        match checked {
            Ok(column) => self.bind(name, column),
            Err(error) => {
                self.refusal.get_or_insert(error);
                self
            }
        }
    }

    /// Binds a variable that your WGSL declares in `@group(1)`. Its length is not compared with the
    /// items', as that of a [`column`](Self::column) is.
    pub fn bind(mut self, name: &'b str, argument: impl Into<Argument<'b>>) -> Self {
        self.bindings = self.bindings.bind(name, argument);
        self
    }

    /// The flags for [`Keep::flagged`](crate::Keep::flagged), or the mask for
    /// [`Keep::masked`](crate::Keep::masked).
    pub fn flags(mut self, flags: impl Into<Slice<'b, u32>>) -> Self {
        self.flags = Some(flags.into());
        self
    }

    /// The user's bindings, to which a primitive adds its own. Flags that it has not taken go along,
    /// to be refused.
    pub(crate) fn bindings(&self) -> Bindings<'b> {
        let flags =
            self.flags.into_iter().fold(Bindings::new(), |none, flags| none.bind("flags", flags));
        Bindings::new().in_module(USERS_MODULE, &self.bindings).in_module(USERS_MODULE, &flags)
    }

    /// The arguments that go along with the items, for a primitive to add its own to.
    pub(crate) fn extras(&self) -> Result<Arguments<'b>> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let bound = Arguments::new().binds(&self.bindings);
        Ok(self.flags.into_iter().fold(bound, |all, flags| all.reads("flags", flags)))
    }
}

impl<'a, T: Pod> From<Slice<'a, T>> for Input<'a, '_, T> {
    fn from(items: Slice<'a, T>) -> Self {
        Self::new(items)
    }
}

impl<'a, T: Pod> From<&'a Buffer<T>> for Input<'a, '_, T> {
    fn from(items: &'a Buffer<T>) -> Self {
        Self::new(items)
    }
}

impl<'a, T: Pod> From<&'a Lease<T>> for Input<'a, '_, T> {
    fn from(items: &'a Lease<T>) -> Self {
        Self::new(items)
    }
}
