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
// Anisotropic filtering with two taps. A plain mipmap would blur the picture both ways when it is seen at a slant.
vec3 sharp_texel() {
    vec2 size = vec2(textureSize(picture, 0));
    vec2 x = dFdx(at) * size, y = dFdy(at) * size;
    vec2 major = dot(x, x) > dot(y, y) ? x : y;
    float level = log2(max(min(length(x), length(y)), 0.4 * length(major))) - 0.3;
    vec2 offset = 0.25 * major / size;
    return 0.5 * (textureLod(picture, at - offset, level).rgb + textureLod(picture, at + offset, level).rgb);
}

void main() {
    vec3 colour = sharp_texel() * 0.96 * (LEVEL_LIGHT + headlights(place));
    gl_FragData[0] = vec4(mix(colour, fog_colour(), fog_amount(place)), 1.0);
}
