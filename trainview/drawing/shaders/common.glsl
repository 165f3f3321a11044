// What all shaders share. Lengths are in car lengths. PASS marks what goes from vertex to fragment.
// Fragments are written with premultiplied alpha. drawing/lighting.py writes the light's constants above this.
// LEVEL_LIGHT is the light on level ground, as a multiple of daylight.
// Sizes in pixels are those of the finished picture. A batch draws SUPERSAMPLING samples along each pixel's side.
uniform mat4 view_projection;
uniform vec4 eye;   // position; focal length in pixels
uniform vec4 pane;  // width and height in pixels; pixels to a reference pixel
uniform vec4 sun;   // direction; 1 by day, and 0 where windows are fully lit
uniform vec4 haze;  // colour; 1 / the squared distance at which it hides half, or 0

// The fraction that the haze hides, at this level offset from the eye.
float haze_amount(vec2 away) {
    float depth = dot(away, away) * haze.a;
    return depth / (1.0 + depth);
}

vec3 transmittance(vec3 point);

// The light of the sun and the sky.
vec3 natural_light(vec3 normal, vec3 point) {
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.z);
    ambient += 0.1316 * SKY_LIGHT.g * dot(normal.xy, vec2(0.6, 0.8));  // so that faces in shade still differ
    return transmittance(point) * (ambient + SUNLIGHT * max(dot(normal, sun.xyz), 0.0));
}

#if HAS_HEADLIGHTS
// Four spotlights at once. Each column has one coordinate of them all.
uniform mat4 lamp_places;  // x, y, z and strength
uniform mat4 lamp_aims;
const float BEAM_REACH = 8.0;

vec3 headlights(vec3 point) {
    vec4 x = point.x - lamp_places[0], y = point.y - lamp_places[1], z = point.z - lamp_places[2];
    vec4 squared = x * x + y * y + z * z + 1e-4;
    vec4 cosine = (x * lamp_aims[0] + y * lamp_aims[1] + z * lamp_aims[2]) * inversesqrt(squared);
    vec4 cone = clamp(5.0 * cosine - 4.0, 0.0, 1.0);
    vec4 fading = max(1.0 - squared / (BEAM_REACH * BEAM_REACH), 0.0);
    vec4 spill = 0.05 + 0.3 * max(1.0 - squared / 2.5, 0.0);  // which shows the vehicle itself
    vec4 beams = (cone * cone + spill) * fading * fading / (1.0 + 0.06 * squared);
    return vec3(1.3, 1.0, 0.42) * min(dot(beams, lamp_places[3]), 1.0);
}
#else
vec3 headlights(vec3 point) {
    return vec3(0.0);
}
#endif

// All the light. A surface with large triangles adds the headlights for each pixel instead.
vec3 diffuse_light(vec3 normal, vec3 point) {
    return natural_light(normal, point) + headlights(point);
}

// A box filter: the fraction of a pixel that lies within `half_width` of zero, where the pixel is at x and covers `footprint`.
float band(float x, float half_width, float footprint) {
    return clamp((min(x + 0.5 * footprint, half_width) - max(x - 0.5 * footprint, -half_width)) / footprint, 0.0, 1.0);
}

// The same for bands at every whole number, which blur to their mean when they get too fine.
float bands(float x, float half_width, float footprint) {
    return mix(band(fract(x + 0.5) - 0.5, half_width, footprint), 2.0 * half_width, clamp(2.5 * footprint - 0.6, 0.0, 1.0));
}

// Keep a vertex behind everything opaque, yet inside the far plane.
vec4 at_far_plane(vec4 position) {
    return vec4(position.xy, position.w * 0.99999, position.w);
}

// A point of light with a soft edge, for gl_PointCoord.
float spot(vec2 place) {
    vec2 away = 2.0 * place - 1.0;
    float falling = max(1.0 - dot(away, away), 0.0);
    return falling * falling;
}

// A ghost fades out near the camera, so that it never blocks the view.
float body_opacity(float opacity, vec3 from_eye) {
    return opacity > 0.99 ? 1.0 : opacity * clamp(length(from_eye) / 2.5 - 0.2, 0.0, 1.0);
}
