"""Triangles, and what moves and colours them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, cast, get_args

import numpy as np

from supple.errors import InvalidValueError, unknown_name
from supple.maths import vector
from supple.maths.arrays import Floats, Ints, check_indices, checked, frozen
from supple.model.fields import set_fields

SkinningMethod: TypeAlias = Literal["linear", "dual-quaternion"]

_ALPHA_MODES = ("opaque", "mask", "blend")


def skinning_method(name: Any) -> SkinningMethod:
    """`name`, refused unless it is one."""
    if not isinstance(name, str) or name not in get_args(SkinningMethod):
        raise unknown_name("skinning method", name, get_args(SkinningMethod))
    return cast(SkinningMethod, name)


@dataclass(frozen=True, eq=False, kw_only=True)
class Material:
    """The part of a glTF material that Supple draws.

    Attributes:
        color: linear RGBA, which multiplies the texture.
        texture: the base colour's image as an encoded file (PNG, JPEG or WebP).
        alpha_mode: "opaque", "blend", or "mask", which cuts out what is below `alpha_cutoff`.
        carried: the rest of a file's material, to be written back. Its contents are private.
    """

    name: str = ""
    color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    texture: bytes | None = field(default=None, repr=False)
    metallic: float = 0.0
    roughness: float = 0.8
    alpha_mode: Literal["opaque", "mask", "blend"] = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    carried: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        set_fields(self, color=tuple(checked("a material's color", self.color, (4,), np.float64).tolist()))
        if self.alpha_mode not in _ALPHA_MODES:
            raise unknown_name("alpha mode", self.alpha_mode, _ALPHA_MODES)


@dataclass(frozen=True, eq=False, repr=False)
class Skin:
    """How joints move a mesh's vertices. A slot is one joint with its bind matrix.

    Attributes:
        joints: (slot,) indices into the skeleton.
        bind_matrices: (slot, 4, 4) from the mesh's space to each joint's; glTF's inverse bind matrices.
        slots: (vertex, n) the slots that move each vertex, for any n.
        weights: (vertex, n) their shares. Each row is made to sum to 1; one that is all zero follows its first slot.
        method: "linear", which is glTF's, or "dual-quaternion", which keeps the girth of a bent or twisted joint.
    """

    joints: Ints
    bind_matrices: Floats
    slots: Ints
    weights: Floats
    method: SkinningMethod = "linear"

    def __post_init__(self) -> None:
        skinning_method(self.method)
        joints = checked("a skin's joints", self.joints, (None,), np.int32)
        slots = checked("a skin's slots", self.slots, (None, None), np.uint16)
        weights = checked("a skin's weights", self.weights, slots.shape).copy()
        check_indices("a skin's slots", slots, len(joints))
        if not slots.shape[1] or (weights < 0).any():
            raise InvalidValueError("a skin needs at least one weight for each vertex, and none below zero")
        weights[~weights.any(1), 0] = 1
        totals = weights.sum(1, keepdims=True, dtype=np.float64)
        set_fields(
            self,
            joints=joints,
            bind_matrices=checked("bind matrices", self.bind_matrices, (len(joints), 4, 4)),
            slots=slots,
            weights=frozen(weights / np.where(np.abs(totals - 1) > 2e-7, totals, 1), np.float32),
        )

    def __repr__(self) -> str:
        return f"<Skin: {len(self.joints)} joints, {self.slots.shape[1]} weights a vertex, {self.method}>"

    @cached_property
    def _heaviest_slots(self) -> Ints:
        return np.take_along_axis(self.slots, self.weights.argmax(1)[:, None], axis=1)[:, 0]


@dataclass(frozen=True, eq=False, repr=False)
class Morphs:
    """A mesh's morph targets.

    Attributes:
        indices: (target,) each one's place among the skeleton's `morph_names`.
        positions: (target, vertex, 3) what each adds at a weight of 1.
        normals: the same for normals, or None.
    """

    indices: Ints
    positions: Floats
    normals: Floats | None = None

    def __post_init__(self) -> None:
        indices = checked("morph indices", self.indices, (None,), np.int32)
        positions = checked("morph positions", self.positions, (len(indices), None, 3))
        normals = None if self.normals is None else checked("morph normals", self.normals, positions.shape)
        set_fields(self, indices=indices, positions=positions, normals=normals)

    def __repr__(self) -> str:
        return f"<Morphs: {len(self.indices)} targets>"


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Triangles of one material at one place in a skeleton: a glTF primitive on a node.

    Attributes:
        positions: (vertex, 3) in the mesh's own space.
        triangles: (triangle, 3) vertex indices, anticlockwise from outside.
        normals: (vertex, 3), or None, when they are worked out from the triangles.
        uvs: (vertex, 2) for the material's texture, from its top left corner; or None.
        colors: (vertex, 4) linear RGBA, or None.
        joint: the joint that it hangs on, which moves it only if it has no skin.
        carried: the rest of a file's primitive, to be written back. Its contents are private.
    """

    positions: Floats
    triangles: Ints
    _: KW_ONLY
    name: str = "mesh"
    normals: Floats | None = None
    uvs: Floats | None = None
    colors: Floats | None = None
    material: Material | None = None
    joint: int = 0
    skin: Skin | None = None
    morphs: Morphs | None = None
    carried: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        set_fields(self, positions=checked("positions", self.positions, (None, 3)))
        set_fields(self, triangles=checked("triangles", self.triangles, (None, 3), np.uint32))
        count = len(self.positions)
        check_indices("triangles", self.triangles, count)
        for name, width in (("normals", 3), ("uvs", 2), ("colors", 4)):
            if (values := getattr(self, name)) is not None:
                set_fields(self, **{name: checked(name, values, (count, width))})
        if self.skin and len(self.skin.slots) != count:
            raise InvalidValueError(f"the skin is for {len(self.skin.slots)} vertices, but the mesh has {count}")
        if self.morphs and self.morphs.positions.shape[1] != count:
            raise InvalidValueError(f"the morphs are for {self.morphs.positions.shape[1]} vertices, not {count}")

    def __repr__(self) -> str:
        return f"<Mesh {self.name!r}: {len(self.positions)} vertices, {len(self.triangles)} triangles>"

    @cached_property
    def binding(self) -> Skin:
        """The mesh's skin; for a rigid mesh, the skin that does what its joint does."""
        ones = np.ones((len(self.positions), 1))
        return self.skin or Skin(np.array([self.joint]), np.eye(4)[None], 0 * ones, ones)

    @cached_property
    def vertex_normals(self) -> Floats:
        """(vertex, 3): the mesh's normals, or else those of its triangles, averaged by area."""
        if self.normals is not None:
            return self.normals
        a, b, c = self.positions.astype(np.float64)[self.triangles.T]
        sums = np.zeros((len(self.positions), 3))
        np.add.at(sums, self.triangles, vector.cross(b - a, c - a)[:, None])
        return frozen(vector.normalize(sums), np.float32)
