// The supersampled picture over the backdrop. Each pixel's centre lies midway between its four samples.
uniform sampler2D picture;
PASS vec2 uv;
// vertex
void main() {
    uv = 0.5 + 0.5 * vertexMC.xy;
    gl_Position = vec4(vertexMC.xy, 0.0, 1.0);
}
// fragment
void main() {
    gl_FragData[0] = texture(picture, uv);
}
