//! 64-bit integers in users' WGSL, which has them as pairs of words.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use lanework_primitives::*;

use crate::support::*;

fn sum_of_mapped<In: Element>(map: &str, items: &[In]) -> Result<i64> {
    let sum = Reduce::new(&small_rigs()[0], Map::<In, i64>::wgsl(map).then(Operator::sum()))?;
    let (input, total) = (gpu().upload(items)?, gpu().zeroed(1)?);
    gpu().run(|rec| sum.record(rec, &input, &total)).map(|()| read(&total)[0])
}

#[track_caller]
fn assert_names<T>(built: Result<T>, function: &str) {
    match built.map(drop) {
        Err(Error::Shader { message, .. }) if message.contains(&format!("`{function}`")) => {}
        other => panic!("expected an error that names {function}, got {other:?}"),
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Trade {
    place: [u32; 2],
    cents: i64,
}

element!(Trade { place, cents } = "struct Trade { place: vec2u, cents: vec2u }");

#[test]
fn arithmetic_by_halves_is_refused_with_the_function_to_use() {
    let helper = "fn less_one(x: vec2u) -> vec2u { var y = x; y -= 1u; return y; }
                  fn map(item: vec2u, index: u32) -> vec2u { return less_one(item); }";
    for (map, function) in [
        ("item - 1", "i64_sub"),
        ("item * 100", "i64_mul"),
        ("item / 1000u", "i64_div"),
        ("item + item", "i64_add"),
        ("max(item, vec2u())", "i64_max"),
        ("item >> vec2(1u)", "i64_shr"),
        ("bitcast<vec2u>(bitcast<vec2i>(item) + -1)", "i64_add"),
        (helper, "i64_sub"),
    ] {
        assert_names(sum_of_mapped(map, &[5i64]), function);
    }
    assert_names(sum_of_mapped("item + index", &[5u64]), "u64_add");
    assert_names(sum_of_mapped("item.cents * 2", &[Trade::zeroed()]), "i64_mul");
    assert_names(sum_of_mapped("i64_from_i32(item) * 2", &[5i32]), "i64_mul");
    for predicate in ["all(item > vec2(7u))", "item > 7"] {
        assert_names(Compact::<i64>::new(&kernels(), Keep::wgsl(predicate)), "i64_less");
    }
    let sum = "fn identity() -> vec2u { return vec2u(); } fn combine(a: vec2u, b: vec2u) -> vec2u { return a + b; }";
    assert!(Reduce::<[u32; 2]>::new(&small_rigs()[0], Operator::wgsl(sum)).is_ok());
    assert_names(Reduce::<u64>::new(&small_rigs()[0], Operator::wgsl(sum)), "u64_add");
}

#[test]
fn wgsl_that_works_on_the_words_is_left_alone() {
    let own = "fn i64_add(a: vec2u, b: u32) -> vec2u { let sum = a + vec2(b, 0u); return vec2(sum.x, sum.y + u32(sum.x < b)); }
               fn map(item: vec2u, index: u32) -> vec2u { return i64_neg(i64_add(item, 1u)); }";
    let item = 0xffff_ffff_i64;
    for (map, expected) in [
        ("vec2(item.y, item.x)", item << 32),
        ("item + item + vec2(0u, item.x >> 31u)", 2 * item),
        ("item + vec2(0u, 1u)", item + (1 << 32)),
        ("~item & vec2(0u, 7u)", 7 << 32),
        (own, -item - 1),
    ] {
        assert_eq!(sum_of_mapped(map, &[item]), Ok(expected), "{map}");
    }
    assert_eq!(sum_of_mapped("item.place * 2", &[Trade { place: [3, 0], cents: 0 }]), Ok(6));
}

#[test]
fn a_map_has_the_functions() {
    assert_eq!(sum_of_mapped("i64_sub(item, i64_from_i32(1))", &[5i64]), Ok(4));
    assert_eq!(
        sum_of_mapped("i64_mul(item, i64_from_i32(100))", &[50_000_000i64]),
        Ok(5_000_000_000)
    );
}

#[test]
fn every_function_agrees_with_rust() {
    type Reference = fn(i64, i64) -> i64;
    fn float(bits: i64) -> f32 {
        f32::from_bits(bits as u32)
    }
    let calls: [(&str, Reference); 32] = [
        ("i64_add(a, b)", i64::wrapping_add),
        ("u64_add(a, b)", i64::wrapping_add),
        ("i64_sub(a, b)", i64::wrapping_sub),
        ("u64_sub(a, b)", i64::wrapping_sub),
        ("i64_mul(a, b)", i64::wrapping_mul),
        ("u64_mul(a, b)", i64::wrapping_mul),
        ("i64_div(a, b)", |a, b| a.checked_div(b).unwrap_or(a)),
        ("u64_div(a, b)", |a, b| (a as u64).checked_div(b as u64).map_or(a, |c| c as i64)),
        ("i64_rem(a, b)", |a, b| a.checked_rem(b).unwrap_or(0)),
        ("u64_rem(a, b)", |a, b| (a as u64).checked_rem(b as u64).unwrap_or(0) as i64),
        ("i64_min(a, b)", i64::min),
        ("u64_min(a, b)", |a, b| (a as u64).min(b as u64) as i64),
        ("i64_max(a, b)", i64::max),
        ("u64_max(a, b)", |a, b| (a as u64).max(b as u64) as i64),
        ("i64_shl(a, b.x)", |a, b| a.wrapping_shl(b as u32)),
        ("u64_shl(a, b.x)", |a, b| a.wrapping_shl(b as u32)),
        ("i64_shr(a, b.x)", |a, b| a.wrapping_shr(b as u32)),
        ("u64_shr(a, b.x)", |a, b| (a as u64).wrapping_shr(b as u32) as i64),
        ("i64_neg(a)", |a, _| a.wrapping_neg()),
        ("i64_abs(a)", |a, _| a.wrapping_abs()),
        ("vec2(u32(i64_less(a, b)), 0u)", |a, b| (a < b).into()),
        ("vec2(u32(u64_less(a, b)), 0u)", |a, b| ((a as u64) < b as u64).into()),
        ("vec2(u32(i64_equal(a, b)), 0u)", |a, b| (a == b).into()),
        ("vec2(u32(u64_equal(a, b)), 0u)", |a, b| (a == b).into()),
        ("i64_from_i32(i64_to_i32(a))", |a, _| (a as i32).into()),
        ("u64_from_u32(u64_to_u32(a))", |a, _| (a as u32).into()),
        ("i64_from_f32(bitcast<f32>(a.x))", |a, _| float(a) as i64),
        ("u64_from_f32(bitcast<f32>(a.x))", |a, _| float(a) as u64 as i64),
        ("i64_from_f32(i64_to_f32(a))", |a, _| a as f32 as i64),
        ("u64_from_f32(u64_to_f32(a))", |a, _| a as u64 as f32 as u64 as i64),
        ("vec2(bitcast<u32>(i64_to_f32(a)), 0u)", |a, _| (a as f32).to_bits().into()),
        ("vec2(bitcast<u32>(u64_to_f32(a)), 0u)", |a, _| (a as u64 as f32).to_bits().into()),
    ];
    let stores = (0..).zip(calls).map(|(at, (call, _))| format!("results[i][{at}] = {call};"));
    let source = format!(
        "@group(0) @binding(0) var<storage> pairs: array<vec4u>;
         @group(0) @binding(1) var<storage, read_write> results: array<array<vec2u, 32>>;
         @compute @workgroup_size(64) fn main(at: Invocation) {{
             let i = min(thread_index(at), grid_len() - 1u);
             let a = pairs[i].xy;
             let b = pairs[i].zw;
             {}
         }}",
        stores.collect::<String>()
    );

    let rng = &mut Rng::with_seed(10);
    let mut values =
        vec![0, 1, -1, i64::MIN, i64::MAX, 1 << 32, (1 << 24) + 1, (3 << 40) + (3 << 16)];
    values.extend([0.5, -1.0, 2f32.powi(63), f32::INFINITY].map(|x| i64::from(x.to_bits())));
    values.extend((0..16).map(|at| rng.i64(..) >> (4 * at)));
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b])).collect();
    let (input, results) =
        (gpu().upload(&pairs).unwrap(), gpu().zeroed::<[i64; 32]>(pairs.len()).unwrap());
    let kernel = kernels().kernel(source, "main").unwrap();
    gpu().run(|rec| kernel.record(rec, (&input, &results), Grid::over(&input))).unwrap();
    for ([a, b], results) in pairs.into_iter().zip(read(&results)) {
        for ((call, reference), found) in calls.iter().zip(results) {
            assert_eq!(found, reference(a, b), "{call} of {a} and {b}");
        }
    }
}
