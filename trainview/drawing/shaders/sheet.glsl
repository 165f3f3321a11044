// The user's picture, lying on the ground.
uniform sampler2D picture;
PASS vec2 at;  // in the picture
PASS vec3 place;
// vertex
in vec2 uv;
void main() {
    at = uv;
    place = vertexMC.xyz;
    gl_Position = at_far_plane(view_projection * vertexMC);
}
// fragment
void main() {
    vec3 colour = texture(picture, at).rgb * 0.96 * (LEVEL_LIGHT + headlights(place));
    gl_FragData[0] = vec4(mix(colour, fog_colour(), fog_amount(place)), 1.0);
}
