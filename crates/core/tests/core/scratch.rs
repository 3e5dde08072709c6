use lanework_core::{Error, Recorder, Result};

use crate::device::private_gpu;

/// Holds a small and a large lease together.
fn frame(rec: &mut Recorder<'_>) -> Result<()> {
    let (small, large) = (rec.scratch::<u8>(1000)?, rec.scratch::<u8>(1 << 20)?);
    rec.clear(&small)?;
    rec.clear(&large)
}

#[test]
fn reserved_or_rehearsed_scratch_serves_the_first_frame() {
    let (reserved, rehearsed) = (private_gpu(), private_gpu());
    reserved.reserve_scratch(&[1000, 1 << 20]).unwrap();
    rehearsed.rehearse(frame).unwrap();
    for gpu in [reserved, rehearsed] {
        let before = gpu.scratch_stats();
        gpu.run(frame).unwrap();
        assert_eq!(gpu.scratch_stats(), before);
        assert_eq!(before.allocations, 2);
        assert!(before.bytes >= 1000 + (1 << 20));
    }
}

#[test]
fn leases_held_together_are_different_buffers() {
    let gpu = private_gpu();
    gpu.reserve_scratch(&[4]).unwrap();
    let leases = gpu.run(|rec| Ok([rec.scratch::<u32>(1)?, rec.scratch(1)?])).unwrap();
    let [first, second] = leases.each_ref().map(|lease| lease.as_slice().raw());
    assert_ne!(first, second);
}

#[test]
fn trimming_frees_what_is_idle_and_spares_recorded_work() {
    let gpu = private_gpu();
    let source = gpu.upload(&[1u32, 2, 3]).unwrap();
    let read = gpu.run(|rec| {
        let lease = rec.scratch(3)?;
        rec.copy(&source, &lease)?;
        let read = rec.read(&lease)?;
        gpu.trim();
        assert!(gpu.scratch_stats().bytes >= 12);
        drop(lease);
        gpu.trim();
        assert_eq!(gpu.scratch_stats().bytes, 0);
        Ok(read)
    });
    assert_eq!(read.unwrap().wait().unwrap(), [1, 2, 3]);
}

#[test]
fn a_growing_input_leaves_no_trail_of_buffers() {
    let gpu = private_gpu();
    (1..=200).for_each(|step| gpu.reserve_scratch(&[step * 10_000]).unwrap());
    assert!(gpu.scratch_stats().bytes < 2 * 200 * 10_000);
}

#[test]
fn too_large_a_lease_is_an_error() {
    let gpu = private_gpu();
    for len in [usize::MAX / 4 + 2, usize::MAX] {
        assert_refused!(gpu.run(|rec| rec.scratch::<u32>(len)), Error::Limit { .. });
    }
    assert_eq!(gpu.scratch_stats(), Default::default());
}
