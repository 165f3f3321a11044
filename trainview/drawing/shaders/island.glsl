// An island: grass, a beach with surf, and sand that goes on down to the bed.
PASS vec4 at;  // the place; its height as a share of the island's
PASS vec3 lighting;
// vertex
in vec3 normal;
in float height;
void main() {
    at = vec4(vertexMC.xyz, height);
    lighting = natural_light(normal, water.xxx);
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    float above = at.z - water.x;
    float footprint = fwidth(above) + 1e-4;
    vec4 patches = wave(at.x * vec4(0.31, -0.23, 0.13, 0.9) + at.y * vec4(0.17, 0.37, -0.43, 0.7));
    float mottle = dot(patches, vec4(0.3, 0.3, 0.3, 0.1));
    vec3 colour = sand(at.xyz);
    if (!UNDERWATER && above > 0.0) colour = mix(vec3(0.8, 0.72, 0.54), vec3(0.97, 0.9, 0.72), clamp(14.0 * above - 0.3, 0.0, 1.0));
    vec3 grass = vec3(0.42, 0.64, 0.3) + mottle * vec3(0.05, 0.035, 0.01);
    if (!UNDERWATER) colour = mix(colour, grass, clamp((at.w - 0.24 + 0.05 * mottle) / (fwidth(at.w) + 0.008), 0.0, 1.0));
    colour *= lighting * transmittance(at.xyz);
    float surf = above - 0.004 - 0.012 * wave(vec4(4.0 * water.z + 0.25 * mottle)).x;
    if (!UNDERWATER) colour = mix(colour, LEVEL_LIGHT, 0.85 * band(surf, 0.009, footprint));
    gl_FragData[0] = vec4(mix(colour, fog_colour(), fog_amount(at.xyz)), 1.0);
}
