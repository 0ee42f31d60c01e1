// The WDL's coarse heights, wherever no tile is drawn. Beyond the view distance they are a silhouette in the fog.

const SKIRT_YARDS = 600.0;
const BARE_GROUND = vec3f(0.42, 0.45, 0.40);

struct Horizon {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) light: vec3f,
}

fn corner_height(origin: vec2i, corner: vec2i) -> f32 {
    return f32(textureLoad(horizon_heights, origin + clamp(corner, vec2i(0), vec2i(16)), 0).x);
}

// The mesh is 19×19. Its outer ring hangs down as a skirt, since the WDL need not meet the tiles beside it.
@vertex
fn vertex(@location(0) tile_and_origin: vec4u, @builtin(vertex_index) index: u32) -> Horizon {
    let origin = vec2i(tile_and_origin.zw);
    let unclamped = vec2i(vec2u(index % 19u, index / 19u)) - 1;
    let corner = clamp(unclamped, vec2i(0), vec2i(16));
    let height = corner_height(origin, corner) - SKIRT_YARDS * f32(any(corner != unclamped));
    let position = eye_from_map((vec2f(tile_and_origin.xy) * 16.0 + vec2f(corner)) * 8.0, height);

    let south = corner_height(origin, corner + vec2i(0, 1)) - corner_height(origin, corner - vec2i(0, 1));
    let east = corner_height(origin, corner + vec2i(1, 0)) - corner_height(origin, corner - vec2i(1, 0));
    return Horizon(clip_from_eye(position), position, light_on(normalize(vec3f(south, east, 16.0 * CELL_YARDS))));
}

@fragment
fn fragment(in: Horizon) -> @location(0) vec4f {
    return vec4f(fogged(mix(BARE_GROUND * in.light, globals.fog_color.rgb, 0.35), in.position), 1.0);
}
