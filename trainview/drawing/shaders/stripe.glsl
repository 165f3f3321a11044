// A band of colour along a road, with soft edges.
PASS vec4 paint;
PASS float across;
// vertex
in float side;
in vec4 colour;
void main() {
    paint = vec4(mix(colour.rgb, haze.rgb, hidden(vertexMC.xyz)), 1.0) * colour.a;
    across = side;
    gl_Position = clip * vertexMC;
    gl_Position.z -= 4e-6 * gl_Position.w;
}
// fragment
void main() {
    gl_FragData[0] = paint * clamp((1.0 - abs(across)) / fwidth(across), 0.0, 1.0);
}
