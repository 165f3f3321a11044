// A band of colour along a road, with soft edges.
PASS vec4 paint;
PASS float across;
// vertex
in vec2 uv;
in vec4 colour;
void main() {
    paint = vec4(mix(colour.rgb, haze.rgb, fog_amount(vertexMC.xyz)), 1.0) * colour.a;
    across = 2.0 * uv.y - 1.0;
    gl_Position = view_projection * vertexMC;
    gl_Position.z -= 4e-6 * gl_Position.w;  // a depth bias, so that the road does not hide it
}
// fragment
void main() {
    gl_FragData[0] = paint * clamp((1.0 - abs(across)) / fwidth(across), 0.0, 1.0);
}
