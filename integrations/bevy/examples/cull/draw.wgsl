// Each square in a colour that spells its number. There is no depth test, so the order alone decides what shows.

struct Square { corner: vec2i, side: i32, depth: f32 }
struct Viewport { low: vec2i, high: vec2i }

@group(0) @binding(0) var<storage> squares: array<Square>;
@group(0) @binding(1) var<storage> order: array<u32>;
@group(0) @binding(2) var<uniform> viewport: Viewport;

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let id = order[instance];
    let point = squares[id].corner + squares[id].side * vec2i(vec2(corner & 1u, corner >> 1u));
    let within = vec2f(point - viewport.low) / vec2f(viewport.high - viewport.low);
    return Vertex(vec4(2.0 * within.x - 1.0, 1.0 - 2.0 * within.y, 0.0, 1.0), unpack4x8unorm(id + 1u));
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4f {
    return in.colour;
}
