// Plain solids indoors, lit at their vertices.
PASS vec3 shaded;
// vertex
in vec3 normal;
in vec3 colour;
void main() {
    shaded = mix(colour * diffuse_light(normal, vertexMC.xyz), fog_colour(), fog_amount(vertexMC.xyz));
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    gl_FragData[0] = vec4(shaded, 1.0);
}
