// Pillars, darker toward the ground; gate posts; a gate's chequered beam; and walls of stone.
PASS vec3 at;
PASS vec4 lit;
// vertex
in vec3 facing;
in vec3 place;  // aside; height above the block's foot; 0 for a pillar, 1 for a post, 2 for a beam and 3 for a wall
void main() {
    at = place;
    lit = vec4(light(facing, vertexMC.xyz), hidden(vertexMC.xyz));
    gl_Position = clip * vertexMC;
}
// fragment
void main() {
    vec2 cell = at.xy / 0.14 + vec2(0.25, -0.25), span = fwidth(cell) + 1e-4;
    float x = bands(cell.x, 0.25, span.x), y = bands(cell.y, 0.25, span.y);
    vec3 chequer = mix(vec3(0.08, 0.09, 0.12), vec3(1.0), x + y - 2.0 * x * y);
    vec3 pillar = vec3(0.87, 0.85, 0.81) * (0.8 + 0.17 * min(2.0 * at.y, 1.0));
    vec3 post = mix(vec3(0.75, 0.85, 1.0), vec3(0.86, 0.22, 0.18), sun.a);
    vec3 colour = at.z < 0.5 ? pillar : at.z < 1.5 ? post : chequer;
    if (at.z > 2.5) {
        float joints = max(bands(2.0 * cell.y, 0.04, 2.0 * span.y), bands(cell.x + 0.5 * floor(2.0 * cell.y), 0.02, span.x));
        colour = vec3(0.84, 0.76, 0.64) * (1.0 - 0.22 * joints);
    }
    gl_FragData[0] = vec4(mix(colour * lit.rgb, distant(), lit.a), 1.0);
}
