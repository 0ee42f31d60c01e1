// Lines of text, copied texel for pixel from their atlas.

@group(0) @binding(0) var atlas: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) clip_corners: vec4f,
    @location(1) texel_corners: vec4f,
    @location(2) color: vec4f,
) -> Varyings {
    // One bit a vertex, for two triangles.
    let corner = vec2f((vec2u(0x1au, 0x34u) >> vec2u(index)) & vec2u(1u));
    let clip = vec4f(mix(clip_corners.xy, clip_corners.zw, corner), 0.0, 1.0);
    return Varyings(clip, mix(texel_corners.xy, texel_corners.zw, corner), color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureLoad(atlas, vec2i(in.texel), 0) * in.color;
}
