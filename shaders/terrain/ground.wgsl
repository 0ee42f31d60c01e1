// The ground: up to four textures under a blend map, lit, shadowed and fogged.

// The eight variants.
override LAYERS: u32 = 4u;
override SPECULAR: bool = true;
// Holes, and layers that scroll, glow or are hidden. Few chunks have any, and `discard` turns off early depth writes.
override RARITIES: bool = true;
override PER_VERTEX: bool = false;

const SCROLLS = 0x40u;
const GLOWS = 0x80u;
const SKY_IS_DRAWN = 512u;
const HIDDEN_BASE = vec4f(0.2, 0.2, 0.2, 0.0);

struct Ground {
    // Later passes test for equal depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_and_fog: vec4f,
    @location(1) normal: vec3f,
    @location(2) tint: vec3f,
    // Cells from the chunk's corner in xy, blend map coordinates in zw.
    @location(3) cell_and_blend: vec4f,
    @location(4) vertex_alphas: vec3f,
    @location(5) @interpolate(flat) materials: vec4u,
    // Holes in xy, then the layers' flags, then the chunk's with the blend page above them.
    @location(6) @interpolate(flat) bits: vec4u,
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
    return Ground(
        clip_from_eye(vertex.position), vec4f(vertex.position, fog_at(vertex.position)), vertex.normal, vertex.tint,
        vec4f(vertex.cell, blend_uv), vertex_alphas, chunk.materials,
        vec4u(chunk.cell_bits.xy, chunk.layer_flags, chunk.place.w | (chunk.blend.z << 16u)),
    );
}

fn is_hole(in: Ground) -> bool {
    return RARITIES && has_cell(in.bits.xy, in.cell_and_blend.xy);
}

fn pass_layer(in: Ground) -> u32 {
    return (in.bits.w >> PASS_LAYER_SHIFT) & 3u;
}

fn in_fog(color: vec3f, in: Ground) -> vec3f {
    return mix(color, globals.fog_color.rgb, in.position_and_fog.w);
}

struct Blend {
    weights: vec4f,
    shadow: f32,
}

// Both laws at once: where layers mix in order, each one also covers those before it.
fn blend_at(in: Ground) -> Blend {
    let texel = textureSample(blend_pages, bilinear, in.cell_and_blend.zw, in.bits.w >> 16u);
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

fn scrolled(flags: u32) -> vec2f {
    let angle = f32(flags & 7u) * radians(45.0);
    let repeats_a_second = f32(u32((flags & SCROLLS) != 0u) << ((flags >> 3u) & 7u)) / 64.0;
    return fract(repeats_a_second * globals.seconds * vec2f(-sin(angle), cos(angle)));
}

fn add_layer(surface: Surface, in: Ground, layer: u32, weight: f32) -> Surface {
    if !RARITIES {
        return Surface(surface.lit + material_at(in.materials[layer], in.cell_and_blend.xy) * weight, surface.glowing);
    }
    let flags = in.bits.z >> (8u * layer);
    var texel = material_at(in.materials[layer], in.cell_and_blend.xy + scrolled(flags));
    if layer == 0u {
        texel = mix(HIDDEN_BASE, texel, globals.layers_shown.x);
    }
    let glowing = weight * f32((flags & GLOWS) != 0u);
    return Surface(surface.lit + texel * (weight - glowing), surface.glowing + texel.rgb * glowing);
}

fn shade(surface: Surface, in: Ground, shadow: f32) -> vec3f {
    let normal = normalize(in.normal);
    var color = surface.lit.rgb * in.tint * light_on(normal) * (1.0 - 0.3 * shadow) + surface.glowing;
    if SPECULAR {
        let glint = to_the_20th(towards_glint(normal, normalize(in.position_and_fog.xyz)));
        color += globals.specular.rgb * (glint * max(surface.lit.a, globals.least_mask) * (1.0 - shadow));
    }
    return in_fog(color, in);
}

// Which layers add half a level or more to this quad of pixels. Most places show one or two of a chunk's four.
fn layers_in_quad(weights: vec4f) -> vec4<bool> {
    let here = vec4f(weights > vec4f(0.002));
    let in_row = max(here, abs(dpdxFine(here)));
    return max(in_row, abs(dpdyFine(in_row))) > vec4f(0.0);
}

// Called last, so that the pixels beside a hole keep their derivatives. The ground has no back, so a cave mouth would
// show the sky beyond its hill: where there is a sky, a hole shows the dark under the world instead.
fn unless_hole(in: Ground, color: vec4f) -> vec4f {
    if is_hole(in) {
        if !overlay_is_on(SKY_IS_DRAWN) {
            discard;
        }
        return vec4f(in_fog(VOID, in), 1.0);
    }
    return color;
}

@fragment
fn all_layers(in: Ground) -> @location(0) vec4f {
    let blend = blend_at(in);
    // The base counts in any fog, so that all variants give the same pixels.
    let needed = layers_in_quad(blend.weights * vec4f(1.0, vec3f(1.0 - in.position_and_fog.w)));
    var surface = Surface();
    if LAYERS == 1u || needed.x {
        surface = add_layer(surface, in, 0u, blend.weights.x);
    }
    if LAYERS > 1u && needed.y {
        surface = add_layer(surface, in, 1u, blend.weights.y);
    }
    if LAYERS > 2u && needed.z {
        surface = add_layer(surface, in, 2u, blend.weights.z);
    }
    if LAYERS > 3u && needed.w {
        surface = add_layer(surface, in, 3u, blend.weights.w);
    }
    return unless_hole(in, vec4f(shade(surface, in, blend.shadow), 1.0));
}

// One layer, over those before it: its alpha is its share of the layers so far.
@fragment
fn layer_over(in: Ground) -> @location(0) vec4f {
    let layer = pass_layer(in);
    let blend = blend_at(in);
    let so_far = dot(blend.weights, vec4f(vec4u(0u, 1u, 2u, 3u) <= vec4u(layer)));
    let alpha = select(blend.weights[layer] / max(so_far, 1e-4), 1.0, layer == 0u);
    return unless_hole(in, vec4f(shade(add_layer(Surface(), in, layer, 1.0), in, blend.shadow), 1.0) * alpha);
}

// One layer's share of the final colour. Shares add up in any order.
@fragment
fn layer_share(in: Ground) -> @location(0) vec4f {
    let layer = pass_layer(in);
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
    return unless_hole(in, vec4f(in_fog(color * min(light_on(normalize(in.normal)), vec3f(1.0)), in), 1.0));
}

@fragment
fn far(in: Ground) -> @location(0) vec4f {
    return unless_hole(in, vec4f(globals.fog_color.rgb, 1.0));
}
