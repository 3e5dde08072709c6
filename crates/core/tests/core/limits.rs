use lanework_core::wgpu::Limits;
use lanework_core::{Error, Gpu};

use crate::device::{open, plainest};
use crate::process::{Rerun, is_rerun};

#[test]
fn wanted_limits_raise_all_that_compute_needs_and_lower_nothing() {
    // Listing makes an instance, and dropping an OpenGL one would disturb the other tests.
    if !is_rerun() {
        return Rerun::start(&[]).assert_passes();
    }
    let adapter = pollster::block_on(Gpu::adapters()).swap_remove(0);
    let (best, webgl) = (adapter.limits(), Limits::downlevel_webgl2_defaults());
    assert_eq!(Gpu::wanted_limits(&adapter, best.clone()), best);

    let wanted = Gpu::wanted_limits(&adapter, webgl.clone());
    assert!(wanted.check_limits(&best) && webgl.or_worse_values_from(&best).check_limits(&wanted));
    let mut still_low = Vec::new();
    let usual = Limits::default().or_worse_values_from(&best);
    usual.check_limits_with_fail_fn(&wanted, false, |name, _, _| still_low.push(name));
    let not_ours = ["dimension_", "vertex", "fragment", "inter_stage", "color", "dynamic"];
    still_low.retain(|name| !not_ours.iter().any(|word| name.contains(word)));
    assert_eq!(still_low, [""; 0]);
}

#[test]
fn buffers_smaller_than_a_page_of_constants_can_be_read() {
    let gpu = open(plainest().limits(Limits { max_buffer_size: 1000, ..Limits::default() }));
    let values: Vec<u32> = (0..250).collect();
    for _ in 0..10 {
        assert_eq!(gpu.read(&gpu.upload(&values).unwrap()).unwrap().wait().unwrap(), values);
    }
    let constant = gpu.run(|rec| rec.constant(&[0u32; 251]));
    assert_refused!(constant, Error::Limit { limit_name: "max_buffer_size", .. });
}

#[test]
fn a_read_whose_header_fills_a_buffer_may_start_within_a_word() {
    let gpu = open(plainest().limits(Limits { max_buffer_size: 300, ..Limits::default() }));
    let bytes = Vec::from_iter(0..=255u8);
    let buffer = gpu.upload(&bytes).unwrap();
    assert_eq!(gpu.read(buffer.slice(1..).unwrap()).unwrap().wait().unwrap(), bytes[1..]);
}
