//! Per-call parameters whose fields are compared with the WGSL.

use std::any::TypeId;
use std::sync::Mutex;

use bytemuck::Pod;

use crate::Result;
use crate::element::{Fields, compare_fields};
use crate::internal::lock;
use crate::wgpu::naga;
use lanework_shaders::link::Parsed;

/// A struct whose fields [`parameters!`](crate::parameters!) has listed, for
/// [`Argument::checked_params`](crate::Argument::checked_params).
///
/// ```
/// # use lanework_kernel::*;
/// #[repr(C)]
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// struct Spring { stiffness: f32, rest: f32 }
/// parameters!(Spring { stiffness, rest });
///
/// let bindings = Bindings::new().checked_params(&Spring { stiffness: 40.0, rest: 1.0 });
/// ```
pub trait Parameters: Pod {
    /// Where Rust has each field.
    #[doc(hidden)]
    fn fields() -> Fields;
}

/// Makes a `#[repr(C)]` [`Pod`] struct [`Parameters`].
///
/// List the fields that the WGSL struct has, and leave out Rust's padding. Their offsets, sizes and
/// 32-bit types are compared with the kernel's, so a mismatch is an
/// [`Error::Layout`](crate::Error::Layout) that names the field.
///
/// ```
/// # use lanework_kernel::parameters;
/// // struct Params { strength: f32, direction: vec3f }
/// #[repr(C)]
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// struct Wind {
///     strength: f32,
///     padding: [u32; 3],
///     direction: [f32; 3],
///     end: u32,
/// }
/// parameters!(Wind { strength, direction });
/// ```
#[macro_export]
macro_rules! parameters {
    ($name:ident { $($($field:ident).+),+ $(,)? }) => {
        impl $crate::Parameters for $name {
            fn fields() -> $crate::Fields {
                $crate::fields_of!($name { $($($field).+),+ })
            }
        }
    };
}

/// The Rust type of a call's parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    id: TypeId,
    fields: fn() -> Fields,
}

impl Declared {
    pub fn of<P: Parameters>() -> Self {
        Self { id: TypeId::of::<P>(), fields: P::fields }
    }
}

/// The struct that an accessor such as `params()` returns.
pub(crate) struct ParamsSlot {
    /// Its place in the call's data.
    pub at: usize,
    pub size: usize,
    ty: naga::Handle<naga::Type>,
    /// The Rust types that are known to agree with it.
    checked: Mutex<Vec<TypeId>>,
}

impl ParamsSlot {
    pub fn reflect(parsed: &Parsed, member: &naga::StructMember) -> Self {
        let (at, size) = (member.offset as usize, parsed.size_of(member.ty) as usize);
        Self { at, size, ty: member.ty, checked: Mutex::default() }
    }

    pub fn check(&self, parsed: &Parsed, declared: Declared) -> Result<()> {
        let mut checked = lock(&self.checked);
        if !checked.contains(&declared.id) {
            compare_fields(parsed, self.ty, &(declared.fields)())?;
            checked.push(declared.id);
        }
        Ok(())
    }

    /// Where its members lie, for errors.
    pub fn describe(&self, parsed: &Parsed) -> String {
        let naga::TypeInner::Struct { members, .. } = &parsed.ir.types[self.ty].inner else {
            return "no struct".into();
        };
        let place = |member: &naga::StructMember| {
            format!("`{}` at {}", member.name.as_deref().unwrap_or_default(), member.offset)
        };
        members.iter().map(place).collect::<Vec<_>>().join(", ")
    }
}
