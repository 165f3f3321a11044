// A skybox at infinity, textured from an atlas that is three faces wide.
uniform sampler2D picture;
PASS vec2 atlas_uv;
// vertex
in vec2 uv;
in vec2 cell_centre;  // of the face, in the atlas
void main() {
    float face_size = float(textureSize(picture, 0).x) / 3.0;
    // Up to two texels in from each edge, or filtering would read the next face in the atlas.
    float inset = clamp(face_size / 150.0, 1.0, 4.0) / face_size;
    atlas_uv = mix(uv, cell_centre, inset);
#ifdef NEAREST
    atlas_uv *= vec2(textureSize(picture, 0));
#endif
    gl_Position = at_far_plane(view_projection * vec4(vertexMC.xyz, 0.0));
}
// fragment
void main() {
#ifdef NEAREST
    gl_FragData[0] = vec4(texelFetch(picture, ivec2(atlas_uv), 0).rgb, 1.0);
#else
    gl_FragData[0] = vec4(texture(picture, atlas_uv).rgb, 1.0);
#endif
}
