// The sky above the horizon and the floor below it, in every pixel that the ground has left.

override IS_FLOOR: bool = false;

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

// The camera never rolls, so each part is all that lies to one side of a level line on the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sky {
    let horizon = -globals.forward.z / max(globals.up.z, 1e-6);
    let edge = clamp(select(horizon, globals.void_top, IS_FLOOR), -1.0, 1.0);
    let corner = vec2f(-1.0, edge) + vec2f(vec2u(index & 1u, index >> 1u)) * vec2f(4.0, select(4.0, -4.0, IS_FLOOR));
    return Sky(vec4f(corner, 0.0, 1.0), (globals.forward + corner.x * globals.right + corner.y * globals.up).xyz);
}

// A dark floor lies under the world, so that a missing tile does not look like a patch of sky.
@fragment
fn void_floor(in: Sky) -> @location(0) vec4f {
    return vec4f(fogged(VOID, in.ray * (globals.void_height / min(in.ray.z, -1e-5))), 1.0);
}

@fragment
fn fragment(in: Sky) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let overhead = direction.xy / (direction.z + 0.18) * 0.085;
    let broad = textureSample(noise, bilinear, overhead + 0.3);
    let fine = textureSample(noise, bilinear, overhead * 3.7 + broad.rg * 0.05);
    let cloud = smoothstep(0.52, 0.82, broad.a * 0.72 + fine.a * 0.28) * smoothstep(0.02, 0.22, direction.z);
    let cloud_color = min(globals.haze_color.rgb * 0.75 + globals.sun.rgb * 0.45, vec3f(1.0));

    let disc = smoothstep(0.9993, 0.9996, dot(direction, globals.to_sun.xyz)) * smoothstep(0.0, 0.02, direction.z);
    return vec4f(mix(clear_sky(direction) + globals.specular.rgb * disc * 2.0, cloud_color, cloud * 0.8), 1.0);
}
