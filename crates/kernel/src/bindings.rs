use bytemuck::Pod;

use crate::authoring::UntypedSlice;
use crate::parameters::Declared;
use crate::{Buffer, Lease, Length, Parameters, Slice, wgpu};

/// One thing to bind. Slices, buffers, lengths, texture views and samplers convert into it.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let scale = kernels.kernel("
///     struct Params { factor: f32 }
///     @group(0) @binding(0) var<storage, read_write> value: f32;
///     @compute @workgroup_size(1) fn main() { value *= params().factor; }", "main")?;
/// let value = gpu.upload(&[3.0f32])?;
/// gpu.run(|rec| scale.record(rec, (&value, Argument::params(&2.0f32)), Grid::workgroups([1; 3])))?;
/// assert_eq!(gpu.read(&value)?.one().wait()?, 6.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a>(pub(crate) Value<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value<'a> {
    Slice(UntypedSlice<'a>),
    Raw(&'a wgpu::Buffer),
    Length(Length<'a>),
    Params(&'a [u8], Option<Declared>),
    Texture(&'a wgpu::TextureView),
    Sampler(&'a wgpu::Sampler),
    Absent,
}

impl<'a> Argument<'a> {
    /// The value that a `params()` accessor returns. It is laid out as its WGSL struct would be in
    /// a uniform buffer, and is copied when the call is recorded. Only its size is checked.
    pub fn params<P: Pod>(params: &'a P) -> Self {
        Self(Value::Params(bytemuck::bytes_of(params), None))
    }

    /// The same for a struct whose fields [`parameters!`](crate::parameters!) has listed. Each is
    /// checked against the WGSL, so padding that differs is an error.
    pub fn checked_params<P: Parameters>(params: &'a P) -> Self {
        Self(Value::Params(bytemuck::bytes_of(params), Some(Declared::of::<P>())))
    }
}

impl Value<'_> {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Slice(_) | Self::Raw(_) => "a buffer",
            Self::Length(_) => "a length",
            Self::Params(..) => "parameters",
            Self::Texture(_) => "a texture",
            Self::Sampler(_) => "a sampler",
            Self::Absent => "`None`",
        }
    }
}

impl<'a> From<UntypedSlice<'a>> for Argument<'a> {
    fn from(slice: UntypedSlice<'a>) -> Self {
        Self(Value::Slice(slice))
    }
}

impl<'a, T: Pod> From<Slice<'a, T>> for Argument<'a> {
    fn from(slice: Slice<'a, T>) -> Self {
        slice.untyped().into()
    }
}

impl<'a, T: Pod> From<&'a Buffer<T>> for Argument<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.as_slice().into()
    }
}

impl<'a, T: Pod> From<&'a Lease<T>> for Argument<'a> {
    fn from(lease: &'a Lease<T>) -> Self {
        lease.as_slice().into()
    }
}

/// All of your own buffer, as elements of whatever type the WGSL gives it.
impl<'a> From<&'a wgpu::Buffer> for Argument<'a> {
    fn from(buffer: &'a wgpu::Buffer) -> Self {
        Self(Value::Raw(buffer))
    }
}

/// `None` binds an empty slice, for an optional buffer that the kernel tests with `x_len()`.
impl<'a, A: Into<Argument<'a>>> From<Option<A>> for Argument<'a> {
    fn from(argument: Option<A>) -> Self {
        argument.map_or(Self(Value::Absent), Into::into)
    }
}

impl<'a> From<Length<'a>> for Argument<'a> {
    fn from(length: Length<'a>) -> Self {
        Self(Value::Length(length))
    }
}

impl<'a> From<&'a wgpu::TextureView> for Argument<'a> {
    fn from(view: &'a wgpu::TextureView) -> Self {
        Self(Value::Texture(view))
    }
}

impl<'a> From<&'a wgpu::Sampler> for Argument<'a> {
    fn from(sampler: &'a wgpu::Sampler) -> Self {
        Self(Value::Sampler(sampler))
    }
}

/// What one call binds, by WGSL name or, converted from a tuple, by position.
///
/// Positions count what the entry point uses: its variables by group and binding, then its
/// parameter accessors by name, then its other lengths by name. By name, you may also bind what
/// only the program's other entry points use.
///
/// ```
/// # use lanework_kernel::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// let add = kernels.kernel("
///     @group(0) @binding(0) var<storage> step: u32;
///     @group(0) @binding(1) var<storage, read_write> total: u32;
///     @compute @workgroup_size(1) fn main() { total += step; }", "main")?;
/// let (total, step) = (gpu.upload(&[10u32])?, gpu.upload(&[2u32])?);
/// gpu.run(|rec| add.record(rec, Bindings::new().bind("total", &total).bind("step", &step), Grid::workgroups([1; 3])))?;
/// assert_eq!(gpu.read(&total)?.one().wait()?, 12);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Bindings<'a> {
    pub(crate) arguments: Vec<(Key<'a>, Value<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key<'a> {
    Position(usize),
    /// `module` is empty for the program's own.
    Name {
        module: &'a str,
        name: &'a str,
    },
}

impl<'a> Bindings<'a> {
    /// Binds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds the variable or accessor `name`.
    pub fn bind(mut self, name: &'a str, argument: impl Into<Argument<'a>>) -> Self {
        self.arguments.push((Key::Name { module: "", name }, argument.into().0));
        self
    }

    /// Binds names in the module at `path`, such as `user` or `filter::window`; see
    /// [`Program::with_module`](crate::Program::with_module). A length that a module names and is not
    /// given is the program's own of that name. What is bound in `user` also serves any `part::user` that is
    /// given none.
    pub fn in_module(mut self, path: &'a str, bindings: &Bindings<'a>) -> Self {
        self.arguments.extend(bindings.arguments.iter().map(|&(key, value)| match key {
            Key::Name { module: "", name } => (Key::Name { module: path, name }, value),
            _ => (key, value),
        }));
        self
    }

    /// Binds what `params()` returns. See [`Argument::params`].
    pub fn params<P: Pod>(self, params: &'a P) -> Self {
        self.bind("params", Argument::params(params))
    }

    /// The same, field by field. See [`Argument::checked_params`].
    pub fn checked_params<P: Parameters>(self, params: &'a P) -> Self {
        self.bind("params", Argument::checked_params(params))
    }

    /// The slices that are bound by name.
    pub(crate) fn slices(&self) -> impl Iterator<Item = (&'a str, UntypedSlice<'a>)> {
        self.arguments.iter().filter_map(|argument| match *argument {
            (Key::Name { name, .. }, Value::Slice(slice)) => Some((name, slice)),
            (Key::Name { name, .. }, Value::Raw(buffer)) => {
                Some((name, UntypedSlice::whole(buffer, 1)))
            }
            _ => None,
        })
    }
}

/// One argument needs no tuple.
impl<'a, A: Into<Argument<'a>>> From<A> for Bindings<'a> {
    fn from(argument: A) -> Self {
        (argument,).into()
    }
}

impl From<()> for Bindings<'_> {
    fn from((): ()) -> Self {
        Self::new()
    }
}

macro_rules! from_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<'a, $first: Into<Argument<'a>>, $($rest: Into<Argument<'a>>),*> From<($first, $($rest,)*)>
            for Bindings<'a>
        {
            #[expect(non_snake_case, reason = "each value is named after its type")]
            fn from(($first, $($rest,)*): ($first, $($rest,)*)) -> Self {
                let values = [$first.into().0, $($rest.into().0),*];
                Self { arguments: (0..).map(Key::Position).zip(values).collect() }
            }
        }
        from_tuples!($($rest)*);
    };
}

from_tuples!(A B C D E F G H I J K L);
