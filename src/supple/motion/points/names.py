"""Marks from the names of points."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from supple.model.roles import PARENT_ROLE, SIDES
from supple.rig.humanoid.names import hint

# For each mark, the words that may mean it, the surest first. A point goes to the first mark that wants it, so that
# "foot" is the ankle unless there is an "ankle" too, and "shoulder" the collar bone only if there is an "arm".
_PAIRED = {
    "UpperLeg": "upperleg upperleg01 upleg thigh femur hip",
    "LowerLeg": "knee lowerleg lowerleg01 lowleg loleg shin calf tibia leg",
    "Foot": "ankle foot",
    "Toes": "toebase toes toe ball bigtoe footindex foot",
    "Heel": "heel",
    "UpperArm": "upperarm upperarm01 uparm humerus shldr arm shoulder",
    "LowerArm": "elbow forearm lowerarm lowerarm01 lowarm loarm radius",
    "Hand": "wrist hand",
    "Shoulder": "collar clavicle shoulder",
    "Index": "index index1 handindex1",
    "Pinky": "pinky pinky1 handpinky1",
    "Ear": "ear",
    "Pupil": "eye",
}
_SINGLE = {
    "hips": "pelvis hips midhip hipcenter spinebase hip root",
    "spine": "spine spine1 spinemid abdomen torso",
    "chest": "chest thorax spine1 spine2 spineshoulder",
    "upperChest": "upperchest spine2 spine3",
    "head": "necknose head",
    "neck": "neck",
    "nose": "nose",
}
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_FINGER = re.compile("thumb|index|mid|ring|little|pinky")
_PLACE_ON_A_FINGER = re.compile("[^a-z]|in(?=hand)|metacarpal|proximal|intermediate|distal|tip|end")
_PARTS = {word for words in _PAIRED.values() for word in words.split()}


def spelling(name: str) -> tuple[str, str]:
    """A name's side, or "", and the rest of it, however it is written: L_Hip, lhip, HipLeft and left hip are one."""
    plain = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", name).rpartition(":")[2].casefold())
    for short, side in sorted(_SIDES.items(), key=lambda item: -len(item[0])):
        for rest in (plain.removeprefix(short), plain.removesuffix(short)):
            if rest != plain and (rest in _PARTS or short == side):
                return side, rest
    return "", plain


def named_marks(names: Sequence[str]) -> dict[str, int]:
    """The marks that `names` show, to their points."""
    free = {spelling(name): i for i, name in reversed(list(enumerate(names))) if not hint(name).helper}
    wanted = [(side, part, words) for side in SIDES for part, words in _PAIRED.items()]
    marks = {}
    for side, part, words in [*wanted, *(("", part, words) for part, words in _SINGLE.items())]:
        if word := next((word for word in words.split() if (side, word) in free), None):
            marks[side + part] = free.pop((side, word))
    return marks


def named_bones(names: Sequence[str], marks: Mapping[str, int]) -> Iterator[tuple[int, int]]:
    """The (parent, child) points that `names` suggest, from the hips outward. A finger is offered to both hands."""
    for role, above in PARENT_ROLE.items():
        while above is not None and above not in marks:
            above = PARENT_ROLE[above]
        if role in marks and above is not None:
            yield marks[above], marks[role]
    hands, last = [marks[f"{side}Hand"] for side in SIDES], dict[str, int]()
    for point, name in enumerate(names):
        if _FINGER.search(finger := _PLACE_ON_A_FINGER.sub("", name.rpartition(":")[2].casefold())):
            yield from ((parent, point) for parent in ([last[finger]] if finger in last else hands))
            last[finger] = point
