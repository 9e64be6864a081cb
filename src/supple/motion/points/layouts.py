"""Which point is which, in the orders that pose estimators and data sets use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from supple.errors import InvalidValueError, unknown_name
from supple.model.roles import PARENT_ROLE, SIDES

# A mark is a humanoid role, or a landmark that shows how a head or a hand is turned. Each hangs from another.
PARENT_MARK: Mapping[str, str | None] = {**PARENT_ROLE, "nose": "head", "crown": "head"} | {
    side + part: parent.format(side)
    for side in SIDES
    for part, parent in {"Ear": "head", "Pupil": "head", "Heel": "{}Foot", "Index": "{}Hand", "Pinky": "{}Hand"}.items()
}
LIMBS = tuple(
    tuple(side + part for part in parts)
    for parts in (("UpperLeg", "LowerLeg", "Foot"), ("UpperArm", "LowerArm", "Hand"))
    for side in SIDES
)
NEEDED = tuple(mark for limb in LIMBS for mark in limb)


@dataclass(frozen=True)
class Layout:
    """What each of a frame's points is.

    Attributes:
        title: for messages.
        names: one for each point.
        marks: to the points that they are. Empty for a creature that is no humanoid.
        riders: other points, to the mark that each is fixed to.
        parents: each point's parent or -1, where the points bring a tree of their own.
    """

    title: str
    names: tuple[str, ...]
    marks: Mapping[str, int]
    riders: Mapping[int, str] = field(default_factory=dict)
    parents: tuple[int, ...] | None = None


def _layout(title: str, text: str) -> Layout:
    """From a word for each point: `name=mark`, or `name@mark` for a rider. A * stands for left and then right."""
    words = [word.replace("*", side) for word in text.split() for side in SIDES[: 1 + ("*" in word)]]
    rows = [re.split("([=@])", word) for word in words]
    marks = {mark: i for i, (_, kind, mark) in enumerate(rows) if kind == "="}
    riders = {i: mark for i, (_, kind, mark) in enumerate(rows) if kind == "@"}
    return Layout(title, tuple(name for name, _, _ in rows), marks, riders)


def _right_then_left(text: str) -> str:
    return " ".join(text.replace("*", side) for side in SIDES[::-1])


def _left_then_right(text: str) -> str:
    return " ".join(text.replace("*", side) for side in SIDES)


_ARM = "*_shoulder=*UpperArm *_elbow=*LowerArm *_wrist=*Hand"
_LEG = "*_hip=*UpperLeg *_knee=*LowerLeg *_ankle=*Foot"
_SMPL = f"""pelvis=hips *_hip=*UpperLeg spine1=spine *_knee=*LowerLeg spine2=chest *_ankle=*Foot spine3=upperChest
    *_foot=*Toes neck=neck *_collar=*Shoulder head=head {_ARM}"""
_COCO = f"nose=nose *_eye=*Pupil *_ear=*Ear {_ARM} {_LEG}"
_H36M_TRUNK = "spine=spine thorax=chest neck_nose=head head=crown"
_H36M = f"pelvis=hips {_right_then_left(_LEG)} {_H36M_TRUNK} {_left_then_right(_ARM)}"
_H36M_HAND = "*_thumb@*Hand *_thumb_end@*Hand *_hand@*Hand *_hand_end@*Hand"
_H36M_RAW = f"""pelvis=hips {_right_then_left(f"{_LEG} *_toe=*Toes *_toe_end@*Toes")} lower_back@hips {_H36M_TRUNK}
    {_left_then_right(f"*_collar=*Shoulder {_ARM} {_H36M_HAND}")}"""
_MEDIAPIPE = f"""nose=nose {_left_then_right("*_eye_inner@head *_eye=*Pupil *_eye_outer@head")} *_ear=*Ear mouth_*@head
    {_ARM} *_pinky=*Pinky *_index=*Index *_thumb@*Hand {_LEG} *_heel=*Heel *_foot_index=*Toes"""

FAMILIES = {
    "smpl": (_layout("SMPL-22", _SMPL), _layout("SMPL-24", f"{_SMPL} *_hand@*Hand")),
    "coco": (_layout("COCO-17", _COCO),),
    "h36m": (_layout("Human3.6M-17", _H36M), _layout("Human3.6M-32", _H36M_RAW)),
    "mediapipe": (_layout("MediaPipe-33", _MEDIAPIPE),),
}
BUILT_IN = tuple(layout for family in FAMILIES.values() for layout in family)
COUNTS = tuple(sorted({len(layout.names) for layout in BUILT_IN}))

_OTHER_NAMES = {"human36m": "h36m", "humanml3d": "smpl", "blazepose": "mediapipe"}


def family(name: str) -> tuple[Layout, ...]:
    """The layouts that a name such as "smpl", "COCO-17" or "Human3.6M" may stand for."""
    plain = re.sub("[^a-z0-9]", "", name.casefold())
    for other, own in _OTHER_NAMES.items():
        plain = plain.replace(other, own)
    for key, layouts in FAMILIES.items():
        if found := tuple(layout for layout in layouts if plain in (key, f"{key}{len(layout.names)}")):
            return found
    raise unknown_name("layout", name, FAMILIES)


def built_in(name: str, count: int) -> Layout:
    """The layout of this `name` that has `count` points."""
    layouts = {len(layout.names): layout for layout in family(name)}
    if count not in layouts:
        counts = " or ".join(map(str, layouts))
        raise InvalidValueError(f"the layout {name} has {counts} points a frame, and here there are {count}")
    return layouts[count]
