// A cube at infinity, textured from an atlas of three faces by two.
uniform sampler2D picture;
PASS vec2 uv;
// vertex
in vec4 place;  // the face's cell in the atlas; the corner, from -1 to 1
void main() {
    vec2 size = vec2(textureSize(picture, 0)) / vec2(3.0, 2.0);
    // Up to two texels in from each edge, or multisampling would read the next face in the atlas.
    uv = (place.xy + 0.5 + 0.5 * place.zw * (1.0 - clamp(size / 150.0, 1.0, 4.0) / size)) / vec2(3.0, 2.0);
    gl_Position = behind(clip * vec4(vertexMC.xyz, 0.0));
}
// fragment
void main() {
    gl_FragData[0] = vec4(texture(picture, uv).rgb, 1.0);
}
