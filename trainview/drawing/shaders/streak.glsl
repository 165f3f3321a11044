// A soft band of light behind a vehicle: a billboard strip that fades with age.
PASS vec4 glow;
// vertex
in vec3 tangent;
in vec3 colour;
in vec2 trail;  // the side, -1 or 1; the age, from 0 to 1
void main() {
    vec3 from_eye = vertexMC.xyz - eye.xyz;
    float life = 1.0 - trail.y;
    float half_width = max(0.03 + 0.08 * life, 2.2 * max(pane.z, 0.8) * length(from_eye) / eye.w);
    float near = smoothstep(0.8, 3.5, length(from_eye));  // so that it does not blind a camera inside it
    glow = vec4(colour * 0.95 * life * life * near, trail.x);
    vec3 across = normalize(cross(tangent, from_eye) + 1e-6);
    gl_Position = view_projection * vec4(vertexMC.xyz + trail.x * half_width * across, 1.0);
}
// fragment
void main() {
    float falling = max(1.0 - glow.a * glow.a, 0.0);
    gl_FragData[0] = vec4(glow.rgb * falling * falling, 0.0);
}
