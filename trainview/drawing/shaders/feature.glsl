// Trees and buildings, lit at their vertices.
PASS vec3 shaded;
// vertex
in vec3 normal;
in vec3 colour;
in float window;
const vec3 LAMPLIGHT = vec3(1.0, 0.84, 0.46);
void main() {
    vec3 lit = mix(colour * diffuse_light(normal, vertexMC.xyz), LAMPLIGHT, window * (1.0 - sun.a));
    shaded = mix(lit, fog_colour(), fog_amount(vertexMC.xyz));
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    gl_FragData[0] = vec4(shaded, 1.0);
}
