// One direction of a Gaussian blur.

struct Params {
    direction: vec2f,
    sigma: f32,
    radius: i32,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var wrapping: sampler;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(blurred);
    if any(id.xy >= size) {
        return;
    }
    let p = params();
    var sum = vec4f();
    var weights = 0.0;
    for (var tap = -p.radius; tap <= p.radius; tap++) {
        let at = vec2f(id.xy) + 0.5 + f32(tap) * p.direction;
        let weight = exp(-0.5 * f32(tap * tap) / (p.sigma * p.sigma));
        sum += weight * textureSampleLevel(source, wrapping, at / vec2f(size), 0.0);
        weights += weight;
    }
    textureStore(blurred, id.xy, sum / weights);
}
