// The patch of ground on which the shadow map lies.
#include "view.glsl"
#include "corner.glsl"

out vec2 at;

void main() {
    at = corner();
    gl_Position = to_clip * from_shadow * vec4(at, ground_depth, 1.0);
    gl_Position.z = 0.0;  // the clipping planes fit the things, not their shadows
}
