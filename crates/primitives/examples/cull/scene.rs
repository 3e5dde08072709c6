//! A field of objects, a camera that turns in the middle of it, and the test of one against the
//! other in both WGSL and Rust.
//!
//! Coordinates and planes have so few bits that the test never rounds, so the two agree exactly.

use bytemuck::{Pod, Zeroable};
use lanework_primitives::element;

/// Objects stand on a square grid, this many to a side.
pub const SIDE: u32 = 256;

/// An object's bounds.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Sphere {
    center: [f32; 3],
    radius: f32,
}
element!(Sphere { center, radius } = "struct Sphere { center: vec3f, radius: f32 }");

pub fn spheres() -> Vec<Sphere> {
    let mut rng = fastrand::Rng::with_seed(1);
    let centered = |cell| cell as f32 - (SIDE / 2) as f32;
    let sphere = |i| Sphere {
        center: [centered(i % SIDE), rng.i8(-20..=20).into(), centered(i / SIDE)],
        radius: f32::from(rng.u8(1..=8)) / 4.0,
    };
    (0..SIDE * SIDE).map(sphere).collect()
}

/// Six planes, each an inward normal and a distance.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frustum([[f32; 4]; 6]);

/// [`Frustum::touches`] in WGSL.
pub const TOUCHES_FRUSTUM: &str = "
    struct Params { planes: array<vec4f, 6> }

    fn keep(sphere: Sphere, index: u32) -> bool {
        let planes = params().planes;
        for (var i = 0; i < 6; i++) {
            if dot(planes[i], vec4(sphere.center, 1.0)) < -sphere.radius { return false; }
        }
        return true;
    }";

impl Frustum {
    /// What a camera at the origin sees when it has turned `yaw` radians about the y axis.
    pub fn facing(yaw: f32) -> Self {
        let (near, far) = (1.0, 120.0);
        let (sin_x, cos_x) = 40f32.to_radians().sin_cos();
        let (sin_y, cos_y) = 25f32.to_radians().sin_cos();
        let facing_z = [
            [cos_x, 0.0, sin_x, 0.0],
            [-cos_x, 0.0, sin_x, 0.0],
            [0.0, cos_y, sin_y, 0.0],
            [0.0, -cos_y, sin_y, 0.0],
            [0.0, 0.0, 1.0, -near],
            [0.0, 0.0, -1.0, far],
        ];
        let (sin, cos) = yaw.sin_cos();
        let snap = |value: f32| (value * 4096.0).round() / 4096.0;
        Self(facing_z.map(|[x, y, z, w]| [x * cos + z * sin, y, z * cos - x * sin, w].map(snap)))
    }

    pub fn touches(&self, sphere: &Sphere) -> bool {
        let [x, y, z] = sphere.center;
        self.0.iter().all(|[a, b, c, d]| a * x + b * y + c * z + d >= -sphere.radius)
    }
}
