// The sea's surface. From above it mirrors the sky, the more so at a slant. From below, the sky shows only overhead.
PASS vec3 sight;
// vertex
void main() {
    sight = vec3(vertexMC.xy, water.x - eye.z);
    gl_Position = clip * vec4(eye.xyz + sight, 1.0);
    gl_Position.z = min(gl_Position.z, 0.999999 * gl_Position.w);
}
// fragment
void main() {
    vec2 at = eye.xy + sight.xy;
    vec3 ray = normalize(sight);
    float calm = clamp(1.3 * (fwidth(at.x) + fwidth(at.y)), 0.0, 1.0);
    vec4 waves = swell(0.8 * at) * (1.0 - calm);
    vec2 tilt = 0.045 * vec2(dot(waves, vec4(0.9, -0.4, 0.25, -0.85)), dot(waves, vec4(0.4, 0.9, -0.95, -0.45)));
    float steep = clamp(abs(ray.z) + dot(ray.xy, tilt), 0.0, 1.0), fog = hidden(eye.xyz + sight);
    vec4 veil;
    if (UNDER) {
        float window = smoothstep(0.5, 0.75, steep);
        vec3 mirror = distant() + (0.1 + 1.5 * dot(ray.xy, tilt)) * vec3(0.7, 0.8, 0.7);
        veil = mix(vec4(mirror, 1.0), vec4(0.52, 0.66, 0.66, 0.7), window);
    } else {
        float slant = 1.0 - steep, mirrored = 0.04 + 0.7 * slant * slant * slant * slant;
        vec3 sky = mix(vec3(0.25, 0.52, 0.82), haze.rgb, 0.75 * slant * slant * slant);
        float glint = max(dot(reflect(ray, normalize(vec3(2.5 * tilt, 1.0))), sun.xyz) - 0.985, 0.0) * 45.0;
        veil = vec4(0.0, 0.1, 0.14, 0.2) * (1.0 - mirrored) + vec4(sky, 1.0) * mirrored;
        veil.rgb += 0.5 * glint * glint * max(1.0 - 4.0 * calm, 0.0) + 0.22 * dot(tilt, sun.xy);
    }
    gl_FragData[0] = mix(veil, vec4(distant(), 1.0), fog);
}
