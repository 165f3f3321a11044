// A deck's top is painted as a railway or a road. Its other faces are concrete, rails are steel, and barriers striped.
uniform vec4 laps;  // 1 / the longest line's length
PASS vec4 at;
PASS vec4 lit;
// vertex
in vec3 facing;
in vec4 place;  // along; aside; half the deck's width; surface
void main() {
    at = place;
    lit = vec4(light(facing, vertexMC.xyz), hidden(vertexMC.xyz));
    if (abs(place.w - 3.0) < 0.5) lit.rgb *= facing.z > 0.7 ? vec3(1.05, 1.08, 1.15) : vec3(0.48, 0.42, 0.40);
    gl_Position = clip * vertexMC;
    // Where a line crosses itself on the level, its earlier pass is a hair nearer, so the two do not fight.
    gl_Position.z += (place.x * laps.x) * (4e-6 * gl_Position.w + 2e-4);
}
// fragment
const vec3 CONCRETE = vec3(0.87, 0.85, 0.81);
void main() {
    vec2 span = fwidth(at.xy) + 1e-4;
    float aside = abs(at.y), margin = at.z - aside;

    float sleeper = bands(7.0 * at.x, 0.2, 7.0 * span.x) * band(at.y, 0.145, span.y);
    vec3 railway = mix(vec3(0.56, 0.54, 0.52), vec3(0.37, 0.29, 0.23), sleeper);
    railway = mix(railway, vec3(0.25, 0.24, 0.25), band(aside - 0.09, 0.011, span.y));
    railway = mix(CONCRETE, railway, band(at.y, at.z - 0.055, span.y));

    float paint = band(margin - 0.16, 0.015, span.y) + band(at.y, 0.012, span.y) * bands(at.x, 0.22, span.x);
    vec3 kerb = mix(vec3(0.93), vec3(0.80, 0.17, 0.15), bands(at.x, 0.25, span.x));
    vec3 road = mix(kerb, mix(vec3(0.27, 0.28, 0.30), vec3(0.9), paint), band(at.y, at.z - 0.09, span.y));

    vec3 colour = at.w < 0.5 ? railway : at.w < 1.5 ? road : at.w < 3.5 ? CONCRETE : kerb;
    gl_FragData[0] = vec4(mix(colour * lit.rgb, distant(), lit.a), 1.0);
}
