// A part of a model from a file: smooth where it has normals, and with a texture if TEXTURED.
PASS vec3 from_eye;
PASS vec3 smooth_normal;  // zero for flat shading
PASS vec4 paint;          // colour; the whole body's opacity
PASS vec3 at;             // UV; the part's opacity
// vertex
in vec4 colour;
in vec3 normal;
in vec3 uv_opacity;
void main() {
    from_eye = vertexMC.xyz - eye.xyz;
    smooth_normal = normal;
    paint = colour;
    at = uv_opacity;
    gl_Position = view_projection * vertexMC;
}
// fragment
uniform vec4 alpha_range;  // the least and the greatest opacity that is drawn; 1 if what is drawn is solid
#ifdef TEXTURED
uniform sampler2D picture;
uniform vec4 uv_range;     // the least UV and the greatest
#endif

void main() {
    vec4 base = vec4(paint.rgb, at.z);
#ifdef TEXTURED
    base *= texture(picture, clamp(at.xy, uv_range.xy, uv_range.zw));
#endif
    vec3 facing = normalize(cross(dFdx(from_eye), dFdy(from_eye)));
#ifdef CLIPPED
    if (base.a < alpha_range.x || base.a >= alpha_range.y) discard;
#endif
    // Users' winding varies, so the normal is turned to the side that is seen.
    float agreement = dot(smooth_normal, facing);
    if (abs(agreement) > 1e-6) facing = normalize(smooth_normal * sign(agreement));
    vec3 point = from_eye + eye.xyz;
    vec3 shaded = mix(base.rgb * diffuse_light(facing, point), fog_colour(), fog_amount(point));
    gl_FragData[0] = vec4(shaded, 1.0) * max(base.a, alpha_range.z) * body_opacity(paint.a, from_eye);
}
