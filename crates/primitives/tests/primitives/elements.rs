//! Users' structs: their layouts, and the largest allowed.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use lanework_primitives::wgpu::Features;
use lanework_primitives::*;

use crate::folds::Reference;
use crate::support::*;

macro_rules! pod {
    ($name:ident { $($field:ident: $ty:ty),+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        struct $name { $($field: $ty),+ }
    };
}

pod!(Particle { position: [f32; 3], pad: u32, velocity: [f32; 3], life: f32 });
element!(
    Particle { position, velocity, life } =
        "struct Particle { position: vec3f, velocity: vec3f, life: f32 }"
);

pod!(Aabb { low: [f32; 3], pad: u32, high: [f32; 3], end: u32 });
element!(Aabb { low, high } = "struct Aabb { low: vec3f, high: vec3f }");

#[test]
fn a_struct_maps_to_another() {
    let union = Operator::wgsl(
        "fn identity() -> Aabb { return Aabb(vec3(1e30), vec3(-1e30)); }
         fn combine(a: Aabb, b: Aabb) -> Aabb { return Aabb(min(a.low, b.low), max(a.high, b.high)); }",
    );
    let bounds = Reference {
        recipe: recipe_fold::<Particle, _, _>(&union.clone().commutative()),
        fold: Map::<Particle, Aabb>::wgsl("Aabb(item.position, item.position)")
            .then(union.commutative()),
        sample: |rng| Particle { position: [(); 3].map(|()| rng.f32() + 1.0), ..random(rng) },
        lift: |particle, _| Aabb {
            low: particle.position,
            high: particle.position,
            ..Aabb::zeroed()
        },
        identity: Aabb { low: [1e30; 3], high: [-1e30; 3], ..Aabb::zeroed() },
        combine: |a, b| Aabb {
            low: [0, 1, 2].map(|axis| a.low[axis].min(b.low[axis])),
            high: [0, 1, 2].map(|axis| a.high[axis].max(b.high[axis])),
            ..a
        },
    };
    bounds.check(&small_rigs(), Features::empty());
}

#[test]
fn a_definition_links_into_a_users_kernel() {
    let source = "@group(0) @binding(0) var<storage, read_write> all: array<Particle>;
                  @compute @workgroup_size(1) fn main() { all[0].life = 2.0; }";
    let program = Program::new(source).with(Particle::wgsl_type());
    let (kernel, particle) =
        (kernels().kernel(program, "main").unwrap(), gpu().zeroed::<Particle>(1).unwrap());
    gpu().run(|rec| kernel.record(rec, &particle, Grid::over(1))).unwrap();
    assert_eq!(read(&particle)[0].life, 2.0);
}

#[test]
fn compaction_moves_padding_too() {
    let rng = &mut Rng::with_seed(0);
    let particles: Vec<_> =
        (0..900).map(|_| Particle { life: rng.f32() - 0.5, ..random(rng) }).collect();
    let alive = Compact::<Particle>::new(&kernels(), Keep::wgsl("item.life > 0.0")).unwrap();
    let (input, output, count) =
        (gpu().upload(&particles).unwrap(), gpu().zeroed(900).unwrap(), gpu().zeroed(1).unwrap());
    let kept = gpu().run(|rec| alive.record(rec, &input, &output, &count)).unwrap();
    assert_same(
        &read(kept),
        &particles.into_iter().filter(|p| p.life > 0.0).collect::<Vec<_>>(),
        "alive",
    );
}

pod!(Mistyped { id: u32, place: [i32; 2] });
element!(Mistyped { id, place } = "struct Mistyped { id: u32, place: array<f32, 2> }");

#[test]
fn a_field_of_another_32_bit_type_is_refused() {
    let reason = "`place[0]` is f32 in WGSL, and i32 in Rust".into();
    let refusal = Compact::<Mistyped>::new(&kernels(), Keep::unique()).err();
    assert_eq!(refusal, Some(Error::Layout { type_name: "Mistyped".into(), reason }));
}

pod!(Largest { first: Affine, frame: [[f32; 2]; 3], rest: [u32; 56] });
element!(
    Largest { first, frame, rest } = "struct Pair { scale: u32, shift: u32 } struct Largest { first: Pair, frame: mat3x2f, rest: array<u32, 56> }"
);

#[test]
fn the_largest_struct_scans_in_order() {
    let operator = Operator::wgsl(
        "fn identity() -> Largest { var none: Largest; none.first.scale = 1u; return none; }
         fn combine(a: Largest, b: Largest) -> Largest {
             var c = Largest(Pair(a.first.scale * b.first.scale, a.first.shift * b.first.scale + b.first.shift), a.frame + b.frame, a.rest);
             c.rest[55] += b.rest[55];
             return c;
         }",
    );
    let sample = |rng: &mut Rng| {
        let mut item = Largest { first: Affine::random(rng), ..Largest::zeroed() };
        (item.frame[2][1], item.rest[55]) = (rng.u8(..).into(), rng.u16(..).into());
        item
    };
    let combine = |mut a: Largest, b: Largest| {
        (a.first, a.frame[2][1], a.rest[55]) =
            (a.first.then(b.first), a.frame[2][1] + b.frame[2][1], a.rest[55] + b.rest[55]);
        a
    };
    let identity = Largest { first: Affine::IDENTITY, ..Largest::zeroed() };
    // Under a slow compiler, one thread scans each tile.
    let rigs = [kernels(), retuned(&kernels(), |tuning| tuning.has_slow_compiler = true)];
    Reference::plain(operator, sample, identity, combine).check(&rigs, Features::empty());
}

fn refusal<T: Element>() -> String {
    match Compact::<T>::new(&kernels(), Keep::flagged()) {
        Err(error @ (Error::Layout { .. } | Error::Limit { .. })) => error.to_string(),
        other => panic!("{:?}", other.map(drop)),
    }
}

#[test]
fn layouts_that_disagree_are_refused() {
    pod!(Packed { a: [f32; 3], b: [f32; 3] });
    element!(Packed { a, b } = "struct Packed { a: vec3f, b: vec3f }");
    assert!(
        refusal::<Packed>()
            .contains("`b` is 12 bytes at offset 16 in WGSL, and 12 bytes at offset 12 in Rust")
    );

    pod!(Short { a: [f32; 3] });
    element!(Short { a } = "struct Short { a: vec3f }");
    assert!(refusal::<Short>().contains("16 bytes in WGSL and 12 in Rust"));

    // The sizes agree, and the padding is in the wrong place.
    pod!(Shifted { a: f32, b: [f32; 3], pad: [f32; 4] });
    element!(Shifted { a, b } = "struct Shifted { a: f32, b: vec3f }");
    assert!(refusal::<Shifted>().contains("`b` is 12 bytes at offset 16"));

    pod!(Outer { inner: Shifted });
    element!(
        Outer { inner } = "struct Shifted { a: f32, b: vec3f } struct Outer { inner: Shifted }"
    );
    assert!(refusal::<Outer>().contains("`inner.a` is not among the listed fields"));

    pod!(Listed { inner: Shifted });
    element!(Listed { inner.a, inner.b } = "struct Shifted { a: f32, b: vec3f } struct Listed { inner: Shifted }");
    assert!(refusal::<Listed>().contains("`inner.b` is 12 bytes at offset 16"));

    pod!(Misnamed { a: u32 });
    element!(Misnamed { a } = "struct Other { a: u32 }");
    assert!(refusal::<Misnamed>().contains("no `struct Misnamed`"));

    pod!(Huge { a: [u32; 65] });
    element!(Huge { a } = "struct Huge { a: array<u32, 65> }");
    assert!(refusal::<Huge>().contains("260, over the limit of 256"));
}

#[test]
fn wide_and_narrow_floats_need_their_features() {
    let plain = crate::device::open(crate::device::plainest());
    let kernels = KernelCache::new(&plain);
    let message = |error: Error| error.to_string();
    assert!(
        message(Reduce::<f16>::new(&kernels, Operator::sum()).unwrap_err())
            .starts_with("f16 needs the device feature SHADER_F16")
    );
    assert!(
        message(Scan::<f64>::new(&kernels, Operator::sum()).unwrap_err())
            .starts_with("f64 needs the device feature SHADER_F64")
    );
    assert!(matches!(kernels.with_code_path(CodePath::Tuned), Err(Error::Unsupported { .. })));
}
