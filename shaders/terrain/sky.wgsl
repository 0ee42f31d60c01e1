// The sky, in every pixel that the ground has left.

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(corner, 0.0, 1.0), (globals.forward + corner.x * globals.right + corner.y * globals.up).xyz);
}

@fragment
fn fragment(in: Sky) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let overhead = direction.xy / (abs(direction.z) + 0.18) * 0.085;
    let broad = textureSample(noise, bilinear, overhead + 0.3);
    let fine = textureSample(noise, bilinear, overhead * 3.7 + broad.rg * 0.05);
    let cloud = smoothstep(0.52, 0.82, broad.a * 0.72 + fine.a * 0.28) * smoothstep(0.02, 0.22, direction.z);
    let cloud_color = min(globals.haze_color.rgb * 0.75 + globals.sun.rgb * 0.45, vec3f(1.0));

    let disc = smoothstep(0.9993, 0.9996, dot(direction, globals.to_sun.xyz)) * smoothstep(0.0, 0.02, direction.z);
    let sky = mix(clear_sky(direction) + globals.specular.rgb * disc * 2.0, cloud_color, cloud * 0.8);

    // A dark floor lies under the world, so that a missing tile does not look like a patch of sky.
    let to_floor = min(globals.void_height - globals.eye_height, -1.0) / min(direction.z, -1e-5);
    return vec4f(select(sky, fogged(VOID, direction * to_floor), direction.z < 0.0), 1.0);
}
