// Markers, and the frozen frustum with its quadtree.

struct Line {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> Line {
    return Line(clip_from_eye(position), color);
}

@fragment
fn fragment(in: Line) -> @location(0) vec4f {
    return in.color;
}
