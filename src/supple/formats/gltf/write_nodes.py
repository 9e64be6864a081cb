"""A skeleton as nodes and scenes. The nodes of the file that it came from keep their indices, and new ones follow."""

from collections.abc import Iterable

import numpy as np

from supple.formats.gltf.carried import FileData
from supple.formats.gltf.node_extras import with_extras
from supple.formats.gltf.tree import Json, copied, is_index, put, without
from supple.model import Skeleton

_REWRITTEN = ("name", "children", "matrix", "translation", "rotation", "scale", "mesh", "skin", "weights")


class Nodes:
    """The nodes of a file that is being written.

    Attributes:
        of_joint: the node of each joint.
        of_original: the node that each of the original file's has become, unless its joint was removed.
    """

    def __init__(self, skeleton: Skeleton, source: FileData | None) -> None:
        self._document = source.document if source else {}
        originals = self._document.get("nodes", [])
        came_from = _origins(skeleton, source) if source else {}
        # The place of a removed node is held by an empty one, where closing the gap could break an extension.
        places = range(len(originals)) if source and source.pinned else sorted(came_from.values())
        place_of = {original: node for node, original in enumerate(places)}
        self.of_original = {original: place_of[original] for original in came_from.values()}
        self.specs: list[Json] = [{} for _ in places]
        self._parents = [-1] * len(places)
        self.of_joint = [place_of[came_from[j]] if j in came_from else self.add(None) for j in range(len(skeleton))]
        self._vacant = set(range(len(places))).difference(self.of_joint)
        for joint, (parent, spec) in enumerate(zip(skeleton.parents.tolist(), _rest_specs(skeleton), strict=True)):
            kept = without(originals[came_from[joint]], *_REWRITTEN) if joint in came_from else {}
            self.specs[self.of_joint[joint]] = with_extras(spec | kept, skeleton, joint)
            self._parents[self.of_joint[joint]] = self.of_joint[parent] if parent >= 0 else -1

    def add(self, parent: int | None, **spec: object) -> int:
        """A new node that is no joint, and moves as its parent does."""
        self.specs.append(spec)
        self._parents.append(-1 if parent is None else parent)
        return len(self.specs) - 1

    def line(self, node: int) -> list[int]:
        """`node` and those above it, up to its root."""
        line = [node]
        while (parent := self._parents[line[-1]]) >= 0:
            line.append(parent)
        return line

    def all_under(self, top: int, nodes: Iterable[int]) -> bool:
        """Whether each of `nodes` is `top` or below it."""
        under = {top}
        for node in nodes:
            climbed = []
            while node not in under:
                climbed.append(node)
                if (node := self._parents[node]) < 0:
                    return False
            under.update(climbed)
        return True

    def unite(self, nodes: list[int]) -> None:
        """Give `nodes` a common root if they have none, as the joints of a skin must."""
        if not self.all_under(self.line(nodes[0])[-1], nodes):
            roots = {self.line(node)[-1] for node in nodes}
            common = self.add(None, name="root")
            for root in roots:
                self._parents[root] = common

    def finish(self) -> Json:
        """The document's `nodes`, `scenes` and `scene`."""
        originals = self._document.get("nodes", [])
        children: list[list[int]] = [[] for _ in self.specs]
        # Children stay in their order: VRM 0.x takes the first one for the tail of a spring.
        listed = self._surviving(child for spec in originals for child in spec.get("children", ()))
        for node in dict.fromkeys([*listed, *range(len(self.specs))]):
            if self._parents[node] >= 0:
                children[self._parents[node]].append(node)
        for spec, own in zip(self.specs, children, strict=True):
            put(spec, "children", own)
        return {"nodes": self.specs, **self._scenes(set(self.of_original.values()).difference(listed))}

    def _scenes(self, old_roots: set[int]) -> Json:
        scenes = copied(self._document.get("scenes", []))
        shown = self._document["scene"] if is_index(self._document.get("scene"), len(scenes)) else 0
        if not scenes:
            scenes, old_roots = [{}], set()
        passed_over = old_roots | self._vacant
        new_roots = [node for node, parent in enumerate(self._parents) if parent < 0 and node not in passed_over]
        for i, scene in enumerate(scenes):
            roots = [self.line(node)[-1] for node in self._surviving(scene.get("nodes", ()))]
            put(scene, "nodes", list(dict.fromkeys(roots + new_roots * (i == shown))))
        return {"scene": shown, "scenes": scenes}

    def _surviving(self, originals: Iterable[int]) -> list[int]:
        return [self.of_original[node] for node in originals if node in self.of_original]


def _same_tree(skeleton: Skeleton, source: FileData) -> bool:
    return np.array_equal(skeleton.parents[: len(source.nodes)], source.skeleton.parents)


def _origins(skeleton: Skeleton, source: FileData) -> dict[int, int]:
    """The original node of each joint that has one: by name, or by place where a joint was only renamed."""
    node_named = dict(zip(source.skeleton.names, source.nodes, strict=True))
    found = {joint: node_named[name] for joint, name in enumerate(skeleton.names) if name in node_named}
    if _same_tree(skeleton, source):
        taken = set(found.values())
        found = {joint: node for joint, node in enumerate(source.nodes) if node not in taken} | found
    return found


def _rest_specs(skeleton: Skeleton) -> list[Json]:
    """Never a matrix, which a node may not have if it is animated."""
    specs: list[Json] = [{} if name is None else {"name": name} for name in skeleton.original_names]
    for key, values, default in (
        ("translation", skeleton.offsets, [0, 0, 0]),
        ("rotation", np.clip(skeleton.rotations, -1, 1), [0, 0, 0, 1]),
        ("scale", skeleton.scales, [1, 1, 1]),
    ):
        for spec, value in zip(specs, values.tolist(), strict=True):
            if value != default:
                spec[key] = value
    return specs
