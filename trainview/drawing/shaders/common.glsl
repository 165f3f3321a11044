// What all shaders share. Lengths are in car lengths. PASS marks what goes from vertex to fragment.
// Fragments are written with premultiplied alpha.
uniform mat4 view_projection;
uniform vec4 eye;   // position; focal length in pixels
uniform vec4 pane;  // width and height in pixels; pixels to a reference pixel
uniform vec4 sun;   // direction; 1 by day and 0 among stars
uniform vec4 haze;  // colour; 1 / the squared distance at which it hides half, or 0

// The fraction that the haze hides, at this level offset from the eye.
float haze_amount(vec2 away) {
    float depth = dot(away, away) * haze.a;
    return depth / (1.0 + depth);
}

vec3 transmittance(vec3 point);

// Warm sun and blue sky by day; a soft light from above among stars.
vec3 diffuse_light(vec3 normal, vec3 point) {
    vec3 ambient = mix(vec3(0.62, 0.66, 0.62), vec3(0.72, 0.76, 0.84), 0.5 + 0.5 * normal.z);
    ambient += 0.1 * dot(normal.xy, vec2(0.6, 0.8));  // so that faces in shade still differ
    return transmittance(point) * (ambient + vec3(0.38, 0.33, 0.23) * max(dot(normal, sun.xyz), 0.0));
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
