// Copies a GPU length to where a kernel's accessors read it, and sizes a grid from it. Working from
// a copy lets that kernel write to the buffer that the length came from.

import linker::{count_start, params, resolved_apart_start, resolved_start};

struct Params {
    // As `Scaling` in lanework-core has them.
    times: u32,
    per: u32,
    skip: u32,
    extra: u32,
    capacity: u32,
    // Zero if no grid depends on this length.
    per_workgroup: u32,
    most_workgroups: u32,
    extra_workgroups: u32,
    per_dimension: u32,
}

@group(0) @binding(0) var<storage> count: array<u32>;
// Indirect arguments, and then a length.
@group(0) @binding(1) var<storage, read_write> resolved: array<vec4<u32>>;
// The same again, for a kernel that binds only this entry.
@group(0) @binding(2) var<storage, read_write> resolved_apart: array<vec4<u32>>;

fn divide_up(a: u32, b: u32) -> u32 {
    return a / b + u32(a % b != 0u);
}

fn resolve() {
    let p = params();
    var counted = count[count_start()];
    // Few lengths are cast, and these divisions would delay every call.
    if p.times != p.per {
        let whole = counted / p.per;
        let part = divide_up(counted % p.per * p.times, p.per);
        counted = select(whole * p.times + part, 0xffffffffu, whole > ~part / p.times);
    }
    let len = min(max(counted, p.skip) - p.skip, p.capacity - p.extra) + p.extra;
    var grid = vec3(0u);
    if p.per_workgroup != 0u {
        let groups = min(divide_up(len, p.per_workgroup), p.most_workgroups) + p.extra_workgroups;
        let rows = max(divide_up(groups, p.per_dimension), 1u);
        let z = divide_up(rows, p.per_dimension);
        let y = divide_up(rows, z);
        grid = vec3(divide_up(groups, y * z), y, z);
    }
    resolved[resolved_start()] = vec4(grid, len);
    resolved_apart[resolved_apart_start()] = vec4(grid, len);
}

@compute @workgroup_size(1)
fn resolve_length() {
    resolve();
}
