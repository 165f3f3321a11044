// A patch of shade on the ground.
PASS vec4 shade;
// vertex
in vec3 place;  // from -1 to 1 across the patch, both ways; the share of that which is soft
void main() {
    shade = vec4(place, 0.34 * (1.0 - hidden(vertexMC.xyz)));
    gl_Position = behind(clip * vertexMC, 3.0);
}
// fragment
void main() {
    vec2 inside = clamp((1.0 - abs(shade.xy)) / (shade.z + fwidth(shade.xy)), 0.0, 1.0);
    gl_FragData[0] = vec4(0.02, 0.10, 0.17, 1.0) * (inside.x * inside.y * shade.w);
}
