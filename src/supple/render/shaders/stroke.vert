// A rectangle round a line, of the same width in pixels at any distance.
#include "view.glsl"
#include "corner.glsl"

in vec3 start, end;
in vec4 color;
in float width;

out vec2 offset;  // pixels along and across the line, from its start
flat out vec2 shape;  // length and radius
flat out vec4 tint;

void main() {
    vec4 first = projected(start), last = projected(end);
    vec2 from = 0.5 * picture_size * first.xy / first.w, line = 0.5 * picture_size * last.xy / last.w - from;
    shape = vec2(length(line), 0.5 * width);
    vec2 along = shape.x > 1e-4 ? line / shape.x : vec2(1.0, 0.0);
    offset = (corner() * 2.0 - 1.0) * (shape.y + 0.5) + vec2(corner().x * shape.x, 0.0);
    tint = color;
    vec2 pixel = from + along * offset.x + vec2(-along.y, along.x) * offset.y;
    gl_Position = vec4(2.0 * pixel / picture_size, min(first.w, last.w) > 0.0 ? 0.0 : 2.0, 1.0);
}
