// Draws each instance as one texel of a map: the texel of its object, holding its place in the draw.

// The same as in scene.rs.
const SIDE = 256u;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) place: u32,
}

@vertex
fn vertex(@location(0) object: u32, @builtin(instance_index) instance: u32) -> Point {
    let uv = (vec2f(vec2(object % SIDE, object / SIDE)) + 0.5) / f32(SIDE);
    return Point(vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), instance + 1u);
}

@fragment
fn fragment(point: Point) -> @location(0) u32 {
    return point.place;
}
