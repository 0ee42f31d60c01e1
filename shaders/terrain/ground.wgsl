// The ground: up to four textures under a blend map, lit, shadowed and fogged.

// The eight variants.
override LAYERS: u32 = 4u;
override SPECULAR: bool = true;
// Only chunks with holes pay for `discard`, which turns off early depth writes.
override HOLES: bool = true;
override PER_VERTEX: bool = false;

const SCROLLS = 0x40u;
const GLOWS = 0x80u;
const SKY_IS_DRAWN = 512u;
const HIDDEN_BASE = vec4f(0.2, 0.2, 0.2, 0.0);

struct Ground {
    // Later passes test for equal depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tint: vec3f,
    // Cells from the chunk's corner in xy, blend map coordinates in zw.
    @location(3) cell_and_blend: vec4f,
    @location(4) vertex_alphas: vec3f,
    @location(5) @interpolate(flat) materials: vec4u,
    // Holes in xy, then the blend page and the flags.
    @location(6) @interpolate(flat) bits: vec4u,
    @location(7) @interpolate(flat) scroll_u: vec4f,
    @location(8) @interpolate(flat) scroll_v: vec4f,
    @location(9) @interpolate(flat) glows: vec4f,
}

@vertex
fn vertex(chunk: Chunk, @builtin(vertex_index) index: u32) -> Ground {
    let vertex = chunk_vertex(chunk, index);
    // Stay between the outer texel centres, which lie on the borders, or filtering pulls in the next map of the page.
    let blend_uv = (vec2f(chunk.blend.xy) + 0.5 + vertex.cell / 8.0 * f32(chunk.blend.w - 1u)) / 256.0;
    var vertex_alphas = vec3f(0.0);
    if PER_VERTEX {
        vertex_alphas = textureSampleLevel(blend_pages, bilinear, blend_uv, chunk.blend.z, 0.0).rgb;
    }

    let flags = chunk.layer_flags;
    let angles = vec4f(flags & vec4u(7u)) * radians(45.0);
    let repeats_a_second = vec4f((flags & vec4u(SCROLLS)) != vec4u(0u)) * exp2(vec4f((flags >> vec4u(3u)) & vec4u(7u))) / 64.0;
    let travelled = repeats_a_second * globals.seconds;
    return Ground(
        clip_from_eye(vertex.position), vertex.position, vertex.normal, vertex.tint,
        vec4f(vertex.cell, blend_uv), vertex_alphas, chunk.materials,
        vec4u(chunk.cell_bits.xy, chunk.blend.z, chunk.place.w),
        fract(-travelled * sin(angles)), fract(travelled * cos(angles)),
        vec4f((flags & vec4u(GLOWS)) != vec4u(0u)),
    );
}

fn is_hole(in: Ground) -> bool {
    return HOLES && has_cell(in.bits.xy, in.cell_and_blend.xy);
}

struct Blend {
    weights: vec4f,
    shadow: f32,
}

// Both laws at once: where layers mix in order, each one also covers those before it.
fn blend_at(in: Ground) -> Blend {
    let texel = textureSampleLevel(blend_pages, bilinear, in.cell_and_blend.zw, in.bits.z, 0.0);
    let alphas = select(texel.rgb, in.vertex_alphas, PER_VERTEX) * globals.layers_shown.yzw;
    let uncovered = 1.0 - alphas * f32((in.bits.w & ORDERED_BLEND) != 0u);
    let upper = alphas * vec3f(uncovered.y * uncovered.z, uncovered.z, 1.0);
    return Blend(vec4f(max(1.0 - upper.x - upper.y - upper.z, 0.0), upper), texel.a * globals.shadows);
}

// Layers being summed: those that take light, with their specular mask, and those that glow.
struct Surface {
    lit: vec4f,
    glowing: vec3f,
}

fn add_layer(surface: Surface, in: Ground, layer: u32, weight: f32) -> Surface {
    let uv = in.cell_and_blend.xy + vec2f(in.scroll_u[layer], in.scroll_v[layer]);
    var texel = material_at(in.materials[layer], uv);
    if layer == 0u {
        texel = mix(HIDDEN_BASE, texel, globals.layers_shown.x);
    }
    let glowing = weight * in.glows[layer];
    return Surface(surface.lit + texel * (weight - glowing), surface.glowing + texel.rgb * glowing);
}

fn shade(surface: Surface, in: Ground, shadow: f32) -> vec3f {
    let normal = normalize(in.normal);
    var color = surface.lit.rgb * in.tint * light_on(normal) * (1.0 - 0.3 * shadow) + surface.glowing;
    if SPECULAR {
        color += glint(normal, in.position, 20.0) * max(surface.lit.a, globals.least_mask) * (1.0 - shadow);
    }
    return fogged(color, in.position);
}

// Called last, so that the pixels beside a hole keep their derivatives. The ground has no back, so a cave mouth would
// show the sky beyond its hill: where there is a sky, a hole shows the dark under the world instead.
fn unless_hole(in: Ground, color: vec4f) -> vec4f {
    if is_hole(in) {
        if !overlay_is_on(SKY_IS_DRAWN) {
            discard;
        }
        return vec4f(fogged(VOID, in.position), 1.0);
    }
    return color;
}

@fragment
fn all_layers(in: Ground) -> @location(0) vec4f {
    let blend = blend_at(in);
    var surface = add_layer(Surface(), in, 0u, blend.weights.x);
    if LAYERS > 1u {
        surface = add_layer(surface, in, 1u, blend.weights.y);
    }
    if LAYERS > 2u {
        surface = add_layer(surface, in, 2u, blend.weights.z);
    }
    if LAYERS > 3u {
        surface = add_layer(surface, in, 3u, blend.weights.w);
    }
    return unless_hole(in, vec4f(shade(surface, in, blend.shadow), 1.0));
}

// One layer, over those before it: its alpha is its share of the layers so far.
@fragment
fn layer_over(in: Ground) -> @location(0) vec4f {
    let layer = in.bits.w >> PASS_LAYER_SHIFT;
    let blend = blend_at(in);
    let so_far = dot(blend.weights, vec4f(vec4u(0u, 1u, 2u, 3u) <= vec4u(layer)));
    let alpha = select(blend.weights[layer] / max(so_far, 1e-4), 1.0, layer == 0u);
    return unless_hole(in, vec4f(shade(add_layer(Surface(), in, layer, 1.0), in, blend.shadow), 1.0) * alpha);
}

// One layer's share of the final colour. Shares add up in any order.
@fragment
fn layer_share(in: Ground) -> @location(0) vec4f {
    let layer = in.bits.w >> PASS_LAYER_SHIFT;
    let blend = blend_at(in);
    let share = blend.weights[layer] * f32(!is_hole(in));
    return vec4f(shade(add_layer(Surface(), in, layer, 1.0), in, blend.shadow) * share, 0.0);
}

@fragment
fn black(in: Ground) -> @location(0) vec4f {
    return unless_hole(in, vec4f(0.0, 0.0, 0.0, 1.0));
}

// Layer 0 is dark grey, and layers 1 to 3 are red, green and blue.
@fragment
fn weights(in: Ground) -> @location(0) vec4f {
    let blend = blend_at(in);
    let color = blend.weights.yzw + HIDDEN_BASE.rgb * blend.weights.x;
    return unless_hole(in, vec4f(fogged(color * min(light_on(normalize(in.normal)), vec3f(1.0)), in.position), 1.0));
}

@fragment
fn far(in: Ground) -> @location(0) vec4f {
    return unless_hole(in, vec4f(globals.fog_color.rgb, 1.0));
}
