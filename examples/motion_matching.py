"""A motion-matched character walks a figure of eight, and then jogs it.

    python examples/motion_matching.py OUT.glb [FOLDER]

FOLDER holds locomotion as .amc, .bvh or .glb files. Without it the built-in gaits are used.
"""

import sys
from pathlib import Path

import numpy as np

import supple
from supple import motion
from supple.graph import Animator, FootLock, MotionDatabase, MotionMatching
from supple.rig import mannequin

ANGLES = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
EIGHT = np.stack([3.5 * (1 - np.cos(ANGLES)), 3.5 * np.sin(ANGLES)], axis=1)[::2]
EIGHT = np.concatenate([EIGHT, EIGHT * (-1, 1)])  # (point, 2): x and z; two circles, a point every 2.2 cm
LOOK_AHEAD = 0.55  # seconds


class Follower:
    """Steers for the point of the path that lies a little way on from the nearest."""

    def __init__(self) -> None:
        self.nearest = 0

    def __call__(self, animator: Animator) -> None:
        speed = np.interp(animator.time, (33, 35), (1.3, 2.7))
        place = animator.placement.translation[0, ::2]
        coming = np.arange(self.nearest, self.nearest + 50) % len(EIGHT)
        self.nearest = coming[np.linalg.norm(EIGHT[coming] - place, axis=1).argmin()]
        way = EIGHT[(self.nearest + round((0.3 + speed * LOOK_AHEAD) / 0.022)) % len(EIGHT)] - place
        animator.params["velocity_x"], animator.params["velocity_z"] = speed * way / np.linalg.norm(way)


def main(output: str, folder: str | None = None) -> None:
    """Bake the run into a file."""
    hero = mannequin()
    if folder:
        files = sorted(path for path in Path(folder).iterdir() if path.suffix in (".amc", ".bvh", ".glb"))
        clips = [supple.retarget(clip, hero) for path in files for clip in supple.load(path).clips]
    else:
        clips = [motion.idle(), motion.walk(speed=0.8), motion.walk(speed=1.3), motion.run(speed=2.7)]
    animator = Animator(hero, MotionMatching(MotionDatabase(clips)), modifiers=[FootLock()])
    clip = animator.bake(50, fps=30, each_step=Follower(), name="figure of eight")
    supple.save(supple.Character(hero.skeleton, meshes=hero.meshes, clips=[clip]), output)


if __name__ == "__main__":
    main(*sys.argv[1:])
