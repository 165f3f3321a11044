// An ellipse of light round a car, as long as the car looks, and never smaller than a few pixels.
PASS vec2 at;
flat PASS vec3 glow;
// vertex
in vec3 heading;
in vec3 colour;
in vec2 corner;
void main() {
    vec4 centre = view_projection * vertexMC;
    vec4 onward = view_projection * vec4(heading, 0.0);
    float size = length(heading);
    float pixels = size * eye.w / max(centre.w, 0.01);
    vec2 axis = (onward.xy - centre.xy * onward.w / centre.w) / centre.w * 0.5 * pane.xy + 1e-4;
    float half_width = max(0.41 * pixels, 1.8);
    float half_length = length(vec2(0.78 * length(axis), half_width));
    vec2 along = normalize(axis);
    vec2 offset = along * corner.x * half_length + vec2(-along.y, along.x) * corner.y * half_width;
    at = corner;
    float far = clamp(1.0 - pixels / 9.0, 0.0, 1.0);
    float near = clamp(centre.w / size - 1.8, 0.0, 1.0);
    glow = colour * (0.52 + 0.3 * far) * near * min(pixels / 2.0, 1.0);
    gl_Position = at_far_plane(centre + vec4(offset * 2.0 / pane.xy * centre.w, 0.0, 0.0));
}
// fragment
void main() {
    float falling = max(1.0 - dot(at, at), 0.0);
    gl_FragData[0] = vec4(glow * falling * falling, 0.0);
}
