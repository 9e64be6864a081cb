"""`supple rig` as a whole command, on a body of 15,000 vertices and on one of 150,000.

uv run python benchmarks/rig.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from timing import corpus, machine

SIZES = {15_000: "5 s", 150_000: "60 s and 2 GB"}


def body(vertices: int) -> trimesh.Trimesh:
    """The SMPL man, with his largest triangles split in three until he has so many vertices."""
    mesh = trimesh.load_mesh(corpus("meshes/smpl_man.obj")[0])
    while 4 * len(mesh.vertices) <= vertices:
        mesh = mesh.subdivide()
    split, kept = np.split(mesh.faces[np.argsort(-mesh.area_faces)], [vertices - len(mesh.vertices)])
    middles = np.arange(len(mesh.vertices), vertices)
    thirds = [np.column_stack([split[:, i - 1], split[:, i], middles]) for i in range(3)]
    return trimesh.Trimesh(np.vstack([mesh.vertices, mesh.vertices[split].mean(1)]), np.vstack([kept, *thirds]))


def measure(path: Path) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "supple", "rig", path, "-o", path.with_suffix(".glb")]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("supple rig failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for vertices, target in SIZES.items():
            mesh, path = body(vertices), Path(folder, "body.obj")
            mesh.export(path)
            seconds, megabytes = min(measure(path) for _ in range(2))  # the first may compile kernels
            print(f"{len(mesh.vertices):9,} vertices{seconds:7.1f} s{megabytes:7.0f} MB   (target {target})")


if __name__ == "__main__":
    main()
