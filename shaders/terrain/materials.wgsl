// Ground and liquid textures, in one array for each size and format.

// Whole quads of pixels take each branch around a sample, so derivatives hold.
diagnostic(off, derivative_uniformity);

@group(0) @binding(8) var bc3_256: texture_2d_array<f32>;
@group(0) @binding(9) var bc3_512: texture_2d_array<f32>;
@group(0) @binding(10) var bc3_1024: texture_2d_array<f32>;
@group(0) @binding(11) var rgba_256: texture_2d_array<f32>;
@group(0) @binding(12) var rgba_512: texture_2d_array<f32>;
@group(0) @binding(13) var rgba_1024: texture_2d_array<f32>;

// Whether any array of each format is in use.
override BC3: bool = true;
override RGBA: bool = true;

const FLAT_COLOR = 6u;

// The top byte of `material` picks the array, and the rest is the layer or a flat colour. Alpha is the specular mask.
fn material_at(material: u32, uv: vec2f) -> vec4f {
    let kind = material >> 24u;
    let layer = material & 0xffffu;
    var texel = vec4f(vec3f(vec3i((vec3u(material) >> vec3u(0u, 8u, 16u)) & vec3u(255u))) * (1.0 / 255.0), 0.0);
    if BC3 {
        if kind == 0u {
            texel = textureSample(bc3_256, repeating, uv, layer);
        } else if kind == 1u {
            texel = textureSample(bc3_512, repeating, uv, layer);
        } else if kind == 2u {
            texel = textureSample(bc3_1024, repeating, uv, layer);
        }
    }
    if RGBA {
        if kind == 3u {
            texel = textureSample(rgba_256, repeating, uv, layer);
        } else if kind == 4u {
            texel = textureSample(rgba_512, repeating, uv, layer);
        } else if kind == 5u {
            texel = textureSample(rgba_1024, repeating, uv, layer);
        }
    }
    return texel;
}
