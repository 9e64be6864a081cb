"""How thick a stretched bone must be to keep the volume of the skin that it really has.

Thinning by the root of the ratio is right for a bone that carries just the flesh along it. A short one in a soft
trunk carries less, and pushes the rest apart.
"""

from collections.abc import Callable

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.modifiers.bones import Bone
from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Character, Pose, PoseBuffers
from supple.model.posing import replaced

_RATIOS = np.geomspace(1 / 4, 4, 17)
_TRIED = np.array([0.5, 1.0, 1.5])
_GIRTHS = np.linspace(0.3, 2, 1701)


def girths(character: Character, bone: Bone) -> Callable[[Floats], Floats]:
    """From ratios (n,) to what the bone's usual thickness must be multiplied by, as measured at rest."""
    if not character.meshes:
        raise InvalidValueError("volume_of needs a character with a mesh; leave it out for a bare skeleton")
    rest = character.skeleton.rest
    volume, volumes = _volume(character), []
    for girth in _TRIED:
        buffers = PoseBuffers.of(replaced(rest, _RATIOS.shape))
        bone.stretched(buffers, np.arange(len(_RATIOS)), _RATIOS, np.full(len(_RATIOS), girth))
        volumes.append(volume(buffers.pose))
    # Volume is quadratic in girth. Of girths that do equally well, as for a bone with no skin, the usual one is taken.
    whole = volume(rest[None])
    gained = np.vander(_GIRTHS, 3) @ np.polyfit(_TRIED, np.array(volumes) - whole, 2)
    best = _GIRTHS[(np.abs(gained) + 1e-3 * np.abs(whole * (_GIRTHS[:, None] - 1))).argmin(0)]
    return lambda ratios: np.asarray(np.interp(np.log(ratios), np.log(_RATIOS), best))


def _volume(character: Character) -> Callable[[Pose], Floats]:
    """From poses (n,) to the volumes of the skin, with each hole in it closed by a fan about its middle."""
    from scipy.sparse import coo_array  # slow to import
    from scipy.sparse.csgraph import connected_components

    from supple.rig.surface import Surface

    def vertices(pose: Pose) -> Floats:
        return np.concatenate([part.positions for part in character.deform(pose)], axis=-2, dtype=np.float64)

    firsts = np.cumsum([0, *(len(mesh.positions) for mesh in character.meshes)])
    triangles = np.concatenate([mesh.triangles + first for mesh, first in zip(character.meshes, firsts, strict=False)])
    surface = Surface.of(vertices(character.skeleton.rest), triangles)
    count, corners = len(surface.points), surface.welded[triangles]
    sides = coo_array((np.ones(corners.size), (corners.ravel(), np.roll(corners, -1, 1).ravel())), (count, count))
    rims = coo_array((sides - sides.T).maximum(0))  # the sides that none runs back along
    rims.eliminate_zeros()
    holes = np.unique(connected_components(rims, directed=False)[1][rims.row], return_inverse=True)[1]
    same_hole = coo_array((1 / np.bincount(holes)[holes], (holes, np.arange(len(holes)))), (len(holes), len(holes)))
    starts, ends = np.unique(surface.welded, return_index=True)[1][[rims.row, rims.col]]

    def of_one(points: Floats) -> float:
        a, b, c = points[triangles.T]
        middles = (same_hole.tocsr() @ points[starts])[holes]
        lids = rims.data @ vector.dot(middles, vector.cross(points[ends], points[starts]))
        return float(vector.dot(a, vector.cross(b, c)).sum() + lids) / 6

    return lambda poses: np.array([of_one(vertices(pose)) for pose in poses])
