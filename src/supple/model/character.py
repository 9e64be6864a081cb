"""A skeleton with its meshes and clips."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import check_indices, checked, finite
from supple.model.clip import Clip, Clips
from supple.model.deform import DeformedMesh, deform
from supple.model.face import Expression
from supple.model.fields import set_fields, unique_names
from supple.model.mesh import Mesh, SkinningMethod, skinning_method
from supple.model.pose import Pose, require_fit
from supple.model.skeleton import Skeleton


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a character was read from, and how the file's numbers were taken.

    Attributes:
        format: such as "glTF" or "BVH".
        unit: metres in one of the file's units.
        up: the file's axis that points up, such as "y" or "-z".
        guessed: which of "unit" and "up" were worked out from the data, not declared or given.
        assumed: a phrase for each other guess, such as the layout of joint positions.
    """

    path: Path
    format: str
    unit: float = 1.0
    up: str = "y"
    guessed: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Character:
    """A skeleton with any number of meshes and clips. A motion capture file is a character with no mesh.

    Attributes:
        clips: found by index or by name.
        origin: the file that it came from, if any.
        carried: what that file held and Supple does not interpret, to be written back. Its contents are private.
    """

    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    clips: Clips
    name: str
    origin: Origin | None
    carried: Mapping[str, Any] = field(default_factory=dict)

    def __init__(
        self,
        skeleton: Skeleton,
        meshes: Iterable[Mesh] = (),
        clips: Iterable[Clip] = (),
        *,
        name: str = "character",
        origin: Origin | None = None,
        carried: Mapping[str, Any] | None = None,
    ) -> None:
        meshes, clips = tuple(meshes), tuple(clips)
        for mesh in meshes:
            _check_mesh(mesh, skeleton)
        for clip in clips:
            if not isinstance(clip, Clip):
                raise InvalidValueError(f"expected a Clip, not {clip!r}")
            require_fit(clip.skeleton, skeleton, f"clip {clip.name!r}")
        clips = Clips(clip if clip.skeleton is skeleton else replace(clip, skeleton=skeleton) for clip in clips)
        set_fields(self, skeleton=skeleton, meshes=meshes, clips=clips, name=name, origin=origin, carried=carried or {})

    def __repr__(self) -> str:
        return f"<Character {self.name!r}: {len(self.skeleton)} joints, {len(self.meshes)} meshes, {self.clips!r}>"

    def deform(self, pose: Pose | None = None) -> list[DeformedMesh]:
        """Each mesh, morphed and skinned into `pose`, which may be a batch; the rest pose by default."""
        pose = self.skeleton.rest if pose is None else pose
        if not isinstance(pose, Pose):
            raise InvalidValueError(f"expected a Pose, such as clip.sample(times), not {pose!r}")
        require_fit(pose.skeleton, self.skeleton, "the pose")
        return [deform(mesh, pose) for mesh in self.meshes]

    def with_clips(self, *clips: Clip) -> Character:
        """The character with `clips` after its own. A clip of the same name is replaced."""
        new = Character(self.skeleton, clips=clips).clips
        return replace(self, clips=Clips([*(clip for clip in self.clips if clip.name not in new.names), *new]))

    def without_clips(self, *clips: str | int) -> Character:
        """The character without these clips, or without any if none is named."""
        dropped = [self.clips[key] for key in clips] or self.clips
        return replace(self, clips=Clips(clip for clip in self.clips if clip not in dropped))

    def with_humanoid(self, roles: Mapping[str, str]) -> Character:
        """The character with this map from VRM's role names to joint names in place of its own."""
        return replace(self, skeleton=self.skeleton.with_humanoid(roles))

    def with_expressions(self, expressions: Mapping[str, Expression | Mapping[str, float] | None]) -> Character:
        """The character with these expressions over its own. Weights by morph will do; None takes one away."""
        return replace(self, skeleton=self.skeleton.with_expressions(expressions))

    def with_skinning(self, method: SkinningMethod) -> Character:
        """The character with every skin blended by `method`: "linear" or "dual-quaternion"."""
        skinning_method(method)
        meshes = (replace(mesh, skin=replace(mesh.skin, method=method)) if mesh.skin else mesh for mesh in self.meshes)
        return replace(self, meshes=tuple(meshes))

    def with_prop(
        self,
        prop: Mesh | Character,
        joint: str | int,
        *,
        offset: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (0, 0, 0, 1),
        scale: ArrayLike = 1.0,
    ) -> Character:
        """The character carrying a mesh, or another character's meshes at rest, on a new joint under `joint`.

        `offset` and `rotation` are in that joint's axes. The offset is in metres and the prop keeps its size,
        times `scale`, even where the joint is scaled. The character's clips carry over.
        """
        if not isinstance(prop, Mesh | Character):
            raise InvalidValueError(f"a prop is a Mesh or a Character, such as supple.load(path), not {prop!r}")
        parent = self.skeleton.index(joint)
        inherited = vector.length(self.skeleton.rest.matrices()[parent, :3, :3].T)
        if not inherited.all():
            raise InvalidValueError(
                f"joint {self.skeleton.names[parent]!r} is scaled to nothing, and cannot carry a prop"
            )
        scale = finite("scale", scale)
        skeleton = self.skeleton.with_new_joint(
            unique_names([*self.skeleton.names, prop.name], "prop")[-1],
            parent,
            offset=checked("offset", offset, (3,)) / inherited,
            rotation=rotation,
            scale=(scale if scale.ndim == 0 else checked("scale", scale, (3,))) / inherited,
        )
        parts: Sequence[Mesh] = [prop] if isinstance(prop, Mesh) else [_solid(part) for part in prop.deform()]
        parts = [replace(part, joint=len(self.skeleton), skin=None, morphs=None, carried={}) for part in parts]
        clips = Clips(replace(clip, skeleton=skeleton) for clip in self.clips)
        return replace(self, skeleton=skeleton, meshes=(*self.meshes, *parts), clips=clips)


def _check_mesh(mesh: Mesh, skeleton: Skeleton) -> None:
    if not isinstance(mesh, Mesh):
        raise InvalidValueError(f"expected a Mesh, not {mesh!r}")
    check_indices(
        f"the joint of mesh {mesh.name!r}", checked("a mesh's joint", mesh.joint, (), np.int32), len(skeleton)
    )
    if mesh.skin:
        check_indices(f"the skin of mesh {mesh.name!r}", mesh.skin.joints, len(skeleton))
    if mesh.morphs:
        check_indices(f"the morphs of mesh {mesh.name!r}", mesh.morphs.indices, len(skeleton.morph_names))


def _solid(part: DeformedMesh) -> Mesh:
    """A deformed mesh as a mesh of its own."""
    normals = None if part.mesh.normals is None else part.normals
    return replace(part.mesh, positions=part.positions, normals=normals)
