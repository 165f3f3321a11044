// Fog, the attenuation of light, and waves, in a scene with a sea. It takes the place of air.glsl.
uniform vec4 water;  // the level; 1 / the squared visibility if the eye is under it, or 0; the waves' phase
uniform vec4 ray_rise;  // how far up a pixel looks, as a linear function of its place in the window

// Without a GPU both sides of a branch are paid for, so a shader that fills a pane is built once for each.
#ifndef UNDERWATER
#define UNDERWATER (water.y > 0.0)
#endif

float fog_amount(vec3 point) {
    vec3 away = point - eye.xyz;
    if (UNDERWATER) return 1.0 - exp(-dot(away, away) * water.y);
    return haze_amount(away.xy);
}

// Water takes the red out of light first. From above, the light has the way back to go as well.
vec3 transmittance(vec3 point) {
    float depth = max(water.x - point.z, 0.0);
    vec3 deepest = UNDERWATER ? vec3(0.78, 0.98, 1.08) : vec3(0.04, 0.36, 0.62);
    vec3 left = 1.0 / (1.0 + depth * (UNDERWATER ? vec3(0.8) : vec3(5.0, 0.9, 0.5)));
    return mix(deepest, vec3(1.0), left * left);
}

#ifdef FRAGMENT
// Under water, fog is bright toward the surface and dark below.
vec3 fog_colour() {
    if (!UNDERWATER) return haze.rgb;
    float rise = clamp(dot(ray_rise.xyz, vec3(gl_FragCoord.xy / SUPERSAMPLING, 1.0)), -1.0, 1.0);
    return LEVEL_LIGHT * (vec3(0.05, 0.43, 0.55) + rise * vec3(0.04, 0.27, 0.21) + max(rise, 0.0) * vec3(0.21, 0.08, 0.04));
}

// A smooth wave from -1 to 1 with a period of one, at a fraction of a sine's cost.
vec4 wave(vec4 x) {
    vec4 saw = abs(fract(x) * 2.0 - 1.0);
    return saw * saw * (6.0 - 4.0 * saw) - 1.0;
}

// Four trains of waves that bend each other, so that no pattern shows.
vec4 swell(vec2 at) {
    vec4 along = at.x * vec4(0.83, -0.41, 0.29, -0.97) + at.y * vec4(0.37, 0.91, -1.13, -0.53);
    vec4 bend = wave(0.23 * along.wxyz + water.z * vec4(1.0, -1.0, 2.0, -2.0));
    return wave(along + 0.3 * bend + water.z * vec4(5.0, 6.0, 7.0, 8.0));
}

// Sand, with caustics.
vec3 sand(vec3 at) {
    float sharp = clamp(1.0 - 4.0 * fwidth(at.x + at.y), 0.0, 1.0) * clamp(12.0 * (water.x - at.z), 0.0, 1.0);
    float caustics = max(1.0 - 0.9 * abs(dot(swell(1.3 * at.xy), vec4(0.5))), 0.0);
    vec3 colour = mix(vec3(0.93, 0.85, 0.66), vec3(0.62, 0.74, 0.66), clamp(0.4 * (water.x - at.z), 0.0, 1.0));
    return colour * (0.94 + sharp * (0.3 * caustics * caustics * caustics - 0.09));
}
#endif
