// The landscape's ground and earthworks. The map has the colours and all the baked light; its alpha is 0 on water.
uniform sampler2D picture;
PASS vec3 at;     // UV; how much water mirrors the sky here
PASS vec3 scale;  // times the map
PASS vec3 added;  // the surface's own colour, and the haze
PASS vec3 place;
PASS vec4 own;    // colour, and its share
// vertex
in vec3 normal;
in vec2 uv;
in vec4 colour;  // the surface's own; its share against the map's
void main() {
    float fog = fog_amount(vertexMC.xyz);
    vec3 light = natural_light(normal, vertexMC.xyz) * (1.0 - fog);
    float slant = 1.0 - abs(normalize(vertexMC.xyz - eye.xyz).z);
    at = vec3(uv, 0.55 * slant * slant * slant * (1.0 - colour.a));
    place = vertexMC.xyz;
    own = colour;
    scale = light * (1.0 - colour.a);
    added = light * colour.rgb * colour.a + fog * fog_colour();
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    vec4 ground = textureLod(picture, at.xy, 0.0);  // supersampling does the work of a mipmap
    vec3 lit = ground.rgb * scale + added;
#if HAS_HEADLIGHTS
    lit += mix(ground.rgb, own.rgb, own.a) * headlights(place);
#endif
    gl_FragData[0] = vec4(mix(lit, fog_colour(), at.z * (1.0 - ground.a)), 1.0);
}
