// The sea bed. As for the ground, the mesh is only the directions: those below the horizon, or under water all.
uniform vec4 level;
PASS vec3 ray;
flat PASS vec3 lighting;
// vertex
void main() {
    ray = vertexMC.xyz;
    lighting = natural_light(vec3(0.0, 0.0, 1.0), level.xxx);
    gl_Position = at_far_plane(view_projection * vec4(ray, 0.0));
}
// fragment
void main() {
    vec3 place = vec3(eye.xy + ray.xy * ((level.x - eye.z) / min(ray.z, -1e-5)), level.x);
    float fog = fog_amount(place);
    vec3 colour = lighting * (UNDERWATER ? sand(place) : vec3(0.58, 0.7, 0.62));
    gl_FragData[0] = vec4(mix(colour, fog_colour(), fog), 1.0);
}
