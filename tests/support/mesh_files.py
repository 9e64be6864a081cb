"""Small mesh files, and a typed skeleton for the corpus's cow."""

import struct

import numpy as np

# A floor in the shape of an L, of area 3, which a fan from its first corner would overrun; and a wall of area 2.
OBJ = """mtllib a.mtl
v 2 1 0
v 1 1 0
v 1 2 0
v 0 2 0
v 0 0 0
v 2 0 0
vt 0 0
vt 1 0
vt 1 0.25
vt 0 0.25
vn 0 -1 0
o house
g floor inside
usemtl tiles
f 1 2 3 4 5 6
v 2 0 1
v 0 0 1
g wall
usemtl brick
f 5/1/1 6/2/1 -2/3/1 -1/4/-1
o shed
f 1 2 3
"""
MTL = "newmtl tiles\nKd 1 0.5 0\nd 0.5\nnewmtl brick\nKd 0.6 0.6 0.6\nPr 0.25\nmap_Kd -s 1 1 1 maps\\red brick.png\n"
PLY = """ply
format ascii 1.0
element vertex 5
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 2
property list uchar int vertex_indices
end_header
0 0 1 255 0 0
1 0 1 0 255 0
1 1 1 0 0 255
0 1 1 128 128 128
2 0 1 0 0 0
4 0 1 2 3
3 1 4 2
"""
TETRAHEDRON = np.vstack([np.zeros(3), np.eye(3)])[[(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]]

COW = """supple joints 1
# name parent x y z
hips - 0 -0.05 0.7
chest hips 0 0.0 0.1
head chest 0 0.4 -0.15
nose head 0 0.4 -0.6
""" + "".join(
    f"{leg} {parent} {x} -0.15 {z}\n{leg}_shin {leg} {x} -0.45 {z}\n{leg}_hoof {leg}_shin {x} -0.7 {z}\n"
    for side, x in (("left", -0.21), ("right", 0.21))
    for leg, parent, z in ((f"{side}_fore", "chest", 0.07), (f"{side}_hind", "hips", 0.78))
)


def binary_stl(triangles):
    """From corners (triangle, 3, 3)."""
    rows = (struct.pack("<12fH", 0, 0, 0, *corners.ravel(), 0) for corners in triangles)
    return b"solid, though binary".ljust(80) + struct.pack("<I", len(triangles)) + b"".join(rows)


def obj(positions, triangles):
    """The text of a file with nothing else."""
    lines = [f"v {x} {y} {z}" for x, y, z in positions.tolist()]
    return "\n".join(lines + [f"f {a} {b} {c}" for a, b, c in (triangles + 1).tolist()])
