// The mean of the fine layer's samples in each pixel.
uniform sampler2D image;

out vec4 color;

void main() {
    color = vec4(0.0);
    for (int y = 0; y < FINENESS; y++)
        for (int x = 0; x < FINENESS; x++)
            color += texelFetch(image, ivec2(gl_FragCoord.xy) * FINENESS + ivec2(x, y), 0);
    color /= float(FINENESS * FINENESS);
#ifdef STRAIGHT
    color.rgb /= max(color.a, 1e-6);
#endif
}
