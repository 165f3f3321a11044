// A patch of shade, on the ground or on a deck.
uniform vec4 shadow;  // its opacity; 1 if it lies on the ground
PASS vec4 shade;
// vertex
in vec3 falloff;  // from -1 to 1 across the patch, both ways; the fraction of that which is soft
void main() {
    shade = vec4(falloff, shadow.x * (1.0 - fog_amount(vertexMC.xyz)));
    gl_Position = shadow.y > 0.5 ? at_far_plane(view_projection * vertexMC) : view_projection * vertexMC;
}
// fragment
void main() {
    vec2 inside = clamp((1.0 - abs(shade.xy)) / (shade.z + fwidth(shade.xy)), 0.0, 1.0);
    gl_FragData[0] = vec4(0.01, 0.05, 0.10, 1.0) * (inside.x * inside.y * shade.w);
}
