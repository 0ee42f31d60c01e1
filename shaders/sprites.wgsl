// Mir's quads. They arrive in clip space, snapped to whole pixels, so there is nothing to transform.
//
// Texels have premultiplied alpha. A tint with no alpha therefore adds, and one draw serves every blend.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) ignores_alpha: f32,
}

@vertex
fn vertex(
    @location(0) clip: vec2f,
    @location(1) uv: vec2f,
    @location(2) tint: vec4f,
    @location(3) ignores_alpha: f32,
) -> Varyings {
    return Varyings(vec4f(clip, 0.0, 1.0), uv, tint, ignores_alpha);
}

fn texel(in: Varyings) -> vec4f {
    return textureSampleLevel(image, image_sampler, in.uv, 0.0);
}

@fragment
fn sprite(in: Varyings) -> @location(0) vec4f {
    let color = texel(in);
    // The client's opacity blend takes every pixel that is not wholly transparent as opaque.
    let coverage = select(1.0, color.a, in.ignores_alpha > 0.0 && color.a > 0.0);
    return color / coverage * in.tint;
}

@fragment
fn opaque(in: Varyings) -> @location(0) vec4f {
    return vec4f(texel(in).rgb, 1.0);
}

// Here `uv` runs from -1 to 1 across the light's ellipse.
@fragment
fn light(in: Varyings) -> @location(0) vec4f {
    // The client's gradient has stops at each fifth of the radius: 255, 210, 160, 70, 40 and 0, with alpha fading
    // over the last.
    let fifths = length(in.uv) * 5.0;
    let rim = saturate(5.0 - fifths);
    let grey = dot(saturate(vec4f(1.0, 2.0, 3.0, 4.0) - fifths), vec4f(45.0, 50.0, 90.0, 30.0)) + 40.0 * rim;
    return vec4f(in.tint.rgb * grey / 255.0 * rim, 0.0);
}
