// This vertex of a strip of four, in the unit square.
vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}
