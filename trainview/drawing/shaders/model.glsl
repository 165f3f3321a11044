// A model, shaded facet by facet so that it needs no normals and no consistent winding.
PASS vec3 sight;
PASS vec4 paint;
// vertex
in vec4 colour;
void main() {
    sight = vertexMC.xyz - eye.xyz;
    paint = colour;
    gl_Position = clip * vertexMC;
}
// fragment
void main() {
    vec3 facing = normalize(cross(dFdx(sight), dFdy(sight)));
    float opacity = paint.a > 0.99 ? 1.0 : paint.a * clamp(length(sight) / 2.5 - 0.2, 0.0, 1.0);  // a ghost never blocks a lens
    gl_FragData[0] = vec4(mix(paint.rgb * light(facing, sight + eye.xyz), distant(), hidden(sight + eye.xyz)), 1.0) * opacity;
}
