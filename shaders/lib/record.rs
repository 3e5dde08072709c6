//! Structs that are made of other elements: a table's row, and the results of several operators.

use super::element::{ElementType, ItemSource, Leaf, WideInteger};
use crate::Fragment;

/// Each begins on a word of the raw form, wherever WGSL lays it out.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    /// `None` for a `bool`, which takes a word.
    pub ty: Option<ElementType>,
    pub word: u32,
}

impl ElementType {
    /// A struct of `members`, of which one with no type is a `bool`.
    #[doc(hidden)]
    pub fn of_members(name: &str, members: Vec<(String, Option<ElementType>)>) -> Self {
        let declared = members
            .iter()
            .map(|(name, ty)| format!("{name}: {}", ty.as_ref().map_or("bool", ElementType::name)));
        let text = format!("struct {name} {{ {} }}", declared.collect::<Vec<_>>().join(", "));
        let named = (name.to_owned(), Fragment::generated("<types>", &text));
        let (mut record, mut wgsl_end) = (Self::structure(named, (0, 4), vec![], vec![]), 0u32);
        for (name, ty) in members {
            let (wgsl_size, align) = ty.as_ref().map_or((4, 4), |ty| (ty.wgsl_size(), ty.align));
            let (offset, wgsl_offset) = (record.size, wgsl_end.next_multiple_of(align));
            for ty in ty.iter() {
                record.leaves.extend(ty.leaves.iter().map(|leaf| Leaf {
                    path: format!(".{name}{}", leaf.path),
                    offset: offset + leaf.offset,
                    ..*leaf
                }));
                let moved =
                    |it: &WideInteger| WideInteger { offset: wgsl_offset + it.offset, ..*it };
                record.wide.extend(ty.wide.iter().map(moved));
            }
            record.size += 4 * ty.as_ref().map_or(1, Self::words);
            (record.align, wgsl_end) = (record.align.max(align), wgsl_offset + wgsl_size);
            record.members.push(Member { name, ty, word: offset / 4 });
        }
        record
    }

    pub(crate) fn inner(&self) -> impl Iterator<Item = &ElementType> {
        self.members.iter().flat_map(|member| &member.ty).chain(&self.named)
    }

    /// If it is a table's row, the name and the type of each column. One of bits has no type.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, Option<&ElementType>)> {
        let columns = if self.source == ItemSource::Columns { &self.members[..] } else { &[] };
        columns.iter().map(|column| (column.name.as_str(), column.ty.as_ref()))
    }

    /// Its size in a WGSL variable, where a narrow integer has a word and members may have padding between them.
    pub fn wgsl_size(&self) -> u32 {
        if self.members.is_empty() {
            return if self.packed_bits() == 0 { self.size } else { 4 };
        }
        let end = self.members.iter().fold(0, |end: u32, member| match &member.ty {
            Some(ty) => end.next_multiple_of(ty.align) + ty.wgsl_size(),
            None => end.next_multiple_of(4) + 4,
        });
        end.next_multiple_of(self.align)
    }
}
