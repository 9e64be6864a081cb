"""A character's joints as the nodes of a BVH file."""

import re

import numpy as np

from supple.formats.bvh.baking import Baked
from supple.formats.bvh.channels import USUAL_ROTATIONS, joint_curves
from supple.formats.bvh.layout import END_SUFFIX, POSITIONS, Layout, Node
from supple.maths.arrays import Floats
from supple.model import Character, Skeleton
from supple.model.fields import unique_names

_SHARED_ROOT = "Root"
_TIP = 0.5  # how far an added End Site carries a leaf's bone on
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
_BRACES = str.maketrans("{}", "()")


class Tree:
    """The `nodes`, depth first, and a column (frame,) of `values` for each of their channels in order.

    Joints that came from a BVH file are written as its `layout` had them. Others are written as most tools expect:
    one root with six channels, three for each joint that only turns, and an End Site on every leaf.
    """

    def __init__(self, character: Character, baked: Baked, layout: Layout | None) -> None:
        self.nodes: list[Node] = []
        self.values: list[Floats] = []
        self._skeleton, self._baked, self._layout = character.skeleton, baked, layout
        self._left_out = _mesh_holders(character)
        self._names = _names(character.skeleton, layout)
        roots = self._kept(tuple(np.flatnonzero(character.skeleton.parents < 0).tolist()))
        above = self._add_shared_root() if len(roots) > 1 and layout is None else -1
        waiting = [(root, above) for root in reversed(roots)]
        while waiting:
            joint, parent = waiting.pop()
            children = self._kept(self._skeleton.children(joint))
            waiting += [(child, len(self.nodes)) for child in reversed(children)]
            self._add_joint(joint, parent, is_leaf=not children)

    def _kept(self, joints: tuple[int, ...]) -> list[int]:
        return [joint for joint in joints if joint not in self._left_out]

    def _add_shared_root(self) -> int:
        name = unique_names([*self._names, _SHARED_ROOT], "joint")[-1]
        self.nodes.append(Node(name, -1, offset=(0, 0, 0), channels=POSITIONS + USUAL_ROTATIONS))
        self.values += [np.zeros(len(self._baked.rotations))] * len(self.nodes[0].channels)
        return 0

    def _add_joint(self, joint: int, parent: int, *, is_leaf: bool) -> None:
        name, offset = self._names[joint], self._baked.offsets[joint]
        own = self._layout.channels.get(self._skeleton.names[joint]) if self._layout else None
        may_end = is_leaf and parent >= 0 and self._is_end_site(joint)
        usual = () if may_end else USUAL_ROTATIONS if parent >= 0 else POSITIONS + USUAL_ROTATIONS
        curves = joint_curves(self._baked, joint, usual if own is None else own)
        is_end_site = may_end and not curves
        self.nodes.append(Node(name, parent, is_end_site, tuple(offset.tolist()), tuple(curves)))
        self.values += curves.values()
        if is_leaf and not is_end_site and own is None:
            tip = tuple((offset * _TIP * (parent >= 0)).tolist())
            self.nodes.append(Node(name + END_SUFFIX, len(self.nodes) - 1, is_end_site=True, offset=tip))

    def _is_end_site(self, leaf: int) -> bool:
        """Whether the file had it so, or it would be read back under its own name."""
        skeleton, parent = self._skeleton, int(self._skeleton.parents[leaf])
        if self._layout and skeleton.names[leaf] in self._layout.channels:
            return skeleton.names[leaf] in self._layout.end_sites
        is_only_child = parent >= 0 and len(skeleton.children(parent)) == 1
        return is_only_child and self._names[leaf] == self._names[parent] + END_SUFFIX


def _mesh_holders(character: Character) -> set[int]:
    """The leaves that only hold a skinned mesh. Their transforms move nothing."""
    skins = [(mesh.joint, mesh.skin) for mesh in character.meshes if mesh.skin]
    in_use = {joint for _, skin in skins for joint in skin.joints.tolist()}
    in_use |= {mesh.joint for mesh in character.meshes if not mesh.skin}
    return {holder for holder, _ in skins if holder not in in_use and not character.skeleton.children(holder)}


def _names(skeleton: Skeleton, layout: Layout | None) -> list[str]:
    """A BVH file's own names, repeats included. Others are made to fit on a line, and kept apart."""
    own = layout.channels if layout else {}
    fitted = unique_names([_fit(name) for name in skeleton.names], "joint")
    names = zip(skeleton.names, skeleton.original_names, fitted, strict=True)
    return [original if original and name in own else fit for name, original, fit in names]


def _fit(name: str) -> str:
    return " ".join(_UNWRITABLE.sub("_", name.strip()).translate(_BRACES).split())
