#![doc = include_str!("../README.md")]

mod layout;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input};

use layout::Layout;

/// Makes a `#[repr(C)]` `Pod` struct an `Element`, and writes its WGSL, with the same names.
///
/// A field is a number of 32 or 64 bits, an `f16`, an array, one of glam's vectors, or another such struct. An array of 2 to 4
/// 32-bit numbers is a vector. One whose name begins with `_` is padding, which WGSL does not see.
///
/// ```
/// # use lanework_kernel::*;
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 3],
///     life: f32,
///     id: u64,
///     _padding: [u32; 2],
/// }
/// assert!(Fragment::from(Particle::wgsl_type()).text().contains("position: vec3<f32>"));
/// ```
///
/// A field that is not where WGSL can have it is an error when the struct is compiled. Here `position` must start on 16 bytes:
///
/// ```compile_fail,E0080
/// # use lanework_kernel::*;
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
/// #[repr(C)]
/// struct Particle {
///     life: f32,
///     position: [f32; 3],
/// }
/// ```
///
/// So is a size that is no multiple of the greatest alignment:
///
/// ```compile_fail,E0080
/// # use lanework_kernel::*;
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
/// #[repr(C)]
/// struct Point {
///     position: [f32; 3],
/// }
/// ```
#[proc_macro_derive(Element)]
pub fn element(input: TokenStream) -> TokenStream {
    derive(parse_macro_input!(input as DeriveInput), |layout| {
        let (Layout { name, root, .. }, checks, align) =
            (layout, layout.checks(false), layout.align());
        let twin = layout.twin(&name.to_string());
        quote! {
            #checks

            impl #root::Mirrored for #name {
                const ALIGN: usize = #align;
                const SUITS_PARAMETERS: bool = false;

                fn twin() -> #root::authoring::ElementType {
                    #twin
                }
            }

            impl #root::Element for #name {
                fn wgsl_type() -> #root::WgslType {
                    #root::WgslType::of_twin::<Self>()
                }
            }
        }
    })
}

/// Makes such a struct `Parameters`, with the same checks. Its function `wgsl` gives the `struct Params` to put before your own
/// WGSL. A field is no struct, and any array that is no vector is of 4-vectors.
///
/// ```
/// # use lanework_kernel::*;
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Parameters)]
/// #[repr(C)]
/// struct Wind {
///     direction: [f32; 3],
///     strength: f32,
/// }
/// let source = Wind::wgsl() + "fn blown(at: vec3f) -> vec3f { return at + params().strength * params().direction; }";
/// assert!(source.starts_with("struct Params {"));
/// ```
#[proc_macro_derive(Parameters)]
pub fn parameters(input: TokenStream) -> TokenStream {
    derive(parse_macro_input!(input as DeriveInput), |layout| {
        let (Layout { name, root, fields }, checks, twin) =
            (layout, layout.checks(true), layout.twin("Params"));
        let fields = fields.iter().map(|field| &field.ident);
        quote! {
            #checks

            #root::parameters!(#name { #(#fields),* });

            impl #name {
                /// Its WGSL, as `struct Params`.
                pub fn wgsl() -> ::std::string::String {
                    ::std::format!("{}\n", #twin.all_definitions()[0].text())
                }
            }
        }
    })
}

fn derive(input: DeriveInput, expand: impl Fn(&Layout) -> proc_macro2::TokenStream) -> TokenStream {
    Layout::of(input).map_or_else(syn::Error::into_compile_error, |layout| expand(&layout)).into()
}
