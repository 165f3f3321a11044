// A mown lawn. The mesh is only the directions below the horizon; each pixel finds where its ray lands.
uniform vec4 level;
uniform vec4 paint;
PASS vec3 ray;
// vertex
void main() {
    ray = vertexMC.xyz;
    gl_Position = at_far_plane(view_projection * vec4(ray, 0.0));
}
// fragment
void main() {
    vec2 place = eye.xy + ray.xy * ((level.x - eye.z) / min(ray.z, -1e-5));
    vec2 cell = place / 8.0;
    vec2 footprint = fwidth(cell) + 0.004;
    vec2 wave = clamp((2.0 * abs(fract(cell) - 0.5) - 0.5) / footprint, -1.0, 1.0) * max(1.0 - 2.0 * footprint, 0.0);
    vec3 lawn = paint.rgb + vec3(0.016, 0.016, 0.009) * (wave.x + 0.6 * wave.y);
    lawn *= LEVEL_LIGHT + headlights(vec3(place, level.x));
    gl_FragData[0] = vec4(mix(lawn, fog_colour(), fog_amount(vec3(place, 0.0))), 1.0);
}
