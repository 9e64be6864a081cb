"""Joints that the user has placed, and what follows from them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, checked
from supple.model import roles
from supple.rig.fitting.arms import ELBOW, WRIST
from supple.rig.fitting.joints import ARM, LEG, MIRROR, NAMES, TRUNK, Places, assemble
from supple.rig.fitting.legs import KNEE
from supple.rig.fitting.view import View

# `left_shoulder` is the joint that everybody calls so; VRM's `leftShoulder` is the collar bone.
_PARTS = {"collar": "Shoulder"} | dict(
    zip(("shoulder", "elbow", "wrist", "fingertips", "hip", "knee", "ankle", "toes", "toe_tip"), ARM + LEG, strict=True)
)
_PLAIN = (
    {name: name for name in ("hips", "spine", "chest", "neck", "head")}
    | {"upper_chest": "upperChest", "head_top": "headTip"}
    | {f"{side}_{word}": side + part for side in roles.SIDES for word, part in _PARTS.items()}
)
_ENOUGH = ("UpperArm", "Hand", "UpperLeg", "Foot")
ENOUGH_IN_WORDS = "left_shoulder, left_wrist, left_hip and left_ankle"


def by_joint(hints: Mapping[str, ArrayLike]) -> Places:
    """Hints under the skeleton's names, from those or from plain ones such as `left_knee`."""
    known = {_bare(name): joint for name, joint in ({name: name for name in NAMES} | _PLAIN).items()}
    places: Places = {}
    for name, point in hints.items():
        joint = name if name in NAMES else known.get(_bare(str(name)))
        if joint is None:
            raise unknown_name("joint to hint", name, _PLAIN)
        if joint in places:
            raise InvalidValueError(f"there are two hints for {joint}; give one")
        places[joint] = checked(f"the hint for {name}", point, (3,), np.float64)
    return places


def seen_in(view: View, hints: Places) -> Places:
    """Hints as (left, up, forward), each mirrored to the other side unless that has its own."""
    own = {joint: view.place(point) for joint, point in hints.items()}
    return {roles.opposite(joint): place * MIRROR for joint, place in own.items()} | own


def are_enough(hints: Places) -> bool:
    """Whether they make a skeleton with no help from the shape."""
    return all(any(side + part in hints for side in roles.SIDES) for part in _ENOUGH)


def uprightness(view: View, hints: Places) -> float:
    """For hints that `are_enough`: higher the more they stand as a biped does in this view."""
    seen = seen_in(view, hints)
    shoulder, _, hip, ankle = (seen["left" + part] for part in _ENOUGH)
    on_the_left = np.clip((shoulder[0] + hip[0] + ankle[0]) / (vector.length(shoulder - ankle) + 1), -0.4, 0.4)
    return float(2 * vector.normalize(shoulder - ankle)[1] + view.symmetry + on_the_left)


def from_hints(view: View, seen: Places) -> Places:
    """All joints by proportion, from hints that `are_enough`."""
    arms, legs = [], []
    for side, flip in zip(roles.SIDES, (1, MIRROR), strict=True):
        shoulder, wrist, hip, ankle = (seen[side + part] * flip for part in _ENOUGH)
        arms.append(shoulder + np.outer([0, ELBOW, 1, 1 / WRIST], wrist - shoulder))
        toes = [(ankle[0], ankle[1] / 4, ankle[2] + share * vector.length(hip - ankle)) for share in (0.15, 0.22)]
        legs.append(np.array([hip, hip + KNEE * (ankle - hip), ankle, *toes]))
    trunk = float(vector.length(shoulder - hip))
    neck, head = shoulder[1] + trunk * np.array([0.12, 0.3])
    midline = np.array([hip, shoulder, (0, max(view.both.height, head + 0.1 * trunk), shoulder[2])])
    return assemble((arms[0], arms[1]), (legs[0], legs[1]), neck, head, midline)


def followed(places: Places, seen: Places) -> Places:
    """The joints with the hinted ones in place, and those between and beyond them moved along."""
    moves = {joint: place - places[joint] for joint, place in seen.items()}
    still = np.zeros(3)

    def between(chain: list[str]) -> None:
        known = [i for i, joint in enumerate(chain) if joint in moves]
        columns = [np.interp(range(len(chain)), known, axis) for axis in np.array([moves[chain[i]] for i in known]).T]
        moves.update(zip(chain, np.column_stack(columns), strict=True))

    def mean_of(part: str) -> Floats:
        both: Floats = moves.get("left" + part, still) + moves.get("right" + part, still)
        return both * (0, 0.5, 0.5)

    moves.setdefault("hips", mean_of("UpperLeg"))
    moves.setdefault("neck", moves.get("head", mean_of("UpperArm")))
    moves.setdefault("head", moves["neck"])
    moves.setdefault("headTip", moves["head"] * (1, 0, 1))
    between(list(TRUNK))
    for side in roles.SIDES:
        moves.setdefault(side + "UpperLeg", moves["hips"] if "hips" in seen else still)
        moves.setdefault(side + "UpperArm", still)
        moves.setdefault(side + "Shoulder", moves[side + "UpperArm"] * (0.2, 1, 1))
        moves.setdefault(side + "Hand", moves.get(side + "HandTip", still))
        moves.setdefault(side + "Foot", still)
        moves.setdefault(side + "Toes", moves.get(side + "ToesTip", moves[side + "Foot"] * (1, 0, 1)))
        for limb in (ARM, LEG):
            between([side + part for part in limb])
    moved = {joint: place + moves[joint] for joint, place in places.items()}
    for elbow, wrist, tip in ([side + part for part in ARM[1:]] for side in roles.SIDES):
        if tip not in seen:
            swing = quaternion.between(places[wrist] - places[elbow], moved[wrist] - moved[elbow])
            moved[tip] = moved[wrist] + quaternion.rotate(swing, places[tip] - places[wrist])
    return moved


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
