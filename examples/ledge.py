"""Running up to a ledge, jumping, catching it with both hands and hanging from it.

    python examples/ledge.py ledge.mp4 [CHARACTER]    # or .glb

The jump is keyed once, on the mannequin, with no ledge in mind. `match_target` fits the run-up to the distance and the
leap to the height, so that the hands arrive at the edge; a `Reach` for each keeps it there while the body swings.
"""

import sys
from dataclasses import replace

import numpy as np
from figures import curled, facing, palm, placed, span, swept, turn, with_hands
from props import box, with_scenery

import supple
from supple import ik, motion
from supple.maths import quaternion
from supple.model import Placement, Trajectory

Limb = tuple[float, float, float]  # degrees: raised forwards, bent, and its hand raised or its foot pointed

RUN = motion.run(speed=3, cycles=3)
TAKEOFF = RUN.duration * 2.15 / 3  # as the left foot pushes off
FLIGHT, HANGING = 0.4, 1.8  # seconds
CAUGHT = TAKEOFF + FLIGHT
WALL = Placement(heading=1.2)
HANDS = ["leftHand", "rightHand"]
STONE, BRICK = (0.5, 0.48, 0.44), (0.32, 0.13, 0.09)


def posed(lean: float, arms: Limb, left: Limb, right: Limb, grip: float) -> supple.Pose:
    """The mannequin, leaning by so many degrees, with its `left` and `right` leg, and its fingers hooked by `grip`."""
    pose = RUN.skeleton.rest.with_joint("hips", rotation=turn(x=lean))
    pose = pose.with_joint("neck", rotation=turn(x=-12)).with_joint("head", rotation=turn(x=-14))
    for side, sign, (thigh, knee, ankle) in (("left", 1, left), ("right", -1, right)):
        shoulder, elbow, wrist = arms
        turns = {
            "UpperLeg": turn(x=-thigh, z=sign * 4),
            "LowerLeg": turn(x=knee),
            "Foot": turn(x=ankle),
            "Shoulder": turn(z=sign * shoulder / 10),
            "LowerArm": turn(x=30, y=-sign * elbow),
        }
        for part, rotation in turns.items():
            pose = pose.with_joint(side + part, rotation=rotation)
        pose = facing(pose, f"{side}UpperArm", turn(x=-shoulder, z=-sign * 80))
        pose = facing(pose, f"{side}Hand", quaternion.multiply(turn(x=-wrist), turn(y=-sign * 90)))
        pose = curled(pose, side, grip * np.array([48, 14, 6]))
    return pose


def jump() -> supple.Clip:
    """Keyed limbs on a thrown body, which stops dead at the catch."""
    braced = posed(5, (140, 26, 55), (54, 62, 5), (42, 42, 0), 1)
    limbs = supple.Clip.from_poses(
        {
            0: RUN.sample(TAKEOFF),
            0.18: posed(8, (75, 70, 65), (-15, 25, 35), (70, 95, 20), 0),  # the knee and the arms drive up
            FLIGHT: posed(13, (120, 42, 55), (30, 70, 25), (62, 88, 10), 0.7),
            FLIGHT + 0.28: posed(2, (147, 26, 55), (60, 84, -5), (48, 66, -10), 1),  # the feet take the swing
            FLIGHT + 0.75: posed(7, (137, 30, 55), (54, 56, 8), (42, 37, 4), 1),
            FLIGHT + 1.3: braced,
            FLIGHT + HANGING: braced,
        }
    )

    def thrown(time: float) -> supple.Pose:
        flown = min(time, FLIGHT)
        place = 0, 3.3 * flown - 9.81 / 2 * flown**2, 2.6 * flown - 1.6 * flown**2
        return limbs.sample(time).with_joint("root", translation=place)

    return supple.Clip.from_function(thrown, limbs.duration)


def hung(clip: supple.Clip) -> supple.Clip:
    """From the catch on, the body goes wherever it must for its hands to stay still, whatever its arms' length."""
    hands = clip.sample(np.maximum(clip.times, CAUGHT)).positions(HANDS).mean(1)
    return motion.with_travel(replace(clip, root_motion=Trajectory(clip.times, hands[0] - hands)))


def ledge(hero: supple.Character, clip: supple.Clip, wrists: np.ndarray) -> list[supple.Mesh]:
    """A slab with its edge under the knuckles, on a wall that the body just meets."""
    hand, (x, y, z) = palm(hero), WALL.inverse().to_world(wrists.mean(0))
    top, edge, thick = y + 0.6 * hand, z + 0.65 * hand, 1.2 * hand
    skin = swept(hero, clip, CAUGHT, WALL)
    wall = max(edge + 0.2 * hand, skin[skin[:, 1] < top - thick, 2].max())
    deep = wall - edge + 0.22 * top
    parts = [
        box((x, top - thick / 2, edge + deep / 2), (0.55 * top, thick, deep), STONE),
        box((x, (top - thick) / 2, wall + 0.1 * top), (0.5 * top, top - thick, 0.2 * top), BRICK),
    ]
    return placed(parts, WALL)


def main(output: str = "ledge.glb", character: str = "mannequin") -> np.ndarray:
    """Gives where the wrists are to be."""
    hero = with_hands(character)
    clip = motion.resample(motion.join(motion.trim(RUN, 0, TAKEOFF), jump(), blend=0.12), 120).renamed("ledge")
    clip = hung(supple.retarget(clip, hero))
    leg, catching = span(hero, "leftUpperLeg", "leftLowerLeg", "leftFoot"), clip.sample(CAUGHT)
    wrists = catching.positions(HANDS) + leg * np.array([-2.9, 0.12, -1.8])  # round the bend, and higher
    wrists[:, 1:] = wrists[:, 1:].mean(0)
    wrists, rotations = WALL.to_world(wrists), quaternion.multiply(WALL.rotation, catching.orientations(HANDS))

    clip = motion.match_target(clip, "leftHand", wrists[0], WALL.heading, end=CAUGHT)
    weight = {CAUGHT - 0.15: 0, CAUGHT - 0.02: 1}
    clip = motion.bake(clip, [ik.Reach(*grip, weight=weight) for grip in zip(HANDS, wrists, rotations, strict=True)])

    scene = with_scenery(hero.without_clips().with_clips(clip), ledge(hero, clip, wrists))
    if output.endswith(".glb"):
        supple.save(scene, output)
    else:
        supple.render.render(scene, output, view="side")
    return wrists


if __name__ == "__main__":
    main(*sys.argv[1:])
