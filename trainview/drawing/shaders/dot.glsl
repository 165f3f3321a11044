// A disc on the overlay, with a white rim if asked. A vertex is its pixel x, y and its diameter.
flat PASS vec4 look;
flat PASS float size;
// vertex
in vec4 paint;  // the fill; how white the rim is
void main() {
    look = paint;
    gl_PointSize = size = vertexMC.z + 1.0;
    gl_Position = vec4((vertexMC.xy / pane.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
// fragment
void main() {
    float inside = (0.5 - length(gl_PointCoord - 0.5)) * size;
    vec3 colour = mix(look.rgb, vec3(1.0), look.a * clamp(1.0 + 0.15 * size - inside, 0.0, 1.0));
    gl_FragData[0] = vec4(colour, 1.0) * clamp(inside, 0.0, 1.0);
}
