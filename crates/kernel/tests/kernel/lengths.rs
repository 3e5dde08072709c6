//! A length on the GPU is resolved once, until its count may have been written.

use std::sync::{Arc, Mutex};

use lanework_kernel::authoring::{DebugGroups, Observation};
use lanework_kernel::{
    Buffer, Error, Gpu, Grid, KernelCache, Length, Observer, Recorder, Result, Timestamps, wgpu,
};

use crate::device::{gpu, open};
use crate::{INCREMENT, kernel, read};

/// Notes the label of each dispatch.
#[derive(Clone, Default)]
struct Labels(Arc<Mutex<Vec<String>>>);

impl Observer for Labels {
    fn observe(&self, _: &Gpu) -> Option<Box<dyn Observation>> {
        Some(Box::new(self.clone()))
    }
}

impl Observation for Labels {
    fn pass(&mut self, _: &mut dyn DebugGroups, _: usize, label: &str, _: bool) -> Timestamps {
        self.0.lock().unwrap().push(label.to_owned());
        Timestamps::default()
    }
}

/// Records `work` on 200 zeros and a count of 2. Returns the dispatches' labels, and the data.
pub fn dispatching(
    work: impl FnOnce(&mut Recorder<'_>, &Buffer<u32>, &Buffer<u32>) -> Result<()>,
) -> (Vec<String>, Vec<u32>) {
    let (data, count, labels) =
        (gpu().zeroed(200).unwrap(), gpu().upload(&[2]).unwrap(), Labels::default());
    let record = |rec: &mut Recorder<'_>| {
        rec.set_observer(&labels);
        work(rec, &data, &count)
    };
    gpu().run(record).unwrap();
    (labels.0.lock().unwrap().clone(), read(&data))
}

/// The same, with how often a length was resolved.
fn resolving(
    work: impl FnOnce(&mut Recorder<'_>, &Buffer<u32>, &Buffer<u32>) -> Result<()>,
) -> (usize, Vec<u32>) {
    let (labels, data) = dispatching(work);
    (labels.iter().filter(|label| *label == "resolve_length").count(), data)
}

pub fn increment_counted(
    rec: &mut Recorder<'_>,
    data: &Buffer<u32>,
    count: &Buffer<u32>,
) -> Result<()> {
    let counted = data.counted(count)?;
    kernel(INCREMENT).record(rec, counted, Grid::over(counted))
}

#[test]
fn two_slices_with_one_count_need_one_length() {
    let copy = kernel(
        "@group(0) @binding(0) var<storage> a: array<u32>;
         @group(0) @binding(1) var<storage, read_write> b: array<u32>;
         @compute @workgroup_size(64) fn main(at: Invocation) {
             if thread_index(at) < a_len() { b[thread_index(at)] = a[thread_index(at)]; }
         }",
    );
    let (sevens, other_count) = (gpu().upload(&[7u32; 200]).unwrap(), gpu().upload(&[2]).unwrap());
    let (_, data) = resolving(|rec, data, count| {
        let a = sevens.counted(count)?;
        let refusal =
            copy.record(rec, (a, data.counted(&other_count)?), Grid::over(a)).unwrap_err();
        assert!(
            refusal.to_string().contains("`b_len()`, or pass `slice.uncounted()`"),
            "{refusal}"
        );
        copy.record(rec, (a, data.counted(count)?), Grid::over(a))
    });
    assert_eq!(data[..3], [7, 7, 0]);
}

#[test]
fn calls_in_a_row_share_one_resolution() {
    let (resolved, data) =
        resolving(|rec, data, count| (0..5).try_for_each(|_| increment_counted(rec, data, count)));
    assert_eq!((resolved, &data[..3]), (1, &[5, 5, 0][..]));
}

#[test]
fn a_count_that_may_have_changed_is_resolved_again() {
    let three = gpu().upload(&[3]).unwrap();
    for by_kernel in [true, false] {
        let (resolved, data) = resolving(|rec, data, count| {
            increment_counted(rec, data, count)?;
            match by_kernel {
                true => kernel(INCREMENT).record(rec, count, Grid::over(1))?,
                false => rec.encoder().copy_buffer_to_buffer(three.raw(), 0, count.raw(), 0, 4),
            }
            increment_counted(rec, data, count)
        });
        assert_eq!((resolved, &data[..4]), (2, &[2, 2, 1, 0][..]), "by a kernel: {by_kernel}");
    }
}

#[test]
fn a_failed_batch_takes_its_resolutions_with_it() {
    let (resolved, data) = resolving(|rec, data, count| {
        let failed = rec.batch("failing", None, |rec| {
            increment_counted(rec, data, count)?;
            Err::<(), _>(Error::invalid("batch", "it fails"))
        });
        assert!(failed.is_err());
        increment_counted(rec, data, count)
    });
    assert_eq!((resolved, &data[..3]), (1, &[1, 1, 0][..]));
}

#[test]
fn more_lengths_and_grids_than_are_remembered_stay_apart() {
    let counts = gpu().upload(&(1..=100).collect::<Vec<u32>>()).unwrap();
    // So large a grid is launched indirectly, on a device that allows it.
    let large = (gpu().limits().max_compute_workgroups_per_dimension as usize).pow(3).min(1 << 16);
    let (_, data) = resolving(|rec, data, _| {
        (0..200).try_for_each(|turn| {
            let count = counts.slice(turn % 100..=turn % 100)?;
            let grid = Length::counted(count, if turn % 3 == 0 { large } else { 200 })?;
            kernel(INCREMENT).record(rec, data.counted(count)?, Grid::over(grid))
        })
    });
    assert_eq!(data, (0..200u32).map(|i| 2 * 100u32.saturating_sub(i)).collect::<Vec<_>>());
}

#[test]
fn kernels_with_one_length_and_with_several_see_the_same_at_any_alignment() {
    let twice = INCREMENT.replace("data_len()", "min(data_len(), grid_len())").replace("1u", "2u");
    for (uniform, storage) in [(256, 256), (1024, 256), (256, 2048)] {
        let gpu = open(Gpu::builder().limits(wgpu::Limits {
            min_uniform_buffer_offset_alignment: uniform,
            min_storage_buffer_offset_alignment: storage,
            ..Default::default()
        }));
        let kernels = KernelCache::new(&gpu);
        let both = [INCREMENT, &twice].map(|source| kernels.kernel(source, "main").unwrap());
        let (data, counts) = (gpu.zeroed::<u32>(4).unwrap(), gpu.upload(&[1, 3, 2]).unwrap());
        let record = |rec: &mut Recorder<'_>| {
            (0..3).try_for_each(|at| {
                let counted = data.counted(counts.slice(at..=at)?)?;
                both.iter().try_for_each(|it| it.record(rec, counted, Grid::over(counted)))
            })
        };
        gpu.run(record).unwrap();
        assert_eq!(gpu.read(&data).unwrap().wait().unwrap(), [9, 6, 3, 0], "{uniform}, {storage}");
    }
}
