"""Skinning clothes as the body under them is skinned."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError, require_extra, warn
from supple.maths import vector
from supple.maths.arrays import Floats, whole
from supple.model import Character, Clips, Mesh, Skin
from supple.rig.standing import standing_meshes
from supple.rig.surface import Surface
from supple.rig.weighting.heat import filled_in
from supple.rig.weighting.shares import heaviest

_CLOSE, _FAR = 0.03, 0.15  # of the body's size
_ALIKE = np.cos(np.radians(40))


def transfer_weights(body: Character, clothes: Character | Mesh, *, influences: int = 4) -> Character:
    """`body` wearing `clothes`, which must fit it as it stands at rest.

    Cloth that lies close along the skin takes the skin's weights. The rest, such as a skirt between the knees or a
    loose sleeve beside the ribs, takes them smoothly from the cloth around it.
    """
    require_extra("robust_laplacian", "rig", "transferring weights")
    influences = whole("influences", influences, 1, 64)
    if not isinstance(body, Character) or not any(len(mesh.triangles) for mesh in body.meshes):
        raise InvalidValueError(f"the body must be a Character with a mesh, not {body!r}")
    parts, skeleton = standing_meshes(clothes, body.skeleton)
    wearers = [shape for shape in body.deform() if shape.mesh.skin] or body.deform()
    skin = Surface.around([shape.mesh for shape in wearers], [shape.positions for shape in wearers])
    cloth = Surface.around(parts, [part.positions for part in parts])
    joints = np.unique(np.concatenate([shape.mesh.binding.joints for shape in wearers]))
    own = np.zeros((len(skin.points), len(joints)), np.float32)
    own[skin.welded] = np.concatenate([_dense(shape.mesh.binding, joints) for shape in wearers])

    triangles, shares = skin.nearest(cloth.points)
    corners = skin.triangles[triangles]

    def under(values: Floats) -> Floats:
        a, b, c = (values[corners[:, i]] * shares[:, i, None].astype(values.dtype) for i in range(3))
        mixed: Floats = a + b + c
        return mixed

    gaps = vector.length(under(skin.points) - cloth.points) / skin.size
    if np.median(gaps) > _FAR:
        warn("the clothes are far from the body; they must be modelled on it, in its rest pose and its unit")
    along = np.abs(vector.dot(vector.normalize(under(skin.normals)), cloth.normals)) > _ALIKE
    slots, weights = heaviest(filled_in(cloth, under(own), along & (gaps < _CLOSE)), influences)

    binds = np.linalg.pinv(skeleton.rest.matrices(joints).astype(np.float64))
    method = wearers[0].mesh.binding.method
    ends = np.cumsum([len(part.positions) for part in parts])[:-1]
    worn = [
        replace(part, skin=Skin(joints, binds, slots[points], weights[points], method=method))
        for part, points in zip(parts, np.split(cloth.welded, ends), strict=True)
    ]
    clips = Clips(replace(clip, skeleton=skeleton) for clip in body.clips)
    return replace(body, skeleton=skeleton, meshes=(*body.meshes, *worn), clips=clips)


def _dense(skin: Skin, joints: Floats) -> Floats:
    """(vertex, joint)."""
    weights = np.zeros((len(skin.slots), len(joints)), np.float32)
    np.add.at(
        weights, (np.arange(len(weights))[:, None], np.searchsorted(joints, skin.joints)[skin.slots]), skin.weights
    )
    return weights
