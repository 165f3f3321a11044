// Stars are soft spots at least three pixels wide, so their light does not change as they cross pixels.
flat PASS vec3 glow;
// vertex
in vec4 star;  // colour; the focal length at which it starts to show
void main() {
    float pixel = max(pane.z, 1.0);
    float strength = eye.w / pixel / star.w;
    gl_PointSize = pixel * min(2.6 + 0.22 * sqrt(strength), 6.5);
    glow = star.rgb * min(0.34 * pow(strength, 0.42), 1.5) * clamp(4.0 * (strength - 1.0), 0.0, 1.0);
    gl_Position = at_far_plane(view_projection * vec4(vertexMC.xyz, 0.0));
#ifdef UNDERWATER
    if (UNDERWATER) glow = vec3(0.0);
#endif
}
// fragment
void main() {
    gl_FragData[0] = vec4(glow * spot(gl_PointCoord), 0.0);
}
