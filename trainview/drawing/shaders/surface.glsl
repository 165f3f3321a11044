// The sea's surface. From above it reflects the sky, by a Fresnel term. From below, the sky shows in Snell's window.
PASS vec3 from_eye;
// vertex
void main() {
    from_eye = vec3(vertexMC.xy, water.x - eye.z);
    gl_Position = view_projection * vec4(eye.xyz + from_eye, 1.0);
    gl_Position.z = min(gl_Position.z, 0.999999 * gl_Position.w);
}
// fragment
void main() {
    vec2 at = eye.xy + from_eye.xy;
    vec3 ray = normalize(from_eye);
    float calm = clamp(1.3 * (fwidth(at.x) + fwidth(at.y)), 0.0, 1.0);
    vec4 waves = swell(0.8 * at) * (1.0 - calm);
    vec2 tilt = 0.045 * vec2(dot(waves, vec4(0.9, -0.4, 0.25, -0.85)), dot(waves, vec4(0.4, 0.9, -0.95, -0.45)));
    float steep = clamp(abs(ray.z) + dot(ray.xy, tilt), 0.0, 1.0);
    float fog = fog_amount(eye.xyz + from_eye);
    vec4 colour;
    if (UNDERWATER) {
        float window = smoothstep(0.5, 0.75, steep);
        vec3 mirror = fog_colour() + (0.1 + 1.5 * dot(ray.xy, tilt)) * vec3(0.7, 0.8, 0.7) * LEVEL_LIGHT;
        colour = mix(vec4(mirror, 1.0), vec4(vec3(0.52, 0.66, 0.66) * LEVEL_LIGHT, 0.7), window);
    } else {
        float slant = 1.0 - steep;
        float fresnel = 0.04 + 0.7 * slant * slant * slant * slant;
        vec3 sky = mix(vec3(0.25, 0.52, 0.82) * LEVEL_LIGHT, haze.rgb, 0.75 * slant * slant * slant);
        float glint = max(dot(reflect(ray, normalize(vec3(2.5 * tilt, 1.0))), sun.xyz) - 0.985, 0.0) * 45.0;
        colour = vec4(0.0, 0.1, 0.14, 0.2) * (1.0 - fresnel) + vec4(sky, 1.0) * fresnel;
        colour.rgb += 0.5 * glint * glint * max(1.0 - 4.0 * calm, 0.0) + 0.22 * dot(tilt, sun.xy);
    }
    gl_FragData[0] = mix(colour, vec4(fog_colour(), 1.0), fog);
}
