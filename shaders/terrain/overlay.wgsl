// The wireframe and the overlays, drawn over the ground on the same triangles.

const GRID = 2u;
const AREAS = 4u;
const HOLE_CELLS = 8u;
const LIQUID_CELLS = 16u;
const IMPASSABLE_CHUNKS = 32u;
const SLOPE = 64u;
const CONTOURS = 128u;
const HOLES_ARE_OPEN = 256u;

struct Overlay {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // In cells from the chunk's corner, and in chunks from the tile's.
    @location(2) cell_and_chunk: vec4f,
    @location(3) @interpolate(flat) cell_bits: vec4u,
    @location(4) @interpolate(flat) flags_and_area: vec2u,
}

@vertex
fn vertex(chunk: Chunk, @builtin(vertex_index) index: u32) -> Overlay {
    let vertex = chunk_vertex(chunk, index);
    let in_tile = vec2f(chunk.place.xy & vec2u(15u)) + vertex.cell / 8.0;
    return Overlay(
        clip_from_eye(vertex.position), vertex.position, vertex.normal,
        vec4f(vertex.cell, in_tile), chunk.cell_bits, vec2u(chunk.place.w, chunk.area),
    );
}

// Premultiplied.
fn paint(under: vec4f, overlay: u32, color: vec3f, alpha: f32) -> vec4f {
    return mix(under, vec4f(color, 1.0), alpha * f32(overlay_is_on(overlay)));
}

fn on_grid(at: vec2f, half_px: f32) -> f32 {
    return max(on_line(at.x, half_px), on_line(at.y, half_px));
}

@fragment
fn fragment(in: Overlay) -> @location(0) vec4f {
    let cell = in.cell_and_chunk.xy;
    let chunk = in.cell_and_chunk.zw;
    let flags = in.flags_and_area.x;
    let is_hole = has_cell(in.cell_bits.xy, cell);
    var out = vec4f(0.0);

    // The golden angle keeps the hues of consecutive areas far apart.
    let hue = f32(in.flags_and_area.y % 4096u) * 2.39996;
    out = paint(out, AREAS, 0.55 + 0.45 * cos(hue + vec3f(0.0, 2.094, 4.189)), 0.5);
    // Red from 50°, which a player cannot climb.
    let degrees_steep = degrees(acos(min(normalize(in.normal).z, 1.0)));
    let walkable = mix(vec3f(0.1, 0.75, 0.3), vec3f(1.0, 0.85, 0.1), degrees_steep / 50.0);
    out = paint(out, SLOPE, select(walkable, vec3f(0.9, 0.1, 0.1), degrees_steep > 50.0), 0.6);
    let stripes = 0.35 + 0.3 * on_line((cell.x + cell.y) / 2.0, 2.0);
    out = paint(out, IMPASSABLE_CHUNKS, vec3f(1.0, 0.15, 0.1), stripes * f32((flags & IMPASSABLE) != 0u));
    let cell_fill = 0.5 + 0.4 * on_grid(cell, 0.5);
    out = paint(out, LIQUID_CELLS, vec3f(0.0, 0.75, 1.0), cell_fill * f32(has_cell(in.cell_bits.zw, cell)));

    // Half a step off, so that ground at a round height is not one great line.
    let height = in.position.z + globals.eye_height - 0.05;
    let is_sloped = f32(degrees_steep > 0.5);
    let contour = max(0.55 * on_line(height / 10.0, 0.5), 0.9 * on_line(height / 50.0, 1.0));
    out = paint(out, CONTOURS, vec3f(0.25, 0.1, 0.0), contour * is_sloped);
    out = paint(out, GRID, vec3f(1.0), 0.6 * on_grid(chunk, 0.5));
    out = paint(out, GRID, vec3f(1.0, 0.8, 0.0), on_grid(chunk / 16.0, 1.5));
    out *= 1.0 - fog_at(in.position);

    var treatments = array(vec3f(0.3, 1.0, 0.4), vec3f(1.0, 0.8, 0.2), vec3f(1.0, 0.3, 0.3));
    let edges = max(on_cut_squares(cell), on_line(cell.x + cell.y, 0.55) * f32((flags & COARSE_MESH) == 0u));
    out = paint(out, WIREFRAME, vec3f(0.0), 0.4);
    out = paint(out, WIREFRAME, treatments[min(flags & TREATMENT, 2u)], edges);

    out *= f32(!(is_hole && overlay_is_on(HOLES_ARE_OPEN)));
    return paint(out, HOLE_CELLS, vec3f(1.0, 0.1, 0.9), cell_fill * f32(is_hole));
}
