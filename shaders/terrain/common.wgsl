// What every terrain pass shares. Positions are in yards from the eye, on the world's axes: north, west, up.

struct Globals {
    clip_from_eye: mat4x4f,
    // The ray through clip point (x, y) is forward + x * right + y * up.
    forward: vec4f,
    right: vec4f,
    up: vec4f,
    // The eye in cells east and south of the map's corner: whole cells in xy, the rest in zw.
    eye_cell: vec4f,
    to_sun: vec4f,
    sun: vec4f,
    specular: vec4f,
    ambient: vec4f,
    fog_color: vec4f,
    haze_color: vec4f,
    zenith_color: vec4f,
    layers_shown: vec4f,
    // Shallow and deep water, then shallow and deep ocean.
    water_colors: array<vec4f, 4>,
    // Fog is measured level with the ground, so that a view from high above stays clear.
    fog_center: vec2f,
    // Where the built-in liquid frames are in their loop, on the unit circle.
    frame_turn: vec2f,
    fog_per_yard: f32,
    least_fog: f32,
    eye_height: f32,
    // Above the eye, so below 0.
    void_height: f32,
    seconds: f32,
    shadows: f32,
    vertex_colors: f32,
    least_mask: f32,
    // The clip height below which the floor under the world comes out of the fog.
    void_top: f32,
    overlays: u32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var vertex_pages: texture_2d_array<u32>;
@group(0) @binding(4) var blend_pages: texture_2d_array<f32>;
@group(0) @binding(5) var liquid_pages: texture_2d_array<f32>;
@group(0) @binding(6) var horizon_heights: texture_2d<i32>;
// Tiling noise: slopes in rg, height in b, a second height in a.
@group(0) @binding(7) var noise: texture_2d<f32>;

const CELL_YARDS = 25.0 / 6.0;
const VOID = vec3f(0.05, 0.06, 0.08);
const WIREFRAME = 1u;

fn overlay_is_on(bit: u32) -> bool {
    return (globals.overlays & bit) != 0u;
}

fn unpack_height(steps: u32) -> f32 {
    return f32(i32(steps & 0xffffffu) - 0x800000) / 512.0;
}

// Cell coordinates are exact, so two chunks put their shared vertices in exactly the same place.
fn eye_from_map(cell: vec2f, height: f32) -> vec3f {
    let cells = (cell - globals.eye_cell.xy) - globals.eye_cell.zw;
    return vec3f(-cells.yx * CELL_YARDS, height - globals.eye_height);
}

fn clip_from_eye(position: vec3f) -> vec4f {
    return globals.clip_from_eye * vec4f(position, 1.0);
}

// A thin haze that closes just before the view distance, where flat far chunks take over.
fn fog_at(position: vec3f) -> f32 {
    let reach = min(length(position.xy - globals.fog_center) * globals.fog_per_yard, 1.0);
    return mix(0.25 * reach * reach + 0.75 * smoothstep(0.75, 1.0, reach), 1.0, globals.least_fog);
}

fn fogged(color: vec3f, position: vec3f) -> vec3f {
    return mix(color, globals.fog_color.rgb, fog_at(position));
}

fn light_on(normal: vec3f) -> vec3f {
    return globals.ambient.rgb + globals.sun.rgb * max(dot(normal, globals.to_sun.xyz), 0.0);
}

// The cosine between a normal and the one that would mirror the sun along `view`.
fn towards_glint(normal: vec3f, view: vec3f) -> f32 {
    return max(dot(normal, normalize(globals.to_sun.xyz - view)), 0.0);
}

fn to_the_4th(value: f32) -> f32 {
    let square = value * value;
    return square * square;
}

fn to_the_20th(value: f32) -> f32 {
    let fourth = to_the_4th(value);
    return to_the_4th(fourth) * fourth;
}

// Whether a chunk's 8×8 bits have the one for this point, in cells from its corner.
fn has_cell(bits: vec2u, cell: vec2f) -> bool {
    let at = min(vec2u(max(cell, vec2f(0.0))), vec2u(7u));
    return ((select(bits.x, bits.y, at.y > 3u) >> ((at.y & 3u) * 8u + at.x)) & 1u) != 0u;
}

// Coverage by a line, `half_px` to each side of wherever `value` is whole.
fn on_line(value: f32, half_px: f32) -> f32 {
    let per_px = max(length(vec2f(dpdx(value), dpdy(value))), 1e-6);
    let distance_px = abs(fract(value + 0.5) - 0.5) / per_px;
    // Lines too dense to tell apart fade to an even tint.
    return mix(saturate(half_px + 0.5 - distance_px), 0.45, smoothstep(0.2, 0.5, per_px));
}

// The edges of unit squares, each cut from its north-west corner to its south-east one.
fn on_cut_squares(at: vec2f) -> f32 {
    return max(max(on_line(at.x, 0.55), on_line(at.y, 0.55)), on_line(at.x - at.y, 0.55));
}

// The sky in a direction above the horizon, without clouds or the sun's disc.
fn clear_sky(direction: vec3f) -> vec3f {
    let height = max(direction.z, 0.0);
    let sunward = max(dot(direction, globals.to_sun.xyz), 0.0);
    let glow = to_the_4th(sunward * sunward * sunward);
    let sky = mix(globals.zenith_color.rgb, globals.haze_color.rgb, exp(-4.0 * height));
    return mix(globals.fog_color.rgb, sky + globals.specular.rgb * glow * 0.3, smoothstep(0.0, 0.035, height));
}
