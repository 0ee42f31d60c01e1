// Water, ocean, magma and slime. Each chunk's liquid is an instance of a 9×9 grid or, where level, of one square.

override LIVE: bool = false;
// Magma, slime, the wireframe and the overlays, which most pictures do without.
override RARITIES: bool = true;

const OCEAN = 1u;
const MAGMA = 2u;
const SLIME = 3u;
const LIQUID_PAGE_TEXELS = 144.0;

struct Liquid {
    // The chunk's column and row on the map, then the page and the place in it.
    @location(0) place: vec4u,
    // Wet cells in xy, then the material, then the kind with the cells along a mesh square's side above it.
    @location(1) bits: vec4u,
}

struct Water {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // In cells from the chunk's corner, and in chunks from the map's.
    @location(1) cell_and_chunk: vec4f,
    @location(2) depth_uv: vec2f,
    @location(3) steepness: f32,
    @location(4) @interpolate(flat) bits: vec4u,
    @location(5) @interpolate(flat) page: u32,
}

fn liquid_height(corner: vec2u, at: vec2u, page: u32) -> f32 {
    let bytes = vec3u(round(textureLoad(liquid_pages, corner + min(at, vec2u(8u)), page, 0).rgb * 255.0));
    return unpack_height(bytes.x | (bytes.y << 8u) | (bytes.z << 16u));
}

@vertex
fn vertex(liquid: Liquid, @builtin(vertex_index) index: u32) -> Water {
    let at = vec2u(index % 9u, index / 9u);
    let cell = vec2f(at);
    let corner = vec2u(liquid.place.w % 16u, liquid.place.w / 16u) * 9u;
    let page = liquid.place.z;
    let height = liquid_height(corner, at, page);
    let inward = select(at + 1u, at - 1u, at == vec2u(8u));
    let rise = vec2f(liquid_height(corner, vec2u(inward.x, at.y), page), liquid_height(corner, vec2u(at.x, inward.y), page));
    let position = eye_from_map(vec2f(liquid.place.xy) * 8.0 + cell, height);
    return Water(
        clip_from_eye(position), position, vec4f(cell, vec2f(liquid.place.xy) + cell / 8.0),
        (vec2f(corner) + cell + 0.5) / LIQUID_PAGE_TEXELS, length(rise - height) / CELL_YARDS, liquid.bits, page,
    );
}

fn noise_at(uv: vec2f) -> vec4f {
    return textureSample(noise, bilinear, uv) * 2.0 - 1.0;
}

// Slopes in xy, heights in zw.
fn ripples(chunk: vec2f) -> vec4f {
    if LIVE {
        let time = globals.seconds;
        return 0.5 * noise_at(chunk * 0.375 + time * vec2f(0.010, 0.006))
            + 0.5 * noise_at(chunk.yx * vec2f(1.0, -1.0) + time * vec2f(-0.022, 0.013))
            + 0.35 * noise_at(chunk * 3.25 + time * vec2f(0.03, -0.05));
    }
    // The built-in frames: two copies of the noise circle against each other, and are back after the thirtieth.
    let circle = 0.012 * globals.frame_turn;
    return 0.65 * noise_at(chunk * 0.625 + circle * 0.5) + 0.65 * noise_at(chunk.yx * vec2f(1.75, -1.75) - circle);
}

// Magma and slime are opaque, and magma gives its own light.
fn thick_liquid(kind: u32, ripple: vec4f, frame: vec4f, has_frames: bool) -> vec4f {
    let veins = 1.0 - saturate(abs(ripple.z) * 2.2 + ripple.w * 0.3);
    let magma = mix(vec3f(0.32, 0.04, 0.02), vec3f(1.0, 0.36, 0.03), veins) + vec3f(0.0, 0.45, 0.2) * pow(veins, 6.0);
    let slime = mix(vec3f(0.13, 0.28, 0.07), vec3f(0.32, 0.50, 0.11), veins * veins);
    let color = select(select(slime, magma, kind == MAGMA), frame.rgb, has_frames);
    return vec4f(color * select(light_on(vec3f(0.0, 0.0, 1.0)), vec3f(1.0), kind == MAGMA), 1.0);
}

// Premultiplied, so that a glint shines on clear water too.
fn clear_liquid(in: Water, kind: u32, depth: f32, ripple: vec4f, frame: vec4f, has_frames: bool) -> vec4f {
    let light = light_on(vec3f(0.0, 0.0, 1.0));
    let shallow = select(globals.water_colors[0].rgb, globals.water_colors[2].rgb, kind == OCEAN);
    let deep = select(globals.water_colors[1].rgb, globals.water_colors[3].rgb, kind == OCEAN);
    let body = mix(shallow, deep, 1.0 - exp(-3.5 * depth)) * light;
    let opacity = mix(0.35, 1.0, 1.0 - exp(-5.5 * depth));
    let rapids = smoothstep(0.25, 1.2, in.steepness) * (0.6 + 0.5 * ripple.w);
    let view = normalize(in.position);
    let grazing = 1.0 - abs(view.z);

    var color: vec4f;
    var foam = rapids;
    if LIVE {
        let normal = normalize(vec3f(ripple.xy * 0.22, -sign(view.z)));
        let slant = 1.0 - saturate(-dot(view, normal));
        let fresnel = 0.03 + 0.8 * to_the_4th(slant) * slant;
        let mirrored = reflect(view, normal);
        let sky = clear_sky(vec3f(mirrored.xy, abs(mirrored.z)));
        color = mix(vec4f(body * (1.0 + 0.12 * ripple.x), 1.0) * opacity, vec4f(sky, 1.0), fresnel);
        color += vec4f(globals.specular.rgb * to_the_20th(to_the_20th(towards_glint(normal, view))) * 2.5, 0.0);
        let surf = sin(depth * 190.0 + globals.seconds * 1.3 + ripple.z * 3.0) * 0.5 + 0.5;
        foam += (1.0 - smoothstep(0.0, 0.05, depth)) * smoothstep(0.55, 1.1, surf + ripple.w * 0.4) * 0.55;
    } else {
        // The texture brightens the water, and its alpha is the specular mask.
        let crests = smoothstep(0.05, 0.75, ripple.x + 0.5 * ripple.y);
        let texel = select(vec4f(vec3f(0.035 * ripple.x + 0.07 * crests), crests), frame, has_frames);
        color = vec4f(body + texel.rgb * light, 1.0) * opacity;
        color = mix(color, vec4f(globals.fog_color.rgb, 1.0), 0.55 * to_the_4th(grazing) * grazing * grazing);
        let glint = to_the_20th(towards_glint(vec3f(0.0, 0.0, 1.0), view));
        color += vec4f(globals.specular.rgb * (glint * glint * max(texel.a, globals.least_mask) * 0.8), 0.0);
    }
    color = mix(color, vec4f(min(light, vec3f(0.95)), 1.0), saturate(foam));
    return color * mix(select(0.6, 0.15, LIVE), 1.0, smoothstep(0.0, 0.025, depth));
}

@fragment
fn fragment(in: Water) -> @location(0) vec4f {
    let cell = in.cell_and_chunk.xy;
    let kind = in.bits.w & 3u;
    let has_frames = in.bits.z >> 24u != FLAT_COLOR;
    let ripple = ripples(in.cell_and_chunk.zw);
    let frame = material_at(in.bits.z, cell / 2.0);
    let depth = textureSample(liquid_pages, bilinear, in.depth_uv, in.page).a;
    let edges = on_cut_squares(cell / f32(in.bits.w >> 2u));

    var color: vec4f;
    if RARITIES && kind >= MAGMA {
        color = thick_liquid(kind, ripple, frame, has_frames);
    } else {
        color = clear_liquid(in, kind, depth, ripple, frame, has_frames);
    }
    color = mix(color, vec4f(globals.fog_color.rgb, 1.0), fog_at(in.position));
    if RARITIES && overlay_is_on(WIREFRAME) {
        color = mix(color * 0.5, vec4f(0.3, 0.7, 1.0, 1.0), edges);
    }
    // Overlays lie on the ground, and must show through.
    if RARITIES && (globals.overlays & 0xfeu) != 0u {
        color *= 0.45;
    }
    return color * f32(has_cell(in.bits.xy, cell));
}
