// A skybox at infinity, textured from an atlas of three faces by two.
uniform sampler2D picture;
PASS vec2 atlas_uv;
// vertex
in vec2 uv;
in vec2 cell_centre;  // of the face, in the atlas
void main() {
    vec2 face_size = vec2(textureSize(picture, 0)) / vec2(3.0, 2.0);
    // Up to two texels in from each edge, or multisampling would read the next face in the atlas.
    vec2 inset = clamp(face_size / 150.0, 1.0, 4.0) / face_size;
    atlas_uv = mix(uv, cell_centre, inset);
    gl_Position = at_far_plane(view_projection * vec4(vertexMC.xyz, 0.0));
}
// fragment
void main() {
    gl_FragData[0] = vec4(texture(picture, atlas_uv).rgb, 1.0);
}
