"""A robot arm carries a part round a pillar and sets it down, never faster than its motors allow.

    python examples/robot_arm.py panda.urdf robot.mp4    # or .glb

The hand is sent along a straight line, which runs into the pillar. The solver keeps every link clear of that and of the
floor, so the hand slides round it; and `dt` holds each joint to the speed that the URDF file gives it.
"""

import sys

import numpy as np
from props import box, with_scenery

import supple
from supple import ik
from supple.maths import quaternion
from supple.model import Box, Capsule, Plane

FPS, SECONDS = 60, 4.0
PART = 0.05  # metres, each way
GRIP = (0, 0, 0.11)  # the part's centre, in the hand
DOWN = (0.5, 0.5, -0.5, 0.5)  # the hand's +Z points at the floor
PILLAR = Capsule((0, 0, 0.56), (0, 0.42, 0.56), 0.09)
STANDS = [Box((x, 0.06, 0.48), (0.16, 0.12, 0.16)) for x in (0.42, -0.42)]


def path(times: np.ndarray) -> np.ndarray:
    """(time, 3): up from one stand, across, and down to the other."""

    def eased(start: float, end: float) -> np.ndarray:
        return (1 - np.cos(np.pi * np.clip((times - start) / (end - start), 0, 1))) / 2

    height = 0.12 + PART + 0.14 * (eased(0.2, 1.0) - eased(2.8, 3.6))
    return np.stack([0.42 - 0.84 * eased(0.6, 3.2), height, np.full(len(times), 0.48)], axis=1)


def carry(robot: supple.Character, hand: str) -> ik.Result:
    arm, goals = ik.Chain(robot, hand, offset=GRIP, thickness=PART), path(np.arange(SECONDS * FPS + 1) / FPS)
    ready = ik.solve(arm, goals[0], DOWN)
    return ik.solve(arm, goals, DOWN, start=ready, follow=True, dt=1 / FPS, obstacles=[PILLAR, Plane()])


def with_beams(robot: supple.Character, hand: str) -> supple.Character:
    """For a file whose meshes are missing."""
    skeleton = robot.skeleton
    for joint in [skeleton.index(hand), *skeleton.ancestors(hand)[:-1]]:
        bone = skeleton.offsets[joint]
        beam = box((0, np.linalg.norm(bone) / 2, 0), (0.07, np.linalg.norm(bone) + 0.07, 0.07), (0.8, 0.8, 0.82))
        robot = robot.with_prop(beam, int(skeleton.parents[joint]), rotation=quaternion.between((0, 1, 0), bone))
    return robot


def main(urdf: str, output: str = "robot.glb", hand: str = "panda_hand") -> None:
    robot = supple.load(urdf)
    result = carry(robot, hand)
    if not result.reached[-1]:
        sys.exit(f"the part ended {result.error[-1]:.3f} m from its stand")
    poses = result.pose
    clip = supple.Clip.from_arrays(robot.skeleton, fps=FPS, translations=poses.translations, rotations=poses.rotations)
    robot = robot.with_clips(clip.renamed("carry"))
    robot = robot if robot.meshes else with_beams(robot, hand)
    robot = robot.with_prop(box(GRIP, (PART, PART, 2 * PART), (0.9, 0.35, 0.05)), hand)
    pillar = box((0, 0.24, 0.56), (0.125, 0.48, 0.125), (0.2, 0.35, 0.6))
    scene = with_scenery(robot, [pillar, *(box(stand.centre, stand.size) for stand in STANDS)])
    (supple.save if output.endswith(".glb") else supple.render.render)(scene, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
