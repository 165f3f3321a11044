// What lies between the eye and a point, in a scene with no sea.

// How much of the point is hidden.
float hidden(vec3 point) {
    return hazed(point.xy - eye.xy);
}

// The share of each colour of light that reaches it.
vec3 daylight(vec3 point) {
    return vec3(1.0);
}

// The colour that hides it.
vec3 distant() {
    return haze.rgb;
}
