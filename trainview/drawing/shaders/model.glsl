// A user's model, shaded facet by facet so that it needs no normals and no consistent winding.
PASS vec3 sight;
PASS vec3 paint;
// vertex
in vec3 colour;
void main() {
    sight = vertexMC.xyz - eye.xyz;
    paint = colour;
    gl_Position = clip * vertexMC;
}
// fragment
void main() {
    vec3 facing = normalize(cross(dFdx(sight), dFdy(sight)));
    gl_FragData[0] = vec4(mix(paint * light(facing), haze.rgb, hidden(sight + eye.xyz)), 1.0);
}
