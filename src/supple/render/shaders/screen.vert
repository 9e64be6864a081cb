#include "corner.glsl"

out vec2 across;  // from -1 to 1, from the top left

void main() {
    across = corner() * 2.0 - 1.0;
    gl_Position = vec4(across, 0.0, 1.0);
}
