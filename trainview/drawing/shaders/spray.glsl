// A drop of spray: a soft white spot that grows and thins out as it flies.
flat PASS vec4 glow;
// vertex
in vec2 drop;  // its diameter; its age, from 0 to 1
void main() {
    gl_Position = view_projection * vertexMC;
    float size = drop.x * (0.6 + drop.y) * eye.w / max(gl_Position.w, 0.01);
    gl_PointSize = SUPERSAMPLING * clamp(size, 2.0, 40.0 * pane.z + 2.0);
    float strength = min(2.5 * (1.0 - drop.y), 1.0) * min(size / 2.0, 1.0) * clamp(gl_Position.w - 0.3, 0.0, 1.0);
    vec3 white = min(vec3(0.94, 0.98, 1.0) * LEVEL_LIGHT, 1.0);
    glow = vec4(white, 1.0) * strength * (1.0 - fog_amount(vertexMC.xyz));
}
// fragment
void main() {
    gl_FragData[0] = glow * spot(gl_PointCoord);
}
