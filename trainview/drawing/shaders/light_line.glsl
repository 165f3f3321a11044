// A line of light: a billboard strip, which is never too thin to be smooth.
PASS vec4 glow;
// vertex
in vec3 tangent;
in vec2 uv;
in vec3 colour;
void main() {
    float side = 2.0 * uv.y - 1.0;
    vec3 from_eye = vertexMC.xyz - eye.xyz;
    float half_width = max(0.02, 1.3 * length(from_eye) / eye.w);
    glow = vec4(mix(colour, vec3(1.0), 0.2) * (0.22 + 0.55 * 0.02 / half_width), side);
    gl_Position = view_projection * vec4(vertexMC.xyz + side * half_width * normalize(cross(tangent, from_eye)), 1.0);
}
// fragment
void main() {
    gl_FragData[0] = vec4(glow.rgb * (1.0 - abs(glow.a)), 0.0);
}
