"""Which joints and morphs a layer acts on."""

from collections.abc import Mapping, Sequence

import numpy as np

from supple.errors import InvalidValueError, NotHumanoidError, unknown_name
from supple.graph.nodes import Mask
from supple.graph.values import listed
from supple.maths.arrays import Floats, checked
from supple.model import Mesh, Skeleton
from supple.model.roles import SIDES, SPINE, is_humanoid

# Each part is all that hangs from the first of these roles that the rig has.
_PARTS: dict[str, list[tuple[str, ...]]] = {
    "upper_body": [(*SPINE, "neck", "head"), *((f"{side}Shoulder", f"{side}UpperArm") for side in SIDES)],
    **{f"{side}_arm": [(f"{side}Shoulder", f"{side}UpperArm"), (f"{side}Hand",)] for side in SIDES},
    **{f"{side}_leg": [(f"{side}UpperLeg",), (f"{side}Foot",)] for side in SIDES},
}
_NAMES = (*_PARTS, "lower_body")


def mask_weights(mask: Mask, skeleton: Skeleton, meshes: Sequence[Mesh]) -> tuple[Floats, Floats]:
    """The weight of each joint, and of each morph. Morphs that are not named go with the head, or else their mesh."""
    joints, morphs = np.zeros(len(skeleton)), {}
    if mask is None:
        return joints + 1, np.ones(len(skeleton.morph_names))
    weights = mask if isinstance(mask, Mapping) else dict.fromkeys(_names(mask), 1.0)
    parts = []
    for name, given in weights.items():
        if not 0 <= (weight := float(checked(f"the mask's weight for {name!r}", given, ()))) <= 1:
            raise InvalidValueError(f"the mask's weight for {name!r} must be from 0 to 1, not {weight:g}")
        if name in skeleton.morph_names and name not in skeleton.names:
            morphs[name] = weight
        else:
            parts.append((_members(name, skeleton), weight))
    for members, weight in sorted(parts, key=lambda part: -len(part[0])):  # a smaller part overrules a larger
        joints[members] = weight
    usual = np.zeros(len(skeleton.morph_names))
    for mesh in meshes:
        if mesh.morphs and not mesh.skin:
            usual[mesh.morphs.indices] = joints[mesh.joint]
    if "head" in skeleton.humanoid:
        usual[:] = joints[skeleton.index("head")]
    return joints, np.array([morphs.get(name, own) for name, own in zip(skeleton.morph_names, usual, strict=True)])


def _names(mask: str | Sequence[str]) -> tuple[str, ...]:
    return (mask,) if isinstance(mask, str) else listed("a mask that is not a name", mask)


def _members(name: str, skeleton: Skeleton) -> list[int]:
    if name in skeleton.names or name in skeleton.humanoid:
        return skeleton.subtree(name)
    if name not in _NAMES:
        raise unknown_name("part, joint or morph", name, [*_NAMES, *skeleton.names, *skeleton.morph_names])
    if not is_humanoid(skeleton.humanoid):
        raise NotHumanoidError(f"the mask {name!r} needs a humanoid; name a joint instead, for all that hangs from it")
    if name == "lower_body":
        return sorted(set(range(len(skeleton))).difference(_members("upper_body", skeleton)))
    tops = (next((role for role in roles if role in skeleton.humanoid), None) for roles in _PARTS[name])
    return sorted({joint for top in tops if top for joint in skeleton.subtree(skeleton.humanoid[top])})
