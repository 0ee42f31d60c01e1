// A chunk of ground is an instance of a shared mesh, whose indices are the file's own 145 vertex numbers.

struct Chunk {
    // Column and row on the map, page of vertices, flags.
    @location(0) place: vec4u,
    // Left, top, page and side of its blend map.
    @location(1) blend: vec4u,
    @location(2) materials: vec4u,
    // A byte for each layer, as in the file: direction, speed, scrolls, glows.
    @location(3) layer_flags: u32,
    @location(4) area: u32,
    // Holes in xy, wet cells in zw.
    @location(5) cell_bits: vec4u,
}

// In the flags.
const TREATMENT = 3u;
const COARSE_MESH = 4u;
const ORDERED_BLEND = 8u;
const IMPASSABLE = 16u;
const PASS_LAYER_SHIFT = 8u;

struct ChunkVertex {
    // In cells from the chunk's north-west corner.
    cell: vec2f,
    position: vec3f,
    normal: vec3f,
    tint: vec3f,
}

fn chunk_vertex(chunk: Chunk, index: u32) -> ChunkVertex {
    let column = index % 17u;
    let is_center = column > 8u;
    let cell = vec2f(f32(column), f32(index / 17u)) + select(vec2f(0.0), vec2f(-8.5, 0.5), is_center);
    let row = (chunk.place.y & 15u) * 16u + (chunk.place.x & 15u);
    let packed = textureLoad(vertex_pages, vec2u(index, row), chunk.place.z, 0).xy;

    let across = (vec2f(packed >> vec2u(24u)) - 127.0) / 127.0;
    let normal = normalize(vec3f(across, 1.0 - abs(across.x) - abs(across.y)));
    let color = vec3f((vec3u(packed.y) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 127.0;
    let position = eye_from_map(vec2f(chunk.place.xy) * 8.0 + cell, unpack_height(packed.x));
    return ChunkVertex(cell, position, normal, mix(vec3f(1.0), color, globals.vertex_colors));
}
