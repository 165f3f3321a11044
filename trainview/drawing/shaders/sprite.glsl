// A picture laid on the overlay, pixel for pixel.
uniform vec4 area;  // left, top, width and height
uniform vec4 opacity;
uniform sampler2D picture;
PASS vec2 uv;
// vertex
void main() {
    uv = 0.5 + 0.5 * vertexMC.xy;
    gl_Position = vec4(((area.xy + uv * area.zw) / pane.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
// fragment
void main() {
    gl_FragData[0] = texture(picture, uv) * opacity;
}
