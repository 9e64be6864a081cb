// Morph targets and skinning, for any number of targets, joints, weights and instances.
#include "view.glsl"
#include "tables.glsl"

uniform sampler2D palette;  // (instance, slot, row); with DUAL, three rows that stretch and then a dual quaternion
uniform sampler2D influences;  // (vertex, n): slot, weight, slot, weight
uniform sampler2D morphs;  // (target, vertex): position, normal
uniform sampler2D amounts;  // (instance, active): target, weight
uniform sampler2D opacities;  // (instance)
uniform int slot_count, vertex_count, influence_texels, active_morphs;

in vec3 position, normal;
in vec2 uv;
in vec4 color;

out vec3 place, facing;
out vec2 texel;
out vec4 tint;
flat out float opacity;
invariant gl_Position;  // what is blended is drawn twice, at the same depth

#ifdef DUAL
const int ROWS = 5;
#else
const int ROWS = 3;
#endif

int first_row(float slot) {
    return ROWS * (gl_InstanceID * slot_count + int(slot));
}

mat3x4 rows_of(float slot) {
    int first = first_row(slot);
    return mat3x4(fetch(palette, first), fetch(palette, first + 1), fetch(palette, first + 2));
}

#ifdef DUAL
// q and -q are one rotation, so each is taken on the side of `lead`.
mat2x4 motion_of(float slot, vec4 lead) {
    mat2x4 motion = mat2x4(fetch(palette, first_row(slot) + 3), fetch(palette, first_row(slot) + 4));
    return dot(motion[0], lead) < 0.0 ? -motion : motion;
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The second phase, as in model/dual_kernels.py. A vertex's heaviest influence is its first.
void move(inout vec3 point, inout vec3 outward) {
    vec4 lead = fetch(palette, first_row(fetch(influences, gl_VertexID * influence_texels).x) + 3);
    mat2x4 motion = mat2x4(0.0);
    for (int i = 0; i < influence_texels; i++) {
        vec4 two = fetch(influences, gl_VertexID * influence_texels + i);
        motion += two.y * motion_of(two.x, lead) + two.w * motion_of(two.z, lead);
    }
    motion /= length(motion[0]);
    vec4 q = motion[0], dual = motion[1];
    point = turned(q, point) + q.w * dual.xyz - dual.w * q.xyz + cross(q.xyz, dual.xyz);
    outward = turned(q, outward);
}
#endif

void main() {
    vec3 point = position, outward = normal;
#ifdef MORPHED
    for (int i = 0; i < active_morphs; i++) {
        vec4 amount = fetch(amounts, gl_InstanceID * active_morphs + i);
        int first = 2 * (int(amount.x) * vertex_count + gl_VertexID);
        point += amount.y * fetch(morphs, first).xyz;
        outward += amount.y * fetch(morphs, first + 1).xyz;
    }
#endif
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < influence_texels; i++) {
        vec4 two = fetch(influences, gl_VertexID * influence_texels + i);
        rows += two.y * rows_of(two.x) + two.w * rows_of(two.z);
    }
    place = vec4(point, 1.0) * rows;

    // Cofactors keep a normal at right angles to its surface under uneven scale.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    facing = outward * mat3(cross(y, z), cross(z, x), cross(x, y));
    facing *= (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0) / max(length(facing), 1e-30);
#ifdef DUAL
    move(place, facing);
#endif

    texel = uv;
    tint = color;
#ifdef FADED
    opacity = fetch(opacities, gl_InstanceID).x;
#else
    opacity = 1.0;
#endif
    gl_Position = projected(place);
    gl_ClipDistance[0] = dot(ground_plane, vec4(place, 1.0)) + 1e-5 * length(eye.xyz);  // what lies flat on it stays
}
