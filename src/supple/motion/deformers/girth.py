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
    centre, volumes = rest.positions([bone.joint])[0], []
    for girth in _TRIED:
        buffers = PoseBuffers.of(replaced(rest, _RATIOS.shape))
        bone.stretch(buffers, np.arange(len(_RATIOS)), _RATIOS, np.full(len(_RATIOS), girth))
        volumes.append(_volume(character, buffers.pose, centre))
    # Volume is quadratic in girth. Of girths that do equally well, as for a bone with no skin, the usual one is taken.
    whole = _volume(character, rest, centre)
    gained = np.vander(_GIRTHS, 3) @ np.polyfit(_TRIED, np.array(volumes) - whole, 2)
    best = _GIRTHS[(np.abs(gained) + 1e-3 * np.abs(whole * (_GIRTHS[:, None] - 1))).argmin(0)]
    return lambda ratios: np.asarray(np.interp(np.log(ratios), np.log(_RATIOS), best))


def _volume(character: Character, pose: Pose, centre: Floats) -> Floats:
    """(...): of the cones from `centre` to all triangles."""
    total = np.zeros(pose.shape)
    for part in character.deform(pose):
        a, b, c = ((part.positions - centre)[..., corners, :] for corners in part.mesh.triangles.T)
        total += vector.dot(a, vector.cross(b, c)).sum(-1, np.float64) / 6
    return total
