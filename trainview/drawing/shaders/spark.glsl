// One spark of an emitter's series: placed by a hash, white when shed, then gold, then an ember.
uniform vec4 emission;  // sparks to a pixel; most to an emitter; the pane's thinning; an emitter's fraction of the trail
flat PASS vec4 glow;
// vertex
in vec3 stride;  // to the next emitter
in vec4 spark;   // the emitter's age from 0 to 1; its seed; the spark's rank; the emitter's dither

vec4 hash4(uint seed) {
    uvec4 bits = (seed ^ (seed >> 15u)) * uvec4(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu);
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    return vec4(ivec4((bits ^ (bits >> 13u)) & 0xFFFFu)) / 65535.0;
}

void main() {
    uint seed = uint(spark.y) * 7919u + uint(spark.z) * 104729u;
    vec4 where = hash4(seed);
    vec4 how = hash4(seed + 0x68E31DA4u);
    float age = spark.x - where.w * emission.w;
    float life = clamp(1.0 - age, 0.0, 1.0);
    vec3 outward = (where.xyz - 0.5) * (0.25 + how.x * how.x);
    vec3 place = vertexMC.xyz + stride * where.w + outward * length(stride) * (0.22 + 0.9 * sqrt(max(age, 0.0)));
    gl_Position = view_projection * vec4(place, 1.0);

    // The last spark that this pane draws of the series fades in, so none pops as the camera moves.
    float scale = eye.w / max((view_projection * vertexMC).w - 1.5, 0.25);
    float shown = clamp(min(scale * emission.x, emission.y) * (1.0 - spark.x) * emission.z - spark.w - spark.z, 0.0, 1.0);
    float pixel = max(pane.z, 1.0);
    float size = (0.02 + 0.055 * pow(how.y, 5.0)) * eye.w / max(gl_Position.w, 0.01);
    gl_PointSize = SUPERSAMPLING * clamp(size, (2.4 + 0.8 * how.y) * pixel, 12.0 * pixel);
    float twinkle = 0.72 + 0.28 * sin(40.0 * age + 6.283 * how.z);
    float strength = shown * step(0.0, age) * min(1.7 * life, 1.0) * twinkle * clamp(gl_Position.w - 0.3, 0.0, 1.0);
    vec3 heat = mix(vec3(1.0, 0.42, 0.10), vec3(1.0, 0.76, 0.30), smoothstep(0.1, 0.6, life));
    heat = mix(heat, vec3(1.0, 0.98, 0.92), smoothstep(0.78, 1.03, life + 0.16 * (how.z - 0.6)));
    glow = vec4(heat, 0.7 * sun.a) * strength * (0.85 + 0.6 * how.w);
}
// fragment
void main() {
    gl_FragData[0] = glow * spot(gl_PointCoord);
}
