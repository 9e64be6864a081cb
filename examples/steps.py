"""A walk that was made on a floor goes up steps, down a slope, up another and down steps.

    python examples/steps.py OUT.glb [CHARACTER]

The ground is the very mesh that is drawn. It is built to suit the character's stride and its feet.
"""

import math
import sys
from dataclasses import replace

import numpy as np
from props import box, with_scenery

import supple
from supple import Character, Mesh, ik, motion

SPEED, STRIDE = 0.7, 0.84
RISE, TREAD, STEPS = 0.15, 0.41, 4  # metres, for one of the mannequin's size
START, LANDING, SLOPE, WIDTH = 1.0, 0.9, 2.2, 1.6


def course(tread: float) -> tuple[list[Mesh], float]:
    """Two hills along +Z, each the mirror of the other, and the length of the way over them."""
    top, brow = STEPS * RISE, START + STEPS * tread + LANDING
    end = 2 * (brow + SLOPE) + LANDING
    hill = [
        box((0, (step + 0.5) * RISE, (START + step * tread + brow) / 2), (WIDTH, RISE, brow - START - step * tread))
        for step in range(STEPS)
    ]
    wedge = box((0, top / 2, brow + SLOPE / 2), (WIDTH, top, SLOPE))
    x, y, z = wedge.positions.T
    hill.append(replace(wedge, positions=np.stack([x, y * (z < brow + SLOPE / 2), z], axis=1), normals=None))
    other = [replace(part, positions=part.positions * (-1, 1, -1) + (0, 0, end), normals=None) for part in hill]
    return [box((0, -0.05, end / 2), (WIDTH, 0.1, end + 4), (0.3, 0.34, 0.3)), *hill, *other], end


def foot_length(hero: Character) -> float:
    """Of whatever it stands on."""
    points = np.concatenate([part.positions for part in hero.deform()])
    return float(np.ptp(points[points[:, 1] < 0.03 * points[:, 1].max(), 2]))


def main(output: str, character: str = "mannequin") -> None:
    """Bake the walk into a file."""
    hero = supple.load(character).without_clips()
    cycle = supple.retarget(motion.walk(speed=SPEED, stride=STRIDE), hero)
    scale = float(np.ptp(cycle.sample([0, cycle.duration]).positions(["hips"])[..., 2])) / STRIDE
    blocks, length = course(TREAD * math.ceil(1.15 * foot_length(hero) / (scale * TREAD)))
    ground = [replace(block, positions=block.positions * scale) for block in blocks]

    walk = supple.retarget(motion.walk(speed=SPEED, stride=STRIDE, cycles=math.ceil(length / STRIDE)), hero)
    climb = motion.bake(walk, [ik.FootPlacement(ground, hero)], fps=60).renamed("steps")
    supple.save(with_scenery(hero.with_clips(climb), ground), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
