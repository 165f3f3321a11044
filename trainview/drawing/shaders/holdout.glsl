// A holdout: it hides what is behind it, and leaves a hole through which the backdrop shows.
// vertex
// Things behind a hill are clipped only roughly at the ground. So the holdout comes nearer, to hide what is left.
const float DEPTH_BIAS = 0.01;  // of its distance
void main() {
    gl_Position = view_projection * vertexMC;
    gl_Position.z -= DEPTH_BIAS * (gl_Position.w - gl_Position.z);
}
// fragment
void main() {
    gl_FragData[0] = vec4(0.0);
}
