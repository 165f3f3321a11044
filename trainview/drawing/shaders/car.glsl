// A railcar: a painted box, or if NEAR a detailed body. Each panel runs from -1 to 1 both ways, and its surface picks the layout.
PASS vec2 at;
flat PASS vec4 livery;    // colour; surface
#ifndef NEAR
flat
#endif
PASS vec4 lighting;       // light; fog
// vertex
in vec3 normal;
in vec3 uv_surface;
in vec3 colour;
const float MIN_LIGHT = 0.45;  // of that on level ground, so that a train deep under water keeps its hue from above
void main() {
    at = 2.0 * uv_surface.xy - 1.0;
    livery = vec4(colour, uv_surface.z);
    vec3 light = max(diffuse_light(normalize(normal), vertexMC.xyz), MIN_LIGHT * LEVEL_LIGHT);
    lighting = vec4(light, fog_amount(vertexMC.xyz));
    gl_Position = view_projection * vertexMC;
}
// fragment
const int SIDE = 0, ROOF = 1, GANGWAY = 2, NOSE = 3, TAIL = 4, PLAIN_PAINT = 5, LAMP = 6, WINDOW = 7;  // as in geometry/railcar.py
const vec3 DARK = vec3(0.10, 0.11, 0.14);
const vec3 HEADLAMP = vec3(1.0, 0.98, 0.85);
const vec3 LIT_WINDOW = vec3(1.0, 0.90, 0.62);
const vec3 PALE = vec3(0.96, 0.95, 0.92);

// The pixel's coverage by a rounded rectangle, from its signed distance. `aspect` makes both axes' units equal.
float rounded_rectangle(vec2 offset, vec2 half_size, float radius, vec2 aspect, vec2 footprint) {
    vec2 over = (abs(offset) - half_size) * aspect + radius;
    float outside = length(max(over, 0.0)) + min(max(over.x, over.y), 0.0) - radius;
    vec2 blur = footprint * aspect;
    return clamp(0.5 - outside / (over.x > over.y ? blur.x : blur.y), 0.0, 1.0);
}

void main() {
    int surface = int(livery.a + 0.5);
    bool side = surface == SIDE;
    bool roof = surface == ROOF;
    bool cab = surface >= NOSE;
    vec2 footprint = fwidth(at) + 1e-4;
    vec2 aspect = vec2(side || roof ? 4.0 : 1.0, 1.0);
    float sharpness = clamp(1.6 - 7.0 * footprint.x, 0.0, 1.0);

    // The main feature: a gangway, a row of windows, units on the roof, or a windscreen.
    vec2 offset = vec2(at.x, at.y + 0.08);
    vec2 half_size = vec2(0.42, 0.76);
    if (side) {
        offset = vec2((fract(at.x * 4.0) - 0.5) / 4.0, at.y - 0.3);
        half_size = vec2(0.095, 0.27);
    }
    if (roof) {
        offset = vec2(abs(at.x) - 0.38, at.y);
        half_size = vec2(0.16, 0.42);
    }
    if (cab) {
        offset = vec2(at.x, at.y - 0.4);
        half_size = vec2(0.72, 0.35);
    }
    float feature = rounded_rectangle(offset, half_size, 0.13, aspect, footprint);
    if (side) {
        float blurred_windows = 0.75 * band(offset.y, 0.27, footprint.y);
        feature = mix(blurred_windows, feature, sharpness) * band(at.x, 0.75, footprint.x);
    }

    // The lesser feature: wheels in pairs on a side, or lamps on a cab.
    vec2 disc_offset = side ? vec2(abs(abs(at.x) - 0.64) - 0.085, at.y + 0.8) : vec2(abs(at.x) - 0.58, at.y + 0.36);
    vec2 disc_half_size = side ? vec2(0.05, 0.2) : vec2(0.23, 0.12);
    float disc = rounded_rectangle(disc_offset, disc_half_size, disc_half_size.y, aspect, footprint);

    vec3 paint = livery.rgb * (roof ? 1.04 - 0.2 * at.y * at.y : 0.98 + 0.07 * at.y);
    float stripe = band(at.y + 0.36, cab ? 0.2 : 0.08, footprint.y);
    if (roof) stripe = band(abs(at.y) - 0.74, 0.05, footprint.y);
    paint = mix(paint, cab ? DARK : PALE, stripe);
    if (!roof) paint = mix(paint, DARK, band(at.y + 1.2, 0.52, footprint.y));
    if (side) paint = mix(paint, vec3(0.36, 0.37, 0.41), disc * sharpness);

    vec3 glass = mix(vec3(0.07, 0.12, 0.20), vec3(0.30, 0.44, 0.60), clamp(0.3 + 1.5 * offset.y, 0.0, 1.0));
    if (side) glass = mix(glass, LIT_WINDOW + 0.25 * offset.y, 1.0 - sun.a);  // lit at night
    vec3 feature_colour = side || cab ? glass : DARK;
    if (roof) feature_colour = mix(PALE, livery.rgb, 0.25) * lighting.rgb * 0.92;

    vec3 colour = mix(paint * lighting.rgb, feature_colour, feature);
    if (cab) colour = mix(colour, surface == NOSE ? HEADLAMP : vec3(1.0, 0.16, 0.12), disc);
#ifdef NEAR
    if (surface == PLAIN_PAINT) colour = livery.rgb * lighting.rgb;
    if (surface == LAMP) colour = HEADLAMP;
    if (surface == WINDOW) colour = mix(LIT_WINDOW, vec3(0.14, 0.22, 0.32), sun.a);
#endif
    gl_FragData[0] = vec4(mix(colour, fog_colour(), lighting.a), 1.0);
}
