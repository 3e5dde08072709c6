//! Compares a user's Rust struct with its WGSL definition.

use lanework_shaders::library::element::{Leaf, WideInteger};
use lanework_shaders::link::{Parsed, Target};

use crate::authoring::{ElementType, LARGEST_ELEMENT, ScalarType};
use crate::module::parse;
use crate::wgpu::naga::{self, ArraySize, Handle, ScalarKind, TypeInner};
use crate::{Error, Fragment, Program, Result};

/// Where Rust has the members of a struct.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Fields(Vec<Field>);

#[derive(Clone, Debug)]
struct Field {
    path: String,
    offset: usize,
    size: usize,
    type_name: &'static str,
}

impl Fields {
    /// Adds the member `path`, which is a name or, in a nested struct, `outer.inner`.
    pub fn with<F>(mut self, path: &str, offset: usize, _value: F) -> Self {
        let (path, type_name) = (path.replace(char::is_whitespace, ""), std::any::type_name::<F>());
        self.0.push(Field { path, offset, size: size_of::<F>(), type_name });
        self
    }

    /// The 64-bit integers among them that WGSL has as words.
    fn wide_integers(&self, leaves: &[Leaf]) -> Vec<WideInteger> {
        let is_word = |offset| leaves.iter().any(|at| (at.offset, at.scalar.size()) == (offset, 4));
        let integers = self.0.iter().filter(|field| matches!(field.scalar(), "u64" | "i64"));
        let each = integers.flat_map(|field| {
            let is_signed = field.scalar() == "i64";
            let offsets = (field.offset..field.offset + field.size).step_by(8);
            offsets.map(move |offset| WideInteger { offset: offset as u32, is_signed })
        });
        each.filter(|integer| is_word(integer.offset)).collect()
    }
}

impl Field {
    /// Its type's name, or for an array, that of its elements.
    fn scalar(&self) -> &'static str {
        self.type_name.trim_start_matches('[').split(';').next().unwrap_or_default()
    }
}

pub(super) fn check_size(ty: &ElementType, rust_size: usize) -> Result<()> {
    let reason = if ty.size() as usize != rust_size {
        format!("it is {} bytes in WGSL and {rust_size} in Rust; pad the Rust struct", ty.size())
    } else if !ty.size().is_multiple_of(4) && ty.scalar().is_none() {
        format!("its {} bytes are not a multiple of 4; pad both structs", ty.size())
    } else {
        return Ok(());
    };
    Err(Error::Layout { type_name: ty.name().to_owned(), reason })
}

pub(super) fn reflect(name: String, definition: Fragment, fields: &Fields) -> Result<ElementType> {
    let parsed = parse(&Program::new(definition.clone()), Target::default())?;
    let refuse = |reason| Error::Layout { type_name: name.clone(), reason };
    let declared =
        parsed.linked.declarations().iter().find(|it| it.is_users() && it.name.name == name);
    let is_it = |ty: &naga::Type| {
        declared.is_some_and(|it| ty.name.as_ref() == Some(&it.linked))
            && matches!(ty.inner, TypeInner::Struct { .. })
    };
    let Some((handle, _)) = parsed.ir.types.iter().find(|(_, ty)| is_it(ty)) else {
        return Err(refuse(format!("the WGSL declares no `struct {name}`")));
    };
    let size = parsed.size_of(handle);
    Error::check_limit(
        format_args!("the size of `{name}`"),
        size.into(),
        LARGEST_ELEMENT.into(),
        "lanework's largest element",
    )?;

    let leaves = compare_fields(&parsed, handle, fields)?;
    let mut layouter = naga::proc::Layouter::default();
    layouter.update(parsed.ir.to_ctx()).map_err(|error| refuse(error.to_string()))?;
    let (align, wide) = (layouter[handle].alignment * 1, fields.wide_integers(&leaves));
    Ok(ElementType::structure((name, definition), (size, align), leaves, wide))
}

/// Checks that the struct `ty` has each member where Rust does. Returns its scalars.
pub(crate) fn compare_fields(
    parsed: &Parsed,
    ty: Handle<naga::Type>,
    Fields(fields): &Fields,
) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    let compared = add_leaves(parsed, ty, String::new(), 0, &mut leaves)
        .and_then(|()| compare_members(parsed, ty, "", 0, fields))
        .and_then(|()| compare_scalars(&leaves, fields));
    let type_name = parsed.ir.types[ty].name.as_deref().unwrap_or_default();
    let type_name =
        parsed.linked.declared(type_name).map_or(type_name, |it| &it.name.name).to_owned();
    compared.map(|()| leaves).map_err(|reason| Error::Layout { type_name, reason })
}

fn compare_members(
    parsed: &Parsed,
    ty: Handle<naga::Type>,
    prefix: &str,
    base: usize,
    fields: &[Field],
) -> Result<(), String> {
    let TypeInner::Struct { members, .. } = &parsed.ir.types[ty].inner else { return Ok(()) };
    for member in members {
        let path = format!("{prefix}{}", member.name.as_deref().unwrap_or_default());
        let (offset, size) = (base + member.offset as usize, parsed.size_of(member.ty) as usize);
        let field = fields.iter().find(|field| field.path == path);
        if let Some(field) = field.filter(|field| (field.offset, field.size) != (offset, size)) {
            return Err(format!(
                "`{path}` is {size} bytes at offset {offset} in WGSL, and {} bytes at offset {} in Rust",
                field.size, field.offset
            ));
        }
        // The same size says nothing of where a nested struct has its padding.
        match &parsed.ir.types[member.ty].inner {
            TypeInner::Struct { .. } if field.is_none() || is_padded(parsed, member.ty) => {
                compare_members(parsed, member.ty, &format!("{path}."), offset, fields)?;
            }
            _ if field.is_none() => {
                return Err(format!("the WGSL member `{path}` is not among the listed fields"));
            }
            TypeInner::Array { base, .. } if is_padded(parsed, *base) => {
                return Err(format!(
                    "`{path}` is an array of padded structs; declare their padding as members"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Refuses a `u32` against an `f32` and the like. Words may still hold packed halves, or a `u64`.
fn compare_scalars(leaves: &[Leaf], fields: &[Field]) -> Result<(), String> {
    for field in fields {
        let rust = match field.scalar() {
            "u32" => ScalarType::U32,
            "i32" => ScalarType::I32,
            "f32" => ScalarType::F32,
            _ => continue,
        };
        let bytes = field.offset..field.offset + field.size;
        let differs = |leaf: &&Leaf| {
            bytes.contains(&(leaf.offset as usize))
                && leaf.scalar.size() == 4
                && leaf.scalar != rust
        };
        if let Some(leaf) = leaves.iter().find(differs) {
            let (path, wgsl) = (leaf.path.trim_start_matches('.'), leaf.scalar.name());
            return Err(format!("`{path}` is {wgsl} in WGSL, and {} in Rust", rust.name()));
        }
    }
    Ok(())
}

/// Whether a struct in `ty` has a gap before or between its members.
fn is_padded(parsed: &Parsed, ty: Handle<naga::Type>) -> bool {
    match &parsed.ir.types[ty].inner {
        TypeInner::Array { base, .. } => is_padded(parsed, *base),
        TypeInner::Struct { members, .. } => {
            members.iter().any(|member| is_padded(parsed, member.ty))
                || members
                    .windows(2)
                    .any(|pair| pair[0].offset + parsed.size_of(pair[0].ty) != pair[1].offset)
        }
        _ => false,
    }
}

fn add_leaves(
    parsed: &Parsed,
    ty: Handle<naga::Type>,
    path: String,
    offset: u32,
    leaves: &mut Vec<Leaf>,
) -> Result<(), String> {
    let mut add = |scalar: naga::Scalar, suffix: String, index: u32| {
        let leaf_scalar = match (scalar.kind, scalar.width) {
            (ScalarKind::Uint, 4) => ScalarType::U32,
            (ScalarKind::Sint, 4) => ScalarType::I32,
            (ScalarKind::Uint, 8) => ScalarType::U64,
            (ScalarKind::Sint, 8) => ScalarType::I64,
            (ScalarKind::Float, 2) => ScalarType::F16,
            (ScalarKind::Float, 4) => ScalarType::F32,
            (ScalarKind::Float, 8) => ScalarType::F64,
            _ => return Err(format!("`{}` has a type that buffers cannot hold", &path[1..])),
        };
        let offset = offset + index * leaf_scalar.size();
        leaves.push(Leaf { path: format!("{path}{suffix}"), scalar: leaf_scalar, offset });
        Ok(())
    };
    match parsed.ir.types[ty].inner {
        TypeInner::Scalar(scalar) => add(scalar, String::new(), 0),
        TypeInner::Vector { size, scalar } => {
            (0..size as u32).try_for_each(|at| add(scalar, format!("[{at}]"), at))
        }
        TypeInner::Matrix { columns, rows, scalar } => (0..columns as u32 * rows as u32)
            .try_for_each(|at| {
                let (column, row) = (at / rows as u32, at % rows as u32);
                add(
                    scalar,
                    format!("[{column}][{row}]"),
                    column * (rows as u32).next_power_of_two() + row,
                )
            }),
        TypeInner::Array { base, size: ArraySize::Constant(len), stride } => (0..len.get())
            .try_for_each(|at| {
                add_leaves(parsed, base, format!("{path}[{at}]"), offset + at * stride, leaves)
            }),
        TypeInner::Struct { ref members, .. } => members.iter().try_for_each(|member| {
            let path = format!("{path}.{}", member.name.as_deref().unwrap_or_default());
            add_leaves(parsed, member.ty, path, offset + member.offset, leaves)
        }),
        _ => Err(format!("`{}` is not plain data of a fixed size", &path[1..])),
    }
}
