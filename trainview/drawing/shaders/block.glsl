// Pillars, darker toward the ground; gate posts; a gate's chequered beam; and walls of stone.
PASS vec3 at;        // UV; surface
PASS vec4 lighting;  // light; fog
// vertex
in vec3 normal;
in vec2 uv;  // across; height above the box's foot
in float surface;
void main() {
    at = vec3(uv, surface);
    lighting = vec4(diffuse_light(normal, vertexMC.xyz), fog_amount(vertexMC.xyz));
    gl_Position = view_projection * vertexMC;
}
// fragment
const int PILLAR = 0, POST = 1, BEAM = 2, WALL = 3;  // as in geometry/blocks.py
const float CELL_SIZE = 0.14;

void main() {
    int surface = int(at.z + 0.5);
    vec2 cell = at.xy / CELL_SIZE + vec2(0.25, -0.25);
    vec2 footprint = fwidth(cell) + 1e-4;

    vec3 colour = vec3(0.87, 0.85, 0.81) * (0.8 + 0.17 * min(2.0 * at.y, 1.0));
    if (surface == POST) colour = mix(vec3(0.75, 0.85, 1.0), vec3(0.86, 0.22, 0.18), float(haze.a > 0.0));  // pale among stars
    if (surface == BEAM) {
        float x = bands(cell.x, 0.25, footprint.x);
        float y = bands(cell.y, 0.25, footprint.y);
        colour = mix(vec3(0.08, 0.09, 0.12), vec3(1.0), x + y - 2.0 * x * y);
    }
    if (surface == WALL) {
        float level_joints = bands(2.0 * cell.y, 0.04, 2.0 * footprint.y);
        float upright_joints = bands(cell.x + 0.5 * floor(2.0 * cell.y), 0.02, footprint.x);
        colour = vec3(0.84, 0.76, 0.64) * (1.0 - 0.22 * max(level_joints, upright_joints));
    }
    gl_FragData[0] = vec4(mix(colour * lighting.rgb, fog_colour(), lighting.a), 1.0);
}
