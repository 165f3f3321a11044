// A box painted as a railcar. Each face runs from -1 to 1 both ways; its kind picks the layout.
PASS vec2 at;
flat PASS vec4 livery;  // colour; face
flat PASS vec4 lit;
// vertex
in vec3 facing;
in vec3 place;  // on the face; the face: 0 side, 1 roof, 2 gangway, 3 nose, 4 tail
in vec3 colour;
void main() {
    at = place.xy;
    livery = vec4(colour, place.z);
    lit = vec4(light(normalize(facing), vertexMC.xyz), hidden(vertexMC.xyz));
    gl_Position = clip * vertexMC;
}
// fragment
// A rounded rectangle, in units that `shape` makes equal both ways.
float panel(vec2 away, vec2 reach, float radius, vec2 shape, vec2 span) {
    vec2 over = (abs(away) - reach) * shape + radius;
    float outside = length(max(over, 0.0)) + min(max(over.x, over.y), 0.0) - radius;
    vec2 blur = span * shape;
    return clamp(0.5 - outside / (over.x > over.y ? blur.x : blur.y), 0.0, 1.0);
}

void main() {
    float face = livery.a, night = 1.0 - sun.a;
    bool side = face < 0.5, roof = !side && face < 1.5, cab = face > 2.5;
    vec2 span = fwidth(at) + 1e-4, shape = vec2(face < 1.5 ? 4.0 : 1.0, 1.0);
    float sharp = clamp(1.6 - 7.0 * span.x, 0.0, 1.0);
    vec3 dark = vec3(0.10, 0.11, 0.14), pale = vec3(0.96, 0.95, 0.92);

    // The main feature: a row of windows, units on the roof, a gangway or a windscreen.
    vec2 away = vec2(side ? (fract(at.x * 4.0) - 0.5) / 4.0 : roof ? abs(at.x) - 0.38 : at.x, at.y);
    away.y -= side ? 0.3 : roof ? 0.0 : cab ? 0.4 : -0.08;
    vec2 reach = side ? vec2(0.095, 0.27) : roof ? vec2(0.16, 0.42) : cab ? vec2(0.72, 0.35) : vec2(0.42, 0.76);
    float feature = panel(away, reach, 0.13, shape, span);
    if (side) feature = mix(0.75 * band(away.y, 0.27, span.y), feature, sharp) * band(at.x, 0.75, span.x);

    // The lesser one: wheels in pairs, or lamps.
    vec2 centre = side ? vec2(abs(abs(at.x) - 0.64) - 0.085, at.y + 0.8) : vec2(abs(at.x) - 0.58, at.y + 0.36);
    float disc = panel(centre, side ? vec2(0.05, 0.2) : vec2(0.23, 0.12), side ? 0.2 : 0.12, shape, span);

    vec3 paint = livery.rgb * (roof ? 1.04 - 0.2 * at.y * at.y : 0.98 + 0.07 * at.y);
    float stripe = roof ? band(abs(at.y) - 0.74, 0.05, span.y) : band(at.y + 0.36, cab ? 0.2 : 0.08, span.y);
    paint = mix(paint, cab ? dark : pale, stripe);
    if (!roof) paint = mix(paint, dark, band(at.y + 1.2, 0.52, span.y));
    if (side) paint = mix(paint, vec3(0.36, 0.37, 0.41), disc * sharp);
    vec3 colour = paint * lit.rgb;

    vec3 glass = mix(vec3(0.07, 0.12, 0.20), vec3(0.30, 0.44, 0.60), clamp(0.3 + 1.5 * away.y, 0.0, 1.0));
    if (side) glass = mix(glass, vec3(1.0, 0.90, 0.62) + 0.25 * away.y, night);
    colour = mix(colour, roof ? mix(pale, livery.rgb, 0.25) * lit.rgb * 0.92 : side || cab ? glass : dark, feature);
    if (cab) colour = mix(colour, face < 3.5 ? vec3(1.0, 0.98, 0.85) : vec3(1.0, 0.16, 0.12), disc);
    gl_FragData[0] = vec4(mix(colour, distant(), lit.a), 1.0);
}
