"""Walking up to a door, stopping, and taking its handle.

    python examples/door.py door.mp4 [CHARACTER]    # or .glb

The motion is made once, on the mannequin: it walks straight ahead, stops, and closes its hand on nothing. On any other
rig that hand ends somewhere else, and the door stands round to the left. `match_target` bends the walk so
that the hand comes over the handle, and `Reach` makes up the height and holds it there while the body sways.
"""

import sys

import numpy as np
from figures import curled, facing, palm, placed, swept, turn, with_hands
from props import box, with_scenery

import supple
from supple import ik, motion
from supple.graph import Animator, Blend1D, FootLock, Layer
from supple.model import Placement

REACHING, GRASPED, DURATION = 2.7, 3.7, 4.7  # seconds
SLOWING = 2.0, 2.7, 3.0  # so that it comes to rest as one foot passes the other
FACING = 1.35  # radians
WOOD, PLASTER, BRASS = (0.3, 0.13, 0.05), (0.6, 0.57, 0.5), (0.8, 0.55, 0.12)


def grasp(standing: supple.Pose) -> supple.Clip:
    """The right hand opens as it comes up, palm down, and closes round a lever."""

    def arm(raised: float, elbow: float, wrist: float, curl: float) -> supple.Pose:
        pose = standing.with_joint("rightUpperArm", rotation=turn(x=-raised, z=78))
        pose = pose.with_joint("rightLowerArm", rotation=turn(x=35, y=elbow))
        return curled(facing(pose, "rightHand", turn(y=90, z=-wrist)), "right", curl * np.array([55, 85, 45]))

    held = arm(28, 45, 5, 1)
    keys = {0: arm(5, 55, -25, 0.2), GRASPED - 0.5: arm(10, 65, -5, 0.1), GRASPED - 0.1: arm(28, 47, 12, 0.25)}
    return supple.Clip.from_poses(keys | {GRASPED + 0.2: held, DURATION + 1: held})


def approach() -> supple.Clip:
    """On the mannequin, straight along +Z."""

    def steer(animator: Animator) -> None:
        animator.params["speed"] = np.interp(animator.time, SLOWING, [1.3, 0.6, 0])
        animator.params["reach"] = (1 - np.cos(np.interp(animator.time, [REACHING, GRASPED - 0.3], [0, np.pi]))) / 2

    idle = motion.idle(bounce=0.5)
    legs = Blend1D("speed", {0: idle, 0.6: motion.walk(speed=0.6), 1.3: motion.walk(speed=1.3)})
    graph = Layer(legs, grasp(idle.sample(0)), mask="rightUpperArm", weight="reach")
    return Animator(supple.load("mannequin"), graph, modifiers=[FootLock()]).bake(
        DURATION, each_step=steer, name="door"
    )


def door(hero: supple.Character, clip: supple.Clip, wrist: np.ndarray) -> list[supple.Mesh]:
    """A door in a wall, with its lever in the palm of a hand at `wrist`, just clear of the fingers and the belly."""
    hand, stands = palm(hero), Placement(wrist * (1, 0, 1), FACING)
    face = swept(hero, clip, REACHING, stands)[:, 2].max() + 0.1 * hand
    height = 1.15 * max(part.positions[:, 1].max() for part in hero.deform(hero.skeleton.rest))
    width, lever = 0.5 * height, wrist[1] - 0.27 * hand
    middle, deep = width / 2 - 1.3 * hand, 0.03 * height
    parts = [
        box((0, lever, hand), (1.5 * hand, 0.24 * hand, 0.24 * hand), BRASS),
        box((-0.63 * hand, lever, (hand + face) / 2), (0.22 * hand, 0.22 * hand, face - hand), BRASS),
        box((-0.63 * hand, lever - 0.3 * hand, face), (0.6 * hand, 1.8 * hand, 0.1 * hand), BRASS),
        box((middle, height / 2, face + deep / 2), (width, height, deep), WOOD),
        box((middle, 0.53 * height, face + deep), (1.25 * width, 1.06 * height, deep), PLASTER),
    ]
    return placed(parts, stands)


def main(output: str = "door.glb", character: str = "mannequin") -> np.ndarray:
    """Gives where the wrist is to be."""
    hero = with_hands(character)
    clip = supple.retarget(approach(), hero)
    _, height, ahead = clip.sample(GRASPED).positions(["rightHand"])[0]
    wrist = np.array([0.66 * ahead, 1.02 * height, 0.58 * ahead])

    clip = motion.match_target(clip, "rightHand", wrist, FACING, end=GRASPED, weights=(1, 0, 1))
    holding = clip.sample(DURATION).orientations(["rightHand"])[0]
    weight, turned = {REACHING: 0, GRASPED: 1}, {GRASPED - 0.2: 0, GRASPED + 0.2: 1}
    glance = ik.LookAt(wrist, joints=["head"], weight={1.5: 0, REACHING: 0.6, GRASPED: 0.6, DURATION: 0.1})
    clip = motion.bake(clip, [glance, ik.Reach("rightHand", wrist, holding, weight=weight, rotation_weight=turned)])

    scene = with_scenery(hero.without_clips().with_clips(clip), door(hero, clip, wrist))
    if output.endswith(".glb"):
        supple.save(scene, output)
    else:
        supple.render.render(scene, output, view="side")
    return wrist


if __name__ == "__main__":
    main(*sys.argv[1:])
