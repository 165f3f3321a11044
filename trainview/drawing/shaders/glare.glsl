// The glare of a lamp that shines one way: a soft spot, which is never too small to see.
flat PASS vec3 glow;
// vertex
in vec3 aim;  // as long as the car
in vec3 colour;
void main() {
    vec3 to_eye = eye.xyz - vertexMC.xyz;
    float size = length(aim);
    float facing = clamp(2.0 * dot(normalize(to_eye), aim) / size + 0.6, 0.0, 1.0);
    gl_Position = view_projection * vec4(vertexMC.xyz + 0.06 * size * normalize(to_eye), 1.0);  // clear of the body
    gl_PointSize = SUPERSAMPLING * clamp(0.13 * size * eye.w / max(gl_Position.w, 0.01), 3.0, 60.0);
    glow = 1.6 * colour * facing * (1.0 - fog_amount(vertexMC.xyz));
}
// fragment
void main() {
    gl_FragData[0] = vec4(glow * spot(gl_PointCoord), 0.0);
}
