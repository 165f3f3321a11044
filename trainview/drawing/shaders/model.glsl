// A model, with flat shading from screen-space derivatives. So it needs no normals and no consistent winding.
PASS vec3 from_eye;
PASS vec4 paint;
// vertex
in vec4 colour;
void main() {
    from_eye = vertexMC.xyz - eye.xyz;
    paint = colour;
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    vec3 normal = normalize(cross(dFdx(from_eye), dFdy(from_eye)));
    vec3 point = from_eye + eye.xyz;
    vec3 shaded = mix(paint.rgb * diffuse_light(normal, point), fog_colour(), fog_amount(point));
    gl_FragData[0] = vec4(shaded, 1.0) * body_opacity(paint.a, from_eye);
}
