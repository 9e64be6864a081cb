"""A scene's nodes as joints, and the kinds of scale inheritance that a plain tree lacks.

A node may ignore its parent's scale (Maya's segment scale compensation), or take it along its own axes. Where that
scale is even, the child's own can undo it. Where it is not, the child would need shear, which no joint has; so the
parent is split into a joint that moves and turns, and a *scaler* below it that has the scale and the skin.
"""

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.fbx.process import Record
from supple.formats.files import MAX_JOINTS
from supple.maths.arrays import Floats, finite
from supple.model import Pose, Skeleton
from supple.model.fields import unique_names

_EVEN = 1e-4  # scales that differ by less than this share are the same
_FLAT = 1e-6
_AT_REST = (0, 0, 0), (0, 0, 0, 1), (1, 1, 1)


class Nodes:
    """The nodes but for the scene's own root, parents first.

    Attributes:
        records: one for each joint.
        parents: each one's parent, or -1.
        joint_of: from a node's number in the scene to its joint.
        scaler_of: from each joint that was split to its scaler.
        scaled: the joints whose transforms `plain` changes.
        saved: the skeleton with the file's own local transforms, which need `plain` to mean the same.
    """

    def __init__(self, scene: Record) -> None:
        nodes = scene["nodes"]
        if not (order := _depth_first(nodes)):
            raise InvalidValueError("there is nothing in it; export it again with the objects selected")
        if len(order) > MAX_JOINTS:
            raise InvalidValueError(f"{len(order):,} nodes is over the limit of {MAX_JOINTS:,}")
        scaled, uneven = _kinds_of_scale(scene, order)
        unusual = [number for number in order if _is_unusual(nodes[number])]
        split = uneven & {nodes[number]["parent"] for number in unusual}
        self.records: list[Record] = []
        self.parents: list[int] = []
        self.joint_of: dict[int, int] = {}
        self.scaler_of: dict[int, int] = {}
        for number in order:
            self._add(number, nodes[number], number in split)
        changed = split | {n for n in unusual if scaled.intersection((nodes[n]["parent"], nodes[n]["scale_from"]))}
        self.scaled = sorted({self.joint_of[number] for number in changed}.union(self.scaler_of.values()))
        names = [node["name"] or None for node in self.records]
        offsets, rotations, scales = zip(*(node["local"] for node in self.records), strict=True)
        self.saved = Skeleton(
            unique_names(names, "node"),
            np.array(self.parents),
            offsets,
            rotations=rotations,
            scales=scales,
            original_names=names,
        )

    def carrier(self, number: int) -> int:
        """The joint that has the whole of a node's transform, with which it moves vertices."""
        return self.scaler_of.get(self.joint_of[number], self.joint_of[number])

    def plain(self, pose: Pose) -> tuple[Floats, Floats]:
        """Local translations and scales (frame, joint, 3) that do in a plain tree what `pose` does in the file's."""
        moves, whole = pose.translations.astype(np.float64), pose.scales.astype(np.float64)
        sizes = whole.copy()
        for joint in self.scaled:
            node, parent = self.records[joint], self.parents[joint]
            if _is_unusual(node) and node["scale_from"] in self.joint_of:
                whole[:, joint] *= whole[:, self.joint_of[node["scale_from"]]]
            if joint in self.scaler_of:
                sizes[:, self.scaler_of[joint]], sizes[:, joint] = whole[:, joint], 1
            elif _is_unusual(node):
                sizes[:, joint] = whole[:, joint]
            if _is_unusual(node) and parent in self.scaler_of:
                moves[:, joint] *= whole[:, parent]
            elif _is_unusual(node):
                sizes[:, joint] /= whole[:, parent]
        return moves, sizes

    def _add(self, number: int, node: Record, is_split: bool) -> None:
        parent = self.joint_of.get(node["parent"], -1)
        joint = self.joint_of[number] = len(self.records)
        self.parents.append(parent if _is_unusual(node) else self.scaler_of.get(parent, parent))
        self.records.append(node | {"mesh": None} if is_split else node)
        if is_split:
            self.scaler_of[joint] = joint + 1
            self.parents.append(joint)
            scaler = {"name": f"{node['name']}_scale", "kind": "SCALER", "inherit": "NORMAL", "local": _AT_REST}
            self.records.append(node | scaler)


def _is_unusual(node: Record) -> bool:
    return node["inherit"] != "NORMAL" and bool(node["parent"])


def _kinds_of_scale(scene: Record, order: list[int]) -> tuple[set[int], set[int]]:
    """The nodes that ever hand down a scale, and those of them whose scale no child's can undo."""
    nodes = scene["nodes"]
    keys = {number: [np.array([nodes[number]["local"][2]])] for number in order}
    for take in scene["takes"]:
        for number, channel, rows in take["nodes"]:
            if channel == "scale" and number in keys:
                keys[number].append(rows[:, 1:])
    scaled, uneven = set[int](), set[int]()
    for number in order:
        scales = finite("scales", np.concatenate(keys[number]), np.float64)
        source = nodes[number]["scale_from"] if _is_unusual(nodes[number]) else None
        if source in scaled or (np.abs(scales - 1) > _FLAT).any():
            scaled.add(number)
        if source in uneven or scales.min() < _FLAT or (np.ptp(scales, axis=1) > _EVEN * scales[:, 0]).any():
            uneven.add(number)
    return scaled, uneven


def _depth_first(nodes: list[Record]) -> list[int]:
    children: dict[int | None, list[int]] = {}
    for number, node in enumerate(nodes):
        children.setdefault(node["parent"], []).append(number)
    order, waiting = [], children.get(0, [])[::-1]
    while waiting:
        number = waiting.pop()
        if number in children or not _is_viewport(nodes[number]):
            order.append(number)
            waiting += children.get(number, [])[::-1]
    return order


def _is_viewport(node: Record) -> bool:
    """Older files list the editor's own views as if they were part of the scene."""
    return bool(node["kind"] == "CAMERA_SWITCHER" or (node["kind"] == "CAMERA" and node["name"].startswith("Producer")))
