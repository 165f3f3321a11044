// White tape on a board. It is drawn a pixel too wide and box-filtered, so that far tape fades but never breaks up.
uniform vec4 paint;
PASS vec2 at;
PASS vec3 shaded;
// vertex
in vec2 edge;     // from -1 to 1 along the tape, and across it
in vec4 extents;  // the level offsets that those two stand for
const float MAX_WIDENING = 16.0;

void main() {
    vec4 here = view_projection * vertexMC;
    vec4 along = view_projection * vec4(extents.xy, 0.0, 0.0);
    vec4 across = view_projection * vec4(extents.zw, 0.0, 0.0);
    vec2 to_pixels = 0.5 * pane.xy / max(here.w * here.w, 1e-4);
    vec2 a = (along.xy * here.w - here.xy * along.w) * to_pixels;
    vec2 b = (across.xy * here.w - here.xy * across.w) * to_pixels;
    vec2 widening = min(vec2(length(b), length(a)) / (abs(a.x * b.y - a.y * b.x) + 1e-9), MAX_WIDENING);
    vec2 added = here.w > 0.0 ? edge * widening : vec2(0.0);
    at = edge + added;
    shaded = mix(paint.rgb * LEVEL_LIGHT, fog_colour(), fog_amount(vertexMC.xyz));
    gl_Position = here + added.x * along + added.y * across;
    gl_Position.z -= 4e-6 * gl_Position.w;  // a depth bias, so that the board does not hide it
}
// fragment
void main() {
    vec2 footprint = fwidth(at) + 1e-2;
    float coverage = band(at.x, 1.0, footprint.x) * band(at.y, 1.0, footprint.y);
    gl_FragData[0] = vec4(shaded, 1.0) * sqrt(coverage);  // white on black keeps its weight in gamma space
}
