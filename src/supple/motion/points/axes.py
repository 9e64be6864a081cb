"""How points' numbers are to be taken: their unit, which way is up, and whether they are seen in a mirror."""

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import UP
from supple.motion.points import trees
from supple.motion.points.body import Body
from supple.rig.guesses import Figure

_FRAMES = 64
_SURELY_MIRRORED = -0.1
_TILTS = np.radians((9, 40))  # less may be the figure's own lean; more is a figure that does not stand


def figure_of(places: Floats, body: Body) -> Figure:
    """What the unit and the up axis are guessed from."""
    frames = trees.spread_over(places, _FRAMES)
    limbs = np.array([body.pair(part) for part in ("UpperLeg", "LowerLeg", "Foot", "UpperArm")]) if body.marks else None
    return Figure(frames[0], frames, limbs, curves.median(np.ptp(frames, axis=1).max(1)))


def is_mirrored(places: Floats, body: Body) -> bool:
    """Whether the knees, the toes and the nose point backward, as they seem to when the axes are left-handed."""
    rise, across, shoulders = body.trunk(places)
    hips, knees, ankles = (places[:, body.pair(part)] for part in ("UpperLeg", "LowerLeg", "Foot"))
    across, shins = vector.normalize(across)[:, None], vector.normalize(ankles - knees)
    vote = 2 * vector.dot(vector.cross(vector.normalize(knees - hips), shins), across).mean()
    if toes := body.pair("Toes"):
        vote += vector.dot(vector.cross(vector.normalize(places[:, toes] - ankles), shins), across).mean()
    if "nose" in body.marks and (ears := body.pair("Ear")):
        face = vector.normalize(places[:, body.marks["nose"]] - places[:, ears].mean(1))
        vote += vector.dot(face, vector.normalize(vector.cross(shoulders, rise))).mean()
    return bool(vote < _SURELY_MIRRORED)


def levelling(places: Floats, body: Body, leg: float) -> Floats | None:
    """The turn that undoes a camera's tilt, if there is one: on the whole, a standing body is over its feet."""
    hips, ankles, shoulders = (places[:, body.pair(part)] for part in ("UpperLeg", "Foot", "UpperArm"))
    # With the feet far apart, there is no telling which of them bears the weight.
    together = vector.length(ankles[:, 0] - ankles[:, 1]) < 0.4 * leg
    standing = together & (vector.length(hips - ankles).min(1) > 0.8 * leg)
    if standing.mean() < 0.15:
        return None
    lines = vector.normalize((0.7 * hips + 0.3 * shoulders - ankles).mean(1)[standing])
    up = np.median(lines, axis=0)
    return quaternion.between(up, UP) if _TILTS[0] < vector.angle(up, UP) < _TILTS[1] else None
