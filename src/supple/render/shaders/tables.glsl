// A texture as a long array of vec4.
vec4 fetch(sampler2D table, int index) {
    return texelFetch(table, ivec2(index & 4095, index >> 12), 0);
}
