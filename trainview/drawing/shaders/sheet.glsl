// The user's picture, lying on the ground.
uniform sampler2D picture;
PASS vec4 at;  // in the picture; on the ground
// vertex
in vec2 uv;
void main() {
    at = vec4(uv, vertexMC.xy);
    gl_Position = at_far_plane(view_projection * vertexMC);
}
// fragment
void main() {
    gl_FragData[0] = vec4(mix(texture(picture, at.xy).rgb * 0.96, fog_colour(), fog_amount(vec3(at.zw, 0.0))), 1.0);
}
