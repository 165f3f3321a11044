// A disc on the overlay, with a white rim if asked. A vertex is its pixel x, y and its diameter.
flat PASS vec4 style;
flat PASS float size;
// vertex
in vec4 paint;  // RGB of the fill; then how white the rim is
void main() {
    style = paint;
    size = vertexMC.z + 1.0;  // a pixel more, for the smooth edge
    gl_PointSize = size;
    gl_Position = vec4((vertexMC.xy / pane.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
// fragment
const float RIM_WIDTH = 0.15;  // of the diameter
void main() {
    float inside = (0.5 - length(gl_PointCoord - 0.5)) * size;  // pixels from the edge
    float rim = style.a * clamp(1.0 + RIM_WIDTH * size - inside, 0.0, 1.0);
    float coverage = clamp(inside, 0.0, 1.0);
    gl_FragData[0] = vec4(mix(style.rgb, vec3(1.0), rim), 1.0) * coverage;
}
