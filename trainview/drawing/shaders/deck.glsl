// A deck's top is painted as a railway or a road. Its other faces are concrete, rails are steel, and barriers striped.
uniform vec4 laps;   // 1 / the longest line's length
PASS vec4 at;        // UV; style
PASS vec4 lighting;  // light; fog
PASS vec3 place;
const int RAILWAY = 0, ROAD = 1, CONCRETE = 2, STEEL = 3, BARRIER = 4;  // as in geometry/tracks.py
// vertex
in vec3 normal;
in vec2 uv;     // along; across, from the deck's middle
in vec2 style;  // half the deck's width; surface
const float MAX_SETBACK = 0.05;  // by the depth bias; with more, a far deck would sink into the land
void main() {
    at = vec4(uv, style);
    place = vertexMC.xyz;
    lighting = vec4(natural_light(normal, vertexMC.xyz), fog_amount(vertexMC.xyz));
    vec3 polish = normal.z > 0.7 ? vec3(1.05, 1.08, 1.15) : vec3(0.48, 0.42, 0.40);
    if (int(style.y + 0.5) == STEEL) lighting.rgb *= polish;
    gl_Position = view_projection * vertexMC;
    // A depth bias: where a line crosses itself on the level, its earlier pass is nearer, so they do not z-fight.
    float z_per_length = (gl_Position.w - gl_Position.z) / max(gl_Position.w, 1e-3);
    gl_Position.z += (uv.x * laps.x) * min(4e-6 * gl_Position.w + 2e-4, MAX_SETBACK * z_per_length);
}
// fragment
// SURFACES has a bit for each that the mesh has. Without a GPU, a pattern costs as much where it is not shown.
#define HAS(surface) ((SURFACES & (1 << surface)) != 0)
const vec3 CONCRETE_COLOUR = vec3(0.87, 0.85, 0.81);
const float MAX_BEAM_ALBEDO = 0.42;  // a paler surface would burn out in a headlight's beam

void main() {
    int surface = int(at.w + 0.5);
    float along = at.x;
    float across = at.y;
    float half_width = at.z;
    vec2 footprint = fwidth(at.xy) + 1e-4;
    float inset = half_width - abs(across);
    float inset_footprint = footprint.y + fwidth(half_width);  // where the road tapers, its edges slant

    float sleeper = bands(7.0 * along, 0.2, 7.0 * footprint.x) * band(across, 0.145, footprint.y);
    vec3 railway = mix(vec3(0.56, 0.54, 0.52), vec3(0.37, 0.29, 0.23), sleeper);
    railway = mix(railway, vec3(0.25, 0.24, 0.25), band(abs(across) - 0.09, 0.011, footprint.y));
    railway = mix(CONCRETE_COLOUR, railway, band(across, half_width - 0.055, inset_footprint));

    float edge_lines = band(inset - 0.16, 0.015, inset_footprint);
    float centre_dashes = band(across, 0.012, footprint.y) * bands(along, 0.22, footprint.x);
    vec3 asphalt = mix(vec3(0.27, 0.28, 0.30), vec3(0.9), edge_lines + centre_dashes);
    vec3 kerb = mix(vec3(0.93), vec3(0.80, 0.17, 0.15), bands(along, 0.25, footprint.x));
    vec3 road = mix(kerb, asphalt, band(across, half_width - 0.09, inset_footprint));

    vec3 colour = CONCRETE_COLOUR;
    if (HAS(RAILWAY) && surface == RAILWAY) colour = railway;
    if (HAS(ROAD) && surface == ROAD) colour = road;
    if (HAS(BARRIER) && surface == BARRIER) colour = kerb;
    vec3 lit = colour * lighting.rgb + min(colour, MAX_BEAM_ALBEDO) * headlights(place);
    gl_FragData[0] = vec4(mix(lit, fog_colour(), lighting.a), 1.0);
}
