//! The GPU lengths that a recorder has resolved, each good until something may have written its count.

use std::ops::Range;

use crate::scaling::Scaling;
use crate::{Gpu, Lease, Length, wgpu};

/// The entries in a recorder's table. Each is the three sides of a grid, and then a length.
pub const RESOLVED_ENTRIES: usize = 32;

/// Where `entry` stands again, after the others and on the binding alignments, to be bound by itself.
pub fn apart(gpu: &Gpu, entry: usize) -> usize {
    let limits = gpu.limits();
    let bytes =
        limits.min_uniform_buffer_offset_alignment.max(limits.min_storage_buffer_offset_alignment);
    let stride = (bytes as usize).div_ceil(size_of::<[u32; 4]>());
    RESOLVED_ENTRIES.next_multiple_of(stride) + entry * stride
}

/// How a length sizes a grid: the elements to a workgroup, the most workgroups, and how many more.
pub type GridRule = [u32; 3];

/// What each entry of the table holds, once the dispatches so far have run.
#[derive(Debug, Default)]
pub struct Resolutions {
    pub(crate) table: Option<Lease<[u32; 4]>>,
    /// `None` if it is out of date.
    entries: Vec<Option<Entry>>,
}

#[derive(Debug)]
struct Entry {
    count: wgpu::Buffer,
    offset: u64,
    scaling: Scaling,
    capacity: usize,
    grid: Option<GridRule>,
}

impl Resolutions {
    /// The table, once [`Recorder::resolutions_for`](crate::Recorder::resolutions_for) has leased it.
    pub fn table(&self) -> Option<&Lease<[u32; 4]>> {
        self.table.as_ref()
    }

    /// The entry that has `length`, and any `grid` for it.
    pub fn find(&self, length: Length<'_>, grid: Option<GridRule>) -> Option<u32> {
        let count = length.count()?;
        let wanted = (count.raw(), count.byte_range().start, length.scaling(), length.capacity());
        let has_it = |entry: &Entry| {
            (&entry.count, entry.offset, entry.scaling, entry.capacity) == wanted
                && (grid.is_none() || grid == entry.grid)
        };
        let index = self.entries.iter().position(|entry| entry.as_ref().is_some_and(has_it));
        index.map(|index| index as u32)
    }

    /// Takes an entry, which the caller's next dispatch must fill.
    pub fn add(&mut self, length: Length<'_>, grid: Option<GridRule>) -> u32 {
        self.entries.push(length.count().map(|count| Entry {
            count: count.raw().clone(),
            offset: count.byte_range().start,
            scaling: length.scaling(),
            capacity: length.capacity(),
            grid,
        }));
        self.entries.len() as u32 - 1
    }

    /// Forgets the counts in these `bytes` of `buffer`.
    pub fn forget_written(&mut self, buffer: &wgpu::Buffer, bytes: Range<u64>) {
        for entry in &mut self.entries {
            entry.take_if(|entry| entry.count == *buffer && bytes.contains(&entry.offset));
        }
    }

    /// Forgets every count. Dispatches run in order, so their entries may be filled anew.
    pub fn forget_all(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn make_room(&mut self, entries: usize) {
        if self.entries.len() + entries > RESOLVED_ENTRIES {
            self.forget_all();
        }
    }
}
