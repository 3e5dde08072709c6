// A bar for each bin, straight from the buffers that lanework wrote.

@group(0) @binding(0) var<storage> counts: array<u32>;
@group(0) @binding(1) var<storage> tallest: u32;

@vertex
fn whole_viewport(@builtin(vertex_index) corner: u32) -> Point {
    let place = 2.0 * vec2f(vec2(corner % 2u, corner / 2u));
    return Point(vec4(2.0 * place - 1.0, 0.0, 1.0), place);
}

struct Point {
    @builtin(position) clip: vec4f,
    // From 0 to 1, rightwards and upwards.
    @location(0) place: vec2f,
}

@fragment
fn bars(point: Point) -> @location(0) vec4f {
    let count = counts[u32(point.place.x * f32(arrayLength(&counts)))];
    if point.place.y * f32(tallest) > f32(count) {
        discard;
    }
    return vec4(0.0, 1.0, 1.0, 1.0);
}
