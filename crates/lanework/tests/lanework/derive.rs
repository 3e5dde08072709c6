use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4};
use lanework::prelude::*;

use crate::gpu;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
#[repr(C)]
struct Bounds {
    low: [f32; 2],
    high: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
#[repr(C)]
struct Sprite {
    id: u32,
    _padding: [u8; 12],
    position: Vec3,
    layer: i32,
    bounds: [Bounds; 2],
    born: i64,
    weights: [f32; 5],
    _end: u32,
}

#[derive(Clone, Copy, Pod, Zeroable, Parameters)]
#[repr(C)]
struct Camera {
    gain: f32,
    _padding: [u32; 3],
    view: Mat4,
    planes: [Vec4; 2],
}

fn sprite(id: u32) -> Sprite {
    let (at, bounds) = (id as f32, |by: f32| Bounds { low: [by, -by], high: [2.0 * by, by] });
    let (position, born) = (Vec3::new(at, 2.0, 3.0), -(1 << 40) * i64::from(id));
    Sprite {
        id,
        position,
        layer: -1,
        bounds: [bounds(at), bounds(10.0 * at)],
        born,
        weights: [at; 5],
        ..Zeroable::zeroed()
    }
}

#[test]
fn wgsl_sees_each_field_where_rust_has_it() {
    let (gpu, sprites) = (gpu(), [1, 2, 3].map(sprite));
    let is_second = "item.id == 2u && item.position.x == 2.0 && item.layer == -1 && item.bounds[1].high.x == 40.0
        && item.weights[4] == 2.0 && i64_equal(item.born, i64_shl(i64_from_i32(-2), 40u))";
    assert_eq!(gpu.filter(&sprites, is_second).unwrap(), [sprite(2)]);
    assert!(
        gpu.filter(&sprites, "all(item.born + item.born == item.born)")
            .unwrap_err()
            .to_string()
            .contains("i64_add")
    );
}

#[test]
fn a_struct_and_one_within_it_meet_in_a_primitive() {
    let union = Operator::<Bounds>::wgsl(
        "fn identity() -> Bounds { return Bounds(vec2(1e9), vec2(-1e9)); }
         fn combine(a: Bounds, b: Bounds) -> Bounds { return Bounds(min(a.low, b.low), max(a.high, b.high)); }",
    );
    let all = gpu()
        .reduce(&[1, 2, 3].map(sprite), Map::<Sprite, Bounds>::wgsl("item.bounds[0]").then(union));
    assert_eq!(all, Ok(Bounds { low: [1.0, -3.0], high: [6.0, 3.0] }));
}

#[test]
fn a_kernel_of_your_own_links_both() {
    let gpu = gpu();
    let source = "@group(0) @binding(0) var<storage, read_write> sprites: array<Sprite>;
        @compute @workgroup_size(1) fn main() { sprites[0] = sprites[1]; }";
    let kernel = gpu
        .kernels()
        .kernel(lanework::Program::new(source).with(Sprite::wgsl_type()), "main")
        .unwrap();
    let sprites = gpu.upload(&[1, 2].map(sprite)).unwrap();
    gpu.run(|rec| kernel.record(rec, &sprites, lanework::Grid::workgroups([1; 3]))).unwrap();
    assert_eq!(gpu.read(&sprites).unwrap().wait().unwrap(), [2, 2].map(sprite));
}

#[test]
fn parameters_and_vectors_of_glam() {
    let gpu = gpu();
    let map = Camera::wgsl()
        + "fn map(item: vec3f, index: u32) -> vec4f { return params().gain * (params().view * vec4(item, 1.0)) + params().planes[1]; }";
    let reduce =
        Reduce::new(gpu.kernels(), Map::<Vec3, Vec4>::wgsl(map).then(Operator::max())).unwrap();
    let camera = Camera {
        gain: 2.0,
        _padding: [0; 3],
        view: Mat4::from_translation(Vec3::X),
        planes: [Vec4::ZERO, Vec4::ONE],
    };
    let (points, corner) = (
        gpu.upload(&[Vec3::new(1.0, 5.0, 0.0), Vec3::new(3.0, 0.0, -1.0)]).unwrap(),
        gpu.zeroed(1).unwrap(),
    );
    gpu.run(|rec| reduce.record(rec, Input::new(&points).checked_params(&camera), &corner))
        .unwrap();
    assert_eq!(gpu.read(&corner).unwrap().one().wait(), Ok(Vec4::new(9.0, 11.0, 1.0, 3.0)));
    assert_eq!(gpu.sum(&[UVec2::new(1, 2), UVec2::new(3, 4)]), Ok(UVec2::new(4, 6)));
    assert_eq!(
        gpu.filter(&[Mat4::IDENTITY, camera.view], "item[3].x == 1.0").unwrap(),
        [camera.view]
    );
}
