"""Finding the crotch, the legs and the way that the feet point."""

import numpy as np
from scipy import ndimage

from supple.maths.arrays import Floats, Ints
from supple.rig.fitting.view import Half

KNEE = 0.51  # of the way from the hip to the ankle


def find_crotch(half: Half) -> int:
    """The height up to which a gap or a groove runs along the midline; 0 if none does."""
    thickest = (half.thickness * half.inner).max(0)
    parted = (half.thickness[0] < 0.55 * thickest)[: int(0.7 * half.height)]
    # Feet or knees that touch are outvoted by the rows around them.
    votes = np.where(parted, 1, np.where(thickest[: len(parted)] > 0, -0.7, 0))
    return int(np.append(0, votes.cumsum()).argmax())


def hip_height(crotch: int, shoulder: float, flank: float) -> float:
    """How high the hip joints are, given the heights of the crotch and shoulders and how far out the armpits are.

    A hem looks like a low crotch, so only a stout figure is believed to have short legs.
    """
    least = float(np.interp(flank / shoulder, (0.13, 0.2, 0.3), (0.62, 0.55, 0.36))) * shoulder
    return min(max(crotch + 0.07 * shoulder, least), 0.8 * shoulder)


def find_leg(half: Half, crotch: int, hip_up: float) -> Floats:
    """(5, 3) the hip, knee, ankle, ball of the foot and tip of the toes."""
    ankle_up = _ankle_height(half, hip_up)
    ankle, knee = half.centre(1.4 * ankle_up), half.centre(hip_up + KNEE * (ankle_up - hip_up))
    ankle[1] = ankle_up
    hip = half.centre(hip_up)
    # Thighs are beside each other at the crotch; above it hands or a skirt may be.
    thigh = half.centre(0.9 * min(crotch, hip_up) if crotch > 0.3 * hip_up else hip_up)
    hip[0] = min(0.95 * thigh[0], max(0.72 * half.widths[half.row(hip_up)], 0.9 * hip[0]))
    if crotch < knee[1]:
        knee[[0, 2]] = (hip + KNEE * (ankle - hip))[[0, 2]]

    out, _, front = _foot(half, ankle_up)
    tip = np.array([out, 0.25 * ankle_up, max(front, ankle[2] + 0.5 * ankle_up)])
    ball = ankle + 0.68 * (tip - ankle)
    ball[1] = tip[1]
    return np.array([hip, knee, ankle, ball, tip])


def toes_ahead(half: Half, hip_up: float) -> float:
    """How much further the feet reach before the shins than behind them, over the height of the hips."""
    _, back, front = _foot(half, 0.07 * hip_up)
    rows, sections = _sections(half, 0.12 * hip_up, max(0.35 * hip_up, 0.15 * half.height))
    shin = rows[sections.argmin()]
    return float((back + front) / 2 - half.centres[shin, 2]) / hip_up


def _ankle_height(half: Half, hip_up: float) -> float:
    """Near where the foot has narrowed into the shin."""
    rows, sections = _sections(half, 0.05 * hip_up, 0.35 * hip_up)
    narrow = rows[np.argmax(sections <= sections.min() + 0.25 * (sections[0] - sections.min()))]
    return 0.5 * float(narrow) + 0.5 * 0.09 * hip_up


def _sections(half: Half, low: float, high: float) -> tuple[Ints, Floats]:
    """The rows between two heights, and the leg's area in each."""
    rows = np.arange(half.row(low), half.row(high) + 1)
    return rows, ndimage.uniform_filter1d((half.thickness * half.inner).sum(0), 3)[rows]


def _foot(half: Half, top: float) -> tuple[float, float, float]:
    """How far out the toes are, and where the foot begins and ends, below a height."""
    out, up = np.nonzero(half.inner[:, : half.row(top) + 1])
    if not out.size:
        middle = half.centre(0)
        return middle[0], middle[2], middle[2]
    backs, fronts = half.back[out, up], half.front[out, up]
    toes = fronts >= np.quantile(fronts, 0.7)
    return float(out[toes].mean()), float(np.quantile(backs, 0.05)), float(np.quantile(fronts, 0.95))
