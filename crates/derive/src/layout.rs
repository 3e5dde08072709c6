//! A struct's fields, and the code that checks and describes them.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, Ident};

/// Any of these has all that the code names.
const ROOTS: [&str; 5] =
    ["lanework", "lanework-bevy", "lanework-primitives", "lanework-fft", "lanework-kernel"];

pub struct Layout {
    pub name: Ident,
    /// Those that are not padding.
    pub fields: Vec<Field>,
    /// The path of the user's lanework crate.
    pub root: TokenStream,
}

impl Layout {
    pub fn of(input: DeriveInput) -> syn::Result<Self> {
        let refuse = |message| Err(Error::new(input.ident.span(), message));
        let Data::Struct(syn::DataStruct { fields: Fields::Named(named), .. }) = input.data else {
            return refuse("WGSL needs a struct with named fields");
        };
        let fields = Vec::from_iter(
            named.named.into_iter().filter(|field| !name_of(field).starts_with('_')),
        );
        if fields.is_empty() || !input.generics.params.is_empty() {
            return refuse(
                "WGSL needs a struct that is not generic, with a field that is not padding",
            );
        }
        let root = ROOTS.into_iter().find_map(|package| match crate_name(package).ok()? {
            FoundCrate::Itself => Some(package.replace('-', "_")),
            FoundCrate::Name(name) => Some(name),
        });
        let root =
            format_ident!("{}", root.unwrap_or_else(|| ROOTS[0].into()), span = Span::call_site());
        Ok(Self { name: input.ident, fields, root: quote!(::#root) })
    }

    fn mirrored(&self, field: &Field) -> TokenStream {
        let (ty, root) = (&field.ty, &self.root);
        quote_spanned!(ty.span()=> <#ty as #root::Mirrored>)
    }

    fn offset(&self, field: &Field) -> TokenStream {
        let (name, field) = (&self.name, &field.ident);
        quote!(::core::mem::offset_of!(#name, #field))
    }

    /// The struct's alignment in WGSL.
    pub fn align(&self) -> TokenStream {
        let fields = self.fields.iter().map(|field| self.mirrored(field));
        quote!({
            let mut align = 1;
            #(if #fields::ALIGN > align { align = #fields::ALIGN; })*
            align
        })
    }

    /// What fails to compile unless WGSL can lay it out as Rust does.
    pub fn checks(&self, is_uniform: bool) -> TokenStream {
        let (name, align) = (&self.name, self.align());
        let each = self.fields.iter().enumerate().map(|(at, field)| {
            let (own, mirrored, offset) = (name_of(field), self.mirrored(field), self.offset(field));
            let start = |bytes| format!("`{own}` must start on a multiple of {bytes} bytes in WGSL; move it, or put a `_padding` field before it");
            let (alignments, starts) = ([2usize, 4, 8, 16], [2, 4, 8, 16].map(start));
            let unsuited = format!("`{own}` is a struct, or an array of less than 4-vectors, which parameters cannot have");
            let is_first = at == 0;
            quote_spanned! {field.span()=>
                #[allow(clippy::all)]
                const _: () = {
                    #(assert!(#mirrored::ALIGN != #alignments || #offset % #alignments == 0, #starts);)*
                    assert!(!#is_first || #offset == 0, "padding cannot come first");
                    assert!(!#is_uniform || #mirrored::SUITS_PARAMETERS, #unsuited);
                };
            }
        });
        let size = |bytes| {
            format!(
                "the size of `{name}` must be a multiple of {bytes} bytes in WGSL; end it with a `_padding` field"
            )
        };
        let (alignments, sizes) = ([16usize, 8, 4], [16, 8, 4].map(size));
        let whole = quote_spanned! {name.span()=>
            #[allow(clippy::all)]
            const _: () = {
                let align = #align;
                #(assert!((align < #alignments && #alignments > 4) || ::core::mem::size_of::<#name>() % #alignments == 0, #sizes);)*
            };
        };
        quote!(#(#each)* #whole)
    }

    /// An expression for its type in WGSL, called `wgsl_name`.
    pub fn twin(&self, wgsl_name: &str) -> TokenStream {
        let (Self { name, root, .. }, each) = (
            self,
            self.fields.iter().map(|field| {
                let (own, mirrored, offset) =
                    (name_of(field), self.mirrored(field), self.offset(field));
                quote!((#own, #offset as u32, #mirrored::twin()))
            }),
        );
        quote!(#root::authoring::ElementType::mirrored_struct(#wgsl_name, ::core::mem::size_of::<#name>() as u32, ::std::vec![#(#each),*]))
    }
}

fn name_of(field: &Field) -> String {
    field
        .ident
        .as_ref()
        .map(|name| name.to_string().trim_start_matches("r#").to_owned())
        .unwrap_or_default()
}
