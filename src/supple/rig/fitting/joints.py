"""The standard skeleton, put together from its limbs."""

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Skeleton, roles

Places = dict[str, Floats]

MIRROR = np.array([-1.0, 1.0, 1.0])
ARM = (*roles.ARM[1:], "HandTip")
LEG = (*roles.LEG, "ToesTip")
TRUNK = ("hips", *roles.SPINE, "neck")

_TIPS = {"headTip": "head"} | {side + limb[-1]: side + limb[-2] for side in roles.SIDES for limb in (ARM, LEG)}
_BONES = (*TRUNK, "head", *(side + part for side in roles.SIDES for part in (*roles.LEG, *roles.ARM)))
DEFORMING = tuple(role for role in roles.ROLES if role in _BONES)
NAMES = (*DEFORMING, *_TIPS)

_SPINE_SHARES = (0.18, 0.4, 0.64)  # of the way from the hips to the neck
_LEAST_BEND = 0.015  # how far a knee or an elbow stands off the straight line, over that line's length


def assemble(
    arms: tuple[Floats, Floats], legs: tuple[Floats, Floats], neck: float, head: float, midline: Floats
) -> Places:
    """All joints as (left, up, forward).

    Args:
        arms, legs: the left's and the right's `ARM` (4, 3) and `LEG` (5, 3), each as if it were a left one.
        neck, head: their heights.
        midline: (row, 3) the middle of the body from its soles to its top.
    """

    def middle(up: float) -> Floats:
        return np.array([0, up, np.interp(up, midline[:, 1], midline[:, 2])])

    thighs, shoulders = (legs[0][0] + legs[1][0]) / 2, (arms[0][0] + arms[1][0]) / 2
    places = {"hips": middle(thighs[1] + 0.07 * (neck - thighs[1])), "neck": middle(neck), "head": middle(head)}
    places["head"][2] = (places["head"][2] + places["neck"][2]) / 2  # the face draws the middle forward
    places["headTip"] = np.array([0, max(midline[-1, 1], head + 1), places["head"][2]])
    for role, share in zip(roles.SPINE, _SPINE_SHARES, strict=True):
        straight = places["hips"] + share * (places["neck"] - places["hips"])
        places[role] = (straight + middle(straight[1])) / 2
    for side, flip, arm, leg in zip(roles.SIDES, (1, MIRROR), arms, legs, strict=True):
        places |= {side + part: place * flip for part, place in zip(ARM + LEG, [*arm, *leg], strict=True)}
        places[side + "Shoulder"] = np.array([0.2 * arm[0, 0], shoulders[1], shoulders[2]]) * flip
    return places


def bent(places: Places, fixed: Places) -> Places:
    """With knees a little forward and elbows a little back, unless they are `fixed`, so that IK knows their way."""
    places = dict(places)
    for side in roles.SIDES:
        for limb, forward in ((LEG, 1.0), (ARM, -1.0)):
            if side + limb[1] not in fixed:
                base, joint, end = (places[side + part] for part in limb[:3])
                along, length = vector.normalize(end - base), vector.length(end - base)
                way = vector.normalize(vector.reject(np.array([0, 0, forward]), along))
                off = vector.reject(joint - base, along)
                bend = max(off @ way, _LEAST_BEND * length)
                # A hinge has one plane, so what is off to the side must be well under the bend.
                aside = vector.reject(off, way)
                aside *= min(1, 0.35 * bend / (vector.length(aside) + 1e-12))
                places[side + limb[1]] = joint - off + bend * way + aside
    return places


def skeleton_of(places: Places) -> Skeleton:
    """A `root` at the origin, and above it joints named by their roles. No joint is turned at rest."""
    places = places | {"root": np.zeros(3)}
    parents = [_TIPS.get(name) or roles.PARENT_ROLE[name] or "root" for name in NAMES]
    offsets = [places[name] - places[parent] for name, parent in zip(NAMES, parents, strict=True)]
    return Skeleton(
        ["root", *NAMES], [None, *parents], [places["root"], *offsets], humanoid={role: role for role in DEFORMING}
    )
