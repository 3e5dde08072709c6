//! Types that are written from Rust's, with each part where Rust has it.

use super::element::{ElementType, Leaf, WideInteger};
use crate::Fragment;

impl ElementType {
    /// A struct of `size` bytes, whose `fields` are at offsets that suit their alignments, in order from 0.
    #[doc(hidden)]
    pub fn mirrored_struct(name: &str, size: u32, fields: Vec<(&str, u32, ElementType)>) -> Self {
        let ends = fields.iter().skip(1).map(|(_, offset, _)| *offset).chain([size]);
        let declared =
            fields.iter().zip(ends).map(|((name, offset, ty), end)| match end - offset {
                room if room == ty.size => format!("    {name}: {},\n", ty.name),
                room => format!("    @size({room}) {name}: {},\n", ty.name),
            });
        let definition = Fragment::generated(
            name,
            &format!("struct {name} {{\n{}}}", String::from_iter(declared)),
        );
        let parts = fields.into_iter().map(|(name, offset, ty)| (format!(".{name}"), offset, ty));
        Self {
            definition: Some(definition),
            ..Self::of_parts(name.to_owned(), size, parts.collect())
        }
    }

    /// An array of `len`, whose size is a multiple of their alignment. As a `matrix`, they are its columns.
    #[doc(hidden)]
    pub fn mirrored_array(self, len: u32, is_matrix: bool) -> Self {
        let name = if is_matrix {
            format!("mat{len}x{}<f32>", self.size / 4)
        } else {
            format!("array<{}, {len}>", self.name)
        };
        Self::of_parts(
            name,
            len * self.size,
            (0..len).map(|at| (format!("[{at}]"), at * self.size, self.clone())).collect(),
        )
    }

    /// Its own definition and those of the structs within it, each once.
    #[doc(hidden)]
    pub fn all_definitions(&self) -> Vec<&Fragment> {
        let mut all: Vec<&Fragment> = Vec::new();
        for definition in self.definition.iter().chain(self.inner().flat_map(Self::all_definitions))
        {
            all.extend(
                all.iter().all(|known| known.text() != definition.text()).then_some(definition),
            );
        }
        all
    }

    /// Each part has what follows the name to reach it, and its offset.
    fn of_parts(name: String, size: u32, parts: Vec<(String, u32, ElementType)>) -> Self {
        let mut whole = Self {
            definition: None,
            ..Self::structure((name, "".into()), (size, 1), vec![], vec![])
        };
        for (path, offset, ty) in parts {
            let leaf = |leaf: &Leaf| Leaf {
                path: format!("{path}{}", leaf.path),
                offset: offset + leaf.offset,
                ..*leaf
            };
            whole.leaves.extend(ty.leaves.iter().map(leaf));
            whole
                .wide
                .extend(ty.wide.iter().map(|it| WideInteger { offset: offset + it.offset, ..*it }));
            whole.align = whole.align.max(ty.align);
            whole.named.extend(whole.named.iter().all(|known| known.name != ty.name).then_some(ty));
        }
        whole
    }
}
