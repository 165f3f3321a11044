// A line as a thread of light that always faces the eye, and is never too thin to be smooth.
PASS vec4 glow;
// vertex
in vec3 heading;
in float side;
in vec3 colour;
void main() {
    vec3 sight = vertexMC.xyz - eye.xyz;
    float reach = max(0.02, 1.3 * length(sight) / eye.w);
    glow = vec4(mix(colour, vec3(1.0), 0.2) * (0.22 + 0.55 * 0.02 / reach), side);
    gl_Position = clip * vec4(vertexMC.xyz + side * reach * normalize(cross(heading, sight)), 1.0);
}
// fragment
void main() {
    gl_FragData[0] = vec4(glow.rgb * (1.0 - abs(glow.a)), 0.0);
}
