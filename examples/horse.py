"""A horse walks over rough ground, and keeps an eye on a post as it goes by.

    python examples/horse.py OUT.glb HORSE.glb [CLIP]

Any creature with a walk will do: its legs are found from its rig. The ground is a function, and is drawn as a mesh.
"""

import sys
from dataclasses import replace
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike
from props import box, with_scenery

import supple
from supple import Character, Clip, Material, Mesh, ik
from supple.graph import Animator
from supple.model import Trajectory

DURATION = 9.0


def hills(x: ArrayLike, z: ArrayLike, size: float) -> np.ndarray:
    """Swells with lumps on them, for a creature of this length."""
    u, v = np.divide(x, size), np.divide(z, size)
    return size * (
        0.17 - 0.13 * np.cos(1.9 * v) + 0.02 * np.sin(6 * v + 4 * u) + 0.008 * np.sin(13 * u) * np.cos(15 * v)
    )


def turf(size: float, length: float) -> Mesh:
    """The hills as triangles."""
    x, z = np.meshgrid(np.linspace(-0.8 * size, 0.8 * size, 60), np.arange(-size, length + size, size / 50))
    corners = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1, 1)
    triangles = corners + np.array([(0, 60, 1), (1, 60, 61)])
    positions = np.stack([x, hills(x, z, size), z], axis=-1).reshape(-1, 3)
    return Mesh(positions, triangles.reshape(-1, 3), name="turf", material=Material(color=(0.2, 0.3, 0.12, 1)))


def pace(animal: Character, walk: Clip) -> float:
    """The speed of a walk that was made on the spot: that at which the lowest of the skin goes backward."""
    times = np.linspace(0, walk.duration, 61)
    points = np.concatenate([part.positions for part in animal.deform(walk.sample(times))], axis=1)
    lowest = points[:-1, :, 1].argmin(1)
    return float(-np.median(np.diff(points[..., 2], axis=0)[np.arange(60), lowest]) / times[1])


def main(output: str, character: str, clip: str = "Walk") -> None:
    """Bake the walk into a file."""
    animal = supple.load(character)
    skeleton, walk = animal.skeleton, animal.clips[clip]
    size, speed = float(np.ptp(skeleton.rest.positions()[:, 2])), pace(animal, walk)
    walk = replace(walk, root_motion=Trajectory([0, walk.duration], [(0, 0, 0), (0, 0, speed * walk.duration)]))

    modifiers: list[ik.FootPlacement | ik.LookAt] = [ik.FootPlacement(lambda x, z: hills(x, z, size), animal, grip=1)]
    x, z = 0.75 * size, 0.6 * speed * DURATION
    top = float(hills(x, z, size)) + 0.5 * size
    if "head" in skeleton.names:
        neck = [*takewhile(lambda joint: len(skeleton.children(joint)) == 1, skeleton.ancestors("head"))][1::-1]
        modifiers.append(ik.LookAt((x, top, z), joints=[*neck, "head"], weight={1: 0, 2: 1, 5: 1, 6.5: 0}))
    crossing = Animator(animal, walk, modifiers=modifiers).bake(DURATION, name="rough ground")
    scenery = [turf(size, speed * DURATION), box((x, top / 2, z), (0.03 * size, top, 0.03 * size))]
    supple.save(with_scenery(animal.without_clips().with_clips(crossing), scenery), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
