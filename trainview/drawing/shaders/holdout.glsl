// A holdout: it hides what is behind it, and leaves a hole through which the backdrop shows.
// vertex
void main() {
    gl_Position = view_projection * vertexMC;
}
// fragment
void main() {
    gl_FragData[0] = vec4(0.0);
}
