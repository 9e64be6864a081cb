in vec2 offset;
flat in vec2 shape;
flat in vec4 tint;
out vec4 premultiplied;

void main() {
    float outside = length(offset - vec2(clamp(offset.x, 0.0, shape.x), 0.0)) - shape.y;
    premultiplied = vec4(tint.rgb, 1.0) * tint.a * clamp(0.5 - 1.5 * outside, 0.0, 1.0);
}
