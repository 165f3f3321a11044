// Fog and the attenuation of light, in a scene with no sea.

// The fraction of the point that fog hides.
float fog_amount(vec3 point) {
    return haze_amount(point.xy - eye.xy);
}

// The fraction of each colour of sunlight that reaches it.
vec3 transmittance(vec3 point) {
    return vec3(1.0);
}

vec3 fog_colour() {
    return haze.rgb;
}
