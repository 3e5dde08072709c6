//! The same bytes as structs of any number of words.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use lanework_primitives::{
    Compact, Element, Keep, KernelCache, Operator, Prefix, Reduce, Scan, element,
};
use lanework_testkit::reference;

use super::{Build, Case, Kind, case, expect};
use crate::Data;

pub const CASES: &[Kind] = &[
    case("reduce", "reduce_struct", reduce::<Words4>).against("reduce"),
    case("scan", "scan_struct", scan::<Words4>).against("scan"),
    case("compact", "compact_struct", compact::<Words4>).against("compact_predicate"),
];

macro_rules! structs {
    ($($name:ident: $words:literal),+) => {
        $(
            #[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
            #[repr(C)]
            struct $name {
                words: [u32; $words],
            }

            element!($name { words } = concat!("struct ", stringify!($name), " { words: array<u32, ", $words, "> }"));
        )+

        /// Each size in bytes, with its reduction, its scan and its compaction.
        pub const BY_SIZE: &[(usize, [Build; 3])] =
            &[$((4 * $words, [reduce::<$name>, scan::<$name>, compact::<$name>])),+];
    };
}

structs!(
    Words1: 1, Words2: 2, Words3: 3, Words4: 4, Words5: 5, Words6: 6, Words7: 7, Words8: 8,
    Words9: 9, Words10: 10, Words11: 11, Words12: 12, Words13: 13, Words14: 14, Words15: 15, Words16: 16
);

fn structs_of<T: Pod>(data: &Data) -> &[T] {
    let words = size_of::<T>() / 4;
    bytemuck::cast_slice(&data.words[..data.words.len() / words * words])
}

/// Adds word by word. It is not declared to commute.
fn sum<T: Element>() -> Operator<T> {
    let each = (0..size_of::<T>() / 4).map(|at| format!("a.words[{at}] + b.words[{at}]"));
    let sums = each.collect::<Vec<_>>().join(", ");
    Operator::wgsl(format!(
        "fn identity() -> Value {{ return Value(); }}
         fn combine(a: Value, b: Value) -> Value {{ return Value(array({sums})); }}"
    ))
}

fn add<T: Pod>(mut a: T, b: T) -> T {
    let words: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut a));
    for (word, other) in words.iter_mut().zip(bytemuck::cast_slice(&[b])) {
        *word = word.wrapping_add(*other);
    }
    a
}

fn reduce<T: Element + PartialEq>(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (reduce, input) =
        (Reduce::new(kernels, sum::<T>())?, kernels.gpu().upload(structs_of(data))?);
    Case::new(
        kernels.gpu().zeroed(1)?,
        move |rec, total| reduce.record(rec, &input, total),
        |gpu, data, total| {
            expect(gpu, total, [structs_of(data).iter().copied().fold(T::zeroed(), add)])
        },
    )
}

fn scan<T: Element + PartialEq>(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let (scan, input) = (Scan::new(kernels, sum::<T>())?, kernels.gpu().upload(structs_of(data))?);
    Case::new(
        kernels.gpu().zeroed(input.len())?,
        move |rec, output| scan.record(rec, &input, output, Prefix::Exclusive).map(drop),
        |gpu, data, output| {
            let items = structs_of(data).iter().copied();
            expect(gpu, output, reference::scan(T::zeroed(), items, add, false))
        },
    )
}

fn compact<T: Element + PartialEq>(kernels: &KernelCache, data: &Data) -> Result<Case> {
    let compact = Compact::<T>::new(kernels, Keep::wgsl("item.words[0] >= 0x80000000u"))?;
    let (gpu, input) = (kernels.gpu(), kernels.gpu().upload(structs_of(data))?);
    Case::new(
        (gpu.zeroed(input.len())?, gpu.zeroed(1)?),
        move |rec, (output, count)| compact.record(rec, &input, output, count).map(drop),
        |gpu, data, (output, count)| {
            let is_kept = |item: T, _| bytemuck::cast_slice::<T, u32>(&[item])[0] >> 31 == 1;
            expect(gpu, output.counted(count)?, reference::compact(structs_of(data), is_kept))
        },
    )
}
