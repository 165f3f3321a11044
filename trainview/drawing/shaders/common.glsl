// What all shaders share. Lengths are in car lengths. PASS marks what goes from vertex to fragment.
uniform mat4 clip;
uniform vec4 eye;   // position; focal length in pixels
uniform vec4 pane;  // width and height in pixels; pixels to a reference pixel
uniform vec4 sun;   // direction; 1 by day and 0 among stars
uniform vec4 haze;  // colour; 1 / the squared distance at which it hides half, or 0

// How much the haze hides at this offset.
float hazed(vec2 away) {
    float depth = dot(away, away) * haze.a;
    return depth / (1.0 + depth);
}

vec3 daylight(vec3 point);

// Warm sun and blue sky by day; a soft light from above among stars.
vec3 light(vec3 facing, vec3 point) {
    vec3 ambient = mix(vec3(0.62, 0.66, 0.62), vec3(0.72, 0.76, 0.84), 0.5 + 0.5 * facing.z);
    ambient += 0.1 * dot(facing.xy, vec2(0.6, 0.8));  // so that faces in shade still differ
    return daylight(point) * (ambient + vec3(0.38, 0.33, 0.23) * max(dot(facing, sun.xyz), 0.0));
}

// The share of a pixel that lies within `reach` of zero, where the pixel is at x and spans `span`.
float band(float x, float reach, float span) {
    return clamp((min(x + 0.5 * span, reach) - max(x - 0.5 * span, -reach)) / span, 0.0, 1.0);
}

// The same for bands at every whole number, which blur to their mean when they get too fine.
float bands(float x, float reach, float span) {
    return mix(band(fract(x + 0.5) - 0.5, reach, span), 2.0 * reach, clamp(2.5 * span - 0.6, 0.0, 1.0));
}

// Keep a vertex behind everything solid, yet inside the far plane.
vec4 behind(vec4 position) {
    return vec4(position.xy, position.w * 0.99999, position.w);
}

// A point of light with a soft edge, for gl_PointCoord.
float spot(vec2 place) {
    vec2 away = 2.0 * place - 1.0;
    float falling = max(1.0 - dot(away, away), 0.0);
    return falling * falling;
}
