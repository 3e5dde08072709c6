//! The Rust types that have a WGSL twin.

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(any(feature = "glam033", feature = "glam034"))]
mod glam;
mod indexed;
mod layout;
mod mirror;
mod moments;
mod number;
mod totals;
mod unstored;

use bytemuck::Pod;
use lanework_shaders::library::element::ItemSource;

pub use indexed::Indexed;
pub use layout::Fields;
pub(crate) use layout::compare_fields;
pub use mirror::Mirrored;
pub use moments::Moments;
pub use number::{Integer, Number, Scalar};
pub use totals::Totals;
pub use unstored::Texel;

use crate::authoring::{ElementType, LARGEST_ELEMENT};
use crate::deep_stack::on_deep_stack;
use crate::{Error, Fragment, Result};

/// A type that operators, maps and predicates can work on, of at most 256 bytes.
///
/// | Rust | WGSL |
/// |---|---|
/// | `u32`, `i32`, `f32` | the same |
/// | `u8`, `u16`; `i8`, `i16` | `u32`; `i32`. A result keeps only its low bits |
/// | `[u32; 2]`, `[f32; 3]` and so on | `vec2<u32>`, `vec3<f32>` and so on, with no padding in a buffer |
/// | `u64`, `i64` | `vec2<u32>`, low word first, on every device, for `i64_add`, `u64_less` and their kin |
/// | `f64`, [`f16`](struct@crate::f16) | the same, on devices that have them |
/// | [`Index`](crate::Index), [`Texel`] | `u32`, and a 4-vector. They are inputs with no buffer |
/// | a [`table!`](crate::table!)'s row, [`Totals`] | a struct of their parts |
/// | `Complex<f32>`, `Complex<f64>` | a `vec2`, with the feature `num-complex` |
/// | glam's `Vec2` to `IVec4`, `Quat`, `Mat4` | the same vector or matrix, with the feature `glam033` or `glam034` |
/// | your struct | what `#[derive(Element)]` writes, with the feature `derive`, or your definition by [`element!`](crate::element!) |
///
/// ```
/// # use lanework_kernel::{authoring::*, *};
/// fn name_in_wgsl<T: Element>() -> Result<String> {
///     Ok(element_type::<T>()?.name().into())
/// }
/// assert_eq!(name_in_wgsl::<[f32; 3]>()?, "vec3<f32>");
/// # Ok::<(), Error>(())
/// ```
pub trait Element: Pod {
    /// The type in WGSL.
    fn wgsl_type() -> WgslType;
}

/// What an [`Element`] is in WGSL.
///
/// ```
/// # use lanework_kernel::*;
/// # #[repr(C)] #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)] struct Particle { life: f32 }
/// element!(Particle { life } = "struct Particle { life: f32 }");
/// let source = Particle::wgsl_type().definition() + "@group(1) @binding(0) var<storage> particles: array<Particle>;";
/// assert!(source.starts_with("struct Particle"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct WgslType(Kind);

#[derive(Clone, Debug)]
enum Kind {
    BuiltIn(ElementType),
    /// Of other elements, whose layouts may have been refused.
    Composed(Result<ElementType>),
    Struct {
        name: String,
        definition: Fragment,
        fields: Fields,
    },
}

impl WgslType {
    /// The WGSL of a struct and of those within it, to put before a map or a predicate that reads a buffer of them. It is empty for
    /// a number.
    pub fn definition(self) -> String {
        format!("{}\n", Fragment::from(self).text()).trim_start().to_owned()
    }

    /// The struct `name` in `definition`, whose members Rust has as `fields`.
    #[doc(hidden)]
    pub fn structure(name: &str, definition: impl Into<Fragment>, fields: Fields) -> Self {
        Self(Kind::Struct { name: name.to_owned(), definition: definition.into(), fields })
    }

    /// What `#[derive(Element)]` gives.
    #[doc(hidden)]
    pub fn of_twin<T: Mirrored>() -> Self {
        Self(Kind::Composed(Ok(T::twin())))
    }

    /// The row of the table `name`. A column with no type is of bits.
    #[doc(hidden)]
    pub fn of_table(name: &str, columns: &[(&str, Option<Result<ElementType>>)]) -> Self {
        let members = columns.iter().map(|(name, ty)| match ty.clone().transpose()? {
            Some(ty) if !ty.is_stored() => {
                Err(Error::invalid(*name, "its elements have no buffer"))
            }
            ty => Ok(((*name).to_owned(), ty)),
        });
        let row = |members| ElementType::of_members(name, members).from_source(ItemSource::Columns);
        Self(Kind::Composed(members.collect::<Result<_>>().map(row)))
    }
}

/// What `T` is in WGSL, for a primitive that is generic over its element. It is an
/// [`Error::Layout`](crate::Error::Layout) if Rust and WGSL lay `T` out differently.
///
/// # Errors
///
/// That one, [`Error::Shader`] for a mistake in a struct's WGSL, and [`Error::Limit`] past 256 bytes.
pub fn element_type<T: Element>() -> Result<ElementType> {
    let ty = match T::wgsl_type().0 {
        Kind::BuiltIn(ty) => ty,
        Kind::Composed(ty) => {
            let (ty, limit) = (ty?, "lanework's largest element");
            let what = format_args!("the size of `{}`", ty.name());
            Error::check_limit(what, ty.size().into(), LARGEST_ELEMENT.into(), limit)?;
            ty
        }
        Kind::Struct { name, definition, fields } => {
            on_deep_stack(|| layout::reflect(name, definition, &fields))?
        }
    };
    if ty.is_stored() {
        layout::check_size(&ty, size_of::<T>())?;
    }
    Ok(ty)
}

/// A struct's definition, to link into a kernel of your own: `program.with(Particle::wgsl_type())`.
impl From<WgslType> for Fragment {
    fn from(ty: WgslType) -> Self {
        match ty.0 {
            Kind::BuiltIn(ty) | Kind::Composed(Ok(ty)) => match ty.all_definitions()[..] {
                [only] => only.clone(),
                ref all => Fragment::new(
                    ty.name(),
                    &Vec::from_iter(all.iter().map(|it| it.text())).join("\n"),
                ),
            },
            Kind::Composed(Err(_)) => "".into(),
            Kind::Struct { definition, .. } => definition,
        }
    }
}

/// Makes a `#[repr(C)]` [`Pod`] struct an [`Element`].
///
/// List the fields that the WGSL struct of the same name has, and leave out Rust's padding. Their
/// offsets, sizes and 32-bit types are compared when a primitive is built, so a mismatch is an
/// [`Error::Layout`](crate::Error::Layout) and never wrong data.
///
/// ```
/// # use lanework_kernel::element;
/// #[repr(C)]
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// struct Particle {
///     position: [f32; 3],
///     life: f32,
/// }
/// element!(Particle { position, life } = "struct Particle { position: vec3f, life: f32 }");
/// ```
#[macro_export]
macro_rules! element {
    ($name:ident { $($($field:ident).+),+ $(,)? } = $definition:expr) => {
        impl $crate::Element for $name {
            fn wgsl_type() -> $crate::WgslType {
                let fields = $crate::fields_of!($name { $($($field).+),+ });
                $crate::WgslType::structure(stringify!($name), $definition, fields)
            }
        }
    };
}

/// The [`Fields`] of a struct.
#[doc(hidden)]
#[macro_export]
macro_rules! fields_of {
    ($name:ident { $($($field:ident).+),+ }) => {{
        let zeroed = <$name as $crate::bytemuck::Zeroable>::zeroed();
        $crate::Fields::default()$(.with(
            stringify!($($field).+),
            ::core::mem::offset_of!($name, $($field).+),
            zeroed.$($field).+,
        ))+
    }};
}
