// Planks, for a hall's floor or a desk. As for the lawn, each pixel finds where its ray lands.
uniform vec4 level;  // its height; a plank's width
uniform vec4 paint;
PASS vec3 ray;
// vertex
void main() {
    ray = vertexMC.xyz;
    gl_Position = at_far_plane(view_projection * vec4(ray, 0.0));
}
// fragment
const float PLANK_LENGTH = 11.0;  // in widths

float hash(float x) {
    float part = fract(x * 0.618);
    return fract(part * (part * 37.0 + 19.0));
}

void main() {
    vec2 place = eye.xy + ray.xy * ((level.x - eye.z) / min(ray.z, -1e-5));
    vec2 at = place / level.y;
    float footprint = fwidth(at.y) + 1e-4;
    float row = floor(at.y);
    float along = at.x / PLANK_LENGTH + hash(row);
    float tone = hash(row + 17.0 * floor(along));
    float sway = abs(fract(2.0 * along + tone) - 0.5);
    float rings = 7.0 * at.y + 5.0 * sway * sway * (3.0 - 4.0 * sway) * (tone + at.y - row - 1.0);
    float grain = abs(fract(rings) - 0.5) + abs(fract(2.7 * rings) - 0.5) - 0.5;
    float shade = 1.0 + 0.11 * (tone - 0.5) * max(1.0 - footprint, 0.0) - 0.14 * bands(at.y, 0.008, footprint);
    shade += 0.08 * grain * max(1.0 - 12.0 * footprint, 0.0);
    vec3 colour = paint.rgb * shade * (LEVEL_LIGHT + headlights(vec3(place, level.x)));
    gl_FragData[0] = vec4(mix(colour, fog_colour(), fog_amount(vec3(place, 0.0))), 1.0);
}
