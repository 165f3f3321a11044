// The landscape's ground, or if FIN the fins on its silhouettes. It fills most of a frame, so little is interpolated.
// The map has the colours and all the baked light. Its alpha is 0 on water.
uniform sampler2D picture;
PASS vec4 at;  // UV; how much water mirrors the sky here; fog
PASS vec3 place;
PASS float level;  // of the mipmap
PASS float coverage;
// vertex
in vec2 uv;
#ifdef MIPMAPPED
in vec4 texel;  // the ground's normal; the side of one texel
const float MIN_FACING = 0.03;  // this bounds the blur where the ground is seen edge on
#endif
#ifdef FIN
in float is_tip;
#endif
void main() {
    vec3 ray = normalize(vertexMC.xyz - eye.xyz);
    float slant = 1.0 - abs(ray.z);
    at = vec4(uv, 0.55 * slant * slant * slant, fog_amount(vertexMC.xyz));
    place = vertexMC.xyz;
    gl_Position = view_projection * vertexMC;
#ifdef MIPMAPPED
    // The level comes from the vertices, so that a fin has the very colour of the edge that it stands on.
    float pixel_size = distance(vertexMC.xyz, eye.xyz) / eye.w;
    level = log2(pixel_size / texel.w / max(-dot(ray, texel.xyz), MIN_FACING)) - 0.4;
#endif
#ifdef FIN
    coverage = 1.0 - is_tip;
    gl_Position += view_projection[2] * (is_tip * max(gl_Position.w, 0.0) / eye.w);  // up by one pixel
#endif
}
// fragment
void main() {
#ifdef MIPMAPPED
    vec4 ground = textureLod(picture, at.xy, level);
#else
    vec4 ground = texture(picture, at.xy);
#endif
    vec3 lit = ground.rgb * diffuse_light(vec3(0.0, 0.0, 1.0), place);
    float veil = mix(at.w, 1.0, at.z * (1.0 - ground.a));
    gl_FragData[0] = vec4(mix(lit, fog_colour(), veil), 1.0);
#ifdef FIN
    gl_FragData[0] *= coverage;
#endif
}
