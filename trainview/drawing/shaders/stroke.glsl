// A stroke with round ends between two points in the world. Its width is in pixels, and nothing hides it.
uniform vec4 boldness;  // a factor on all widths, from 0 to 1
PASS vec2 at;           // pixels along the stroke from its start, and across it
flat PASS vec2 shape;   // its length and its radius, in pixels
flat PASS vec3 ink;
// vertex
in vec3 stop;
in vec2 corner;  // -1 or 1, along and across
in vec4 pen;     // RGB; the width in reference pixels
void main() {
    vec4 first = view_projection * vertexMC;
    vec4 last = view_projection * vec4(stop, 1.0);
    vec2 start = first.xy / first.w * 0.5 * pane.xy;
    vec2 span = last.xy / last.w * 0.5 * pane.xy - start + 1e-3;
    vec2 along = normalize(span);
    float pixel = max(min(pane.x, pane.y) / 720.0, 0.4);
    shape = vec2(length(span), 0.5 * pen.a * pixel * boldness.x);
    ink = pen.rgb;
    at = corner * (shape.y + 1.0) + vec2(max(corner.x, 0.0) * shape.x, 0.0);
    vec2 place = start + along * at.x + vec2(-along.y, along.x) * at.y;
    bool is_behind = min(first.w, last.w) <= 0.0;
    gl_Position = is_behind ? vec4(0.0, 0.0, 2.0, 1.0) : vec4(place * 2.0 / pane.xy, -0.999, 1.0);
}
// fragment
void main() {
    float away = length(vec2(at.x - clamp(at.x, 0.0, shape.x), at.y));
    gl_FragData[0] = vec4(ink, 1.0) * band(away, shape.y, 1.0);
}
