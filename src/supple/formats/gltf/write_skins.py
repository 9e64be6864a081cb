"""The skins of a file that is being written."""

import numpy as np

from supple.formats.gltf.accessors import Accessor
from supple.formats.gltf.slots import Slots
from supple.formats.gltf.store import Store
from supple.formats.gltf.tree import Json, without
from supple.formats.gltf.write_nodes import Nodes
from supple.maths import transform
from supple.maths.arrays import Floats
from supple.model import Skeleton, Skin


class Skins:
    """Skins by index. Those of the original `document` keep their places and names."""

    def __init__(self, document: Json, nodes: Nodes, store: Store) -> None:
        self._document, self._nodes, self._store = document, nodes, store
        self._originals: list[Json] = document.get("skins", [])
        self._twins: dict[tuple[int, int], int] = {}
        self.slots = Slots(len(self._originals))

    def index(self, skin: Skin, original: int | None) -> int:
        """The index of `skin`, which is added if need be. It stands for the file's skin numbered `original`."""
        joints = [self._nodes.of_joint[joint] for joint in skin.joints.tolist()]
        return self._claim(original, joints, _matrices(skin.bind_matrices))

    def keep_unused(self) -> None:
        """Bring along the skins that had no mesh: they are what makes some nodes bones."""
        used, surviving = {node.get("skin") for node in self._document.get("nodes", ())}, self._nodes.of_original
        for i, skin in enumerate(self._originals):
            if i not in used and skin["joints"] and all(node in surviving for node in skin["joints"]):
                self._claim(i, [surviving[node] for node in skin["joints"]], skin.get("inverseBindMatrices"))

    def add_bare(self, skeleton: Skeleton) -> None:
        """Make bones of all the joints, so that other tools show a skeleton and not a heap of empty nodes."""
        rest = transform.compose(
            *(a.astype(np.float64) for a in (skeleton.offsets, skeleton.rotations, skeleton.scales))
        )
        trees: dict[int, list[int]] = {}
        roots = list(range(len(skeleton)))
        with np.errstate(all="ignore"):
            for joint, parent in enumerate(skeleton.parents.tolist()):
                if parent >= 0:
                    rest[joint], roots[joint] = rest[parent] @ rest[joint], roots[parent]
                trees.setdefault(roots[joint], []).append(joint)
            rest[~(np.abs(np.linalg.det(rest)) > 1e-30)] = np.eye(4)  # a flattened joint has no inverse
            inverses = np.nan_to_num(np.linalg.inv(rest).astype(np.float32))
        for joints in trees.values():
            self._claim(None, [self._nodes.of_joint[joint] for joint in joints], _matrices(inverses[joints]))

    def _claim(self, original: int | None, joints: list[int], bind_matrices: Accessor | None) -> int:
        old = {} if original is None else self._originals[original]
        spec = without(old, "skeleton") | {"joints": self._distinct(joints)}
        if bind_matrices:
            spec["inverseBindMatrices"] = bind_matrices
        self._nodes.unite(joints)
        if (top := self._nodes.of_original.get(old.get("skeleton", -1))) is not None and self._nodes.all_under(
            top, joints
        ):
            spec["skeleton"] = top
        return self.slots.claim(original, self._store.resolved(spec))

    def _distinct(self, joints: list[int]) -> list[int]:
        """A skin may list a node only once, so each repeat gets a child that moves with it."""
        seen: dict[int, int] = {}
        out = []
        for node in joints:
            repeat = seen[node] = seen.get(node, -1) + 1
            if repeat and (node, repeat) not in self._twins:
                name = f"{self._nodes.specs[node].get('name', 'joint')}_twin_{repeat}"
                self._twins[node, repeat] = self._nodes.add(node, name=name)
            out.append(self._twins[node, repeat] if repeat else node)
        return out


def _matrices(matrices: Floats) -> Accessor:
    columns = matrices.swapaxes(1, 2).astype(np.float32, order="C")
    columns[:, :, 3] = 0, 0, 0, 1  # exactly, which an inverse seldom is
    return Accessor(columns.reshape(-1, 16), "MAT4")
