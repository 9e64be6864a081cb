"""A walk that was made on a floor goes up steps, down a slope, up another and down steps.

    python examples/steps.py OUT.glb [CHARACTER]

The ground is the very mesh that is drawn. It is built to the size of the character's stride.
"""

import sys
from dataclasses import replace

import numpy as np
from props import box, with_scenery

import supple
from supple import Mesh, ik, motion

RISE, TREAD, STEPS = 0.15, 0.38, 4  # metres, for one whose stride is as long as the mannequin's
LANDING, SLOPE, WIDTH = 0.9, 2.2, 1.6
STRIDE, CYCLES = 0.84, 16


def course(scale: float) -> list[Mesh]:
    """Two hills along +Z, each the mirror of the other."""
    top, foot = STEPS * RISE, 1.0 + STEPS * TREAD + LANDING
    end = 2 * (foot + SLOPE) + LANDING
    blocks = [box((0, -0.05, end / 2), (WIDTH, 0.1, end + 3), (0.3, 0.34, 0.3))]
    hill = [
        box((0, (step + 0.5) * RISE, (1.0 + step * TREAD + foot) / 2), (WIDTH, RISE, foot - 1.0 - step * TREAD))
        for step in range(STEPS)
    ]
    wedge = box((0, top / 2, foot + SLOPE / 2), (WIDTH, top, SLOPE))
    x, y, z = wedge.positions.T
    hill.append(replace(wedge, positions=np.stack([x, y * (z < foot + SLOPE / 2), z], axis=1), normals=None))
    blocks += hill + [replace(part, positions=part.positions * (-1, 1, -1) + (0, 0, end), normals=None) for part in hill]
    return [replace(block, positions=block.positions * scale) for block in blocks]


def main(output: str, character: str = "mannequin") -> None:
    """Bake the walk into a file."""
    hero = supple.load(character).without_clips()
    walk = supple.retarget(motion.walk(speed=0.7, stride=STRIDE, cycles=CYCLES), hero)
    start, end = walk.sample([0, walk.duration]).positions(["hips"])[:, 0, 2]
    ground = course((end - start) / (STRIDE * CYCLES))
    climb = motion.bake(walk, [ik.FootPlacement(ground, hero)], fps=60).renamed("steps")
    supple.save(with_scenery(hero.with_clips(climb), ground), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
