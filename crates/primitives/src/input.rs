use bytemuck::Pod;

use crate::{Argument, Bindings, Buffer, Lease, Slice};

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
}

impl<'a, 'b, T: Pod> Input<'a, 'b, T> {
    /// The items, with nothing else yet.
    pub fn new(items: impl Into<Slice<'a, T>>) -> Self {
        Self { slice: items.into(), flags: None, bindings: Bindings::new() }
    }

    /// What `params()` returns in your WGSL, which declares `struct Params`. Changing it compiles nothing.
    pub fn params<P: Pod>(self, params: &'b P) -> Self {
        self.bind("params", Argument::params(params))
    }

    /// Binds a variable that your WGSL declares in `@group(1)`.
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

    pub(crate) fn extras(&self) -> &Bindings<'b> {
        &self.bindings
    }

    /// The user's bindings, to which a primitive adds its own. Flags that it has not taken go along,
    /// to be refused.
    pub(crate) fn bindings(&self) -> Bindings<'b> {
        self.flags.into_iter().fold(self.bindings.clone(), |all, flags| all.bind("flags", flags))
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
