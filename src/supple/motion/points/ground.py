"""A floor for points that have none, and travel for those that are centred on the hips."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Bools, Floats
from supple.maths.vector import LEVEL, UP
from supple.motion.points.body import Body

ANKLE_HEIGHT = 0.09  # legs, as are the lengths below

_FLOORS = (-0.3, 0.6)  # standing ankles that are lower or higher than this are not over a floor at zero
_TOUCH = 0.012  # each time that a point is this much higher than another, it bears e times less weight
_SLIP = 0.6  # legs a second
_PACE = 0.15  # seconds over which a body's speed changes
_ROUNDS = 20
_DOUBT, _FLYING = 0.02, 0.2  # of a still point's weight: that of the usual speed, and the least that holds a body up
_RUNNING = 1.8  # legs a second
_LONGEST_FLIGHT = 0.4  # seconds
_GRAVITY = 9.81


def standing_height(places: Floats, body: Body) -> float:
    """The height of an ankle when its foot is down."""
    return float(np.percentile(places[:, body.pair("Foot"), 1].min(1), 20))


def is_centred(places: Floats, body: Body, leg: float) -> bool:
    """Whether the hips stay at the origin, as MediaPipe's world landmarks and most estimators' do."""
    hips = places[:, 0]
    return bool(np.percentile(vector.length(hips), 90) < 0.15 * leg and hips.std(0).max() < 0.015 * leg)


def has_floor(places: Floats, body: Body, leg: float) -> bool:
    """Whether the feet come down anywhere near y = 0."""
    return _FLOORS[0] < standing_height(places, body) / leg < _FLOORS[1]


def floored(places: Floats, body: Body, leg: float) -> Floats:
    """`places` moved as a whole, to start at the origin and stand on y = 0."""
    moved: Floats = places - places[0, 0] * LEVEL + (ANKLE_HEIGHT * leg - standing_height(places, body)) * UP
    return moved


def walked(places: Floats, body: Body, leg: float, fps: float) -> Floats:
    """Centred `places` moved frame by frame, so that the foot that bears the weight stays where it is on a floor."""
    feet = np.stack([places[:, pair] for part in ("Foot", "Toes") if (pair := body.pair(part))], axis=2) / leg
    # (frame, side, point): the height that an ankle would have if the foot stood flat with this point where it is
    heights = feet[..., 1] + np.maximum(_drops(feet), 0)
    rise = ANKLE_HEIGHT - curves.smooth(heights.min((1, 2)), 0.02 * fps)
    path = rise[:, None] * UP
    if len(places) > 1:
        middles = (heights[1:] + heights[:-1]) / 2
        # A swinging foot may skim the floor with its toes, but not with all of it.
        lifts = (middles + middles.mean(2, keepdims=True)).reshape(len(middles), -1) / 2
        speeds = -np.diff(feet, axis=0).reshape(len(middles), -1, 3) * LEVEL * fps
        speed, flying = _body_speed(speeds, np.exp((lifts.min(1, keepdims=True) - lifts) / _TOUCH), fps)
        path[1:] += speed.cumsum(0) / fps
        path[:, 1] = _with_flights(rise, flying, _GRAVITY / leg / fps**2, _LONGEST_FLIGHT * fps)
    moved: Floats = places + path[:, None] * leg
    return moved


def _drops(feet: Floats) -> Floats:
    """(point,): how far below its ankle each point of a flat foot is, from the frames' lower feet."""
    lower = feet[np.arange(len(feet)), feet[:, :, 0, 1].argmin(1), :, 1]
    drops: Floats = np.percentile(lower[:, :1] - lower, 35, axis=0)
    return drops


def _body_speed(speeds: Floats, bearing: Floats, fps: float) -> tuple[Floats, Bools]:
    """The body's speed (step, 3), and whether it flies; from its `speeds` (step, n, 3) if each point were still.

    `bearing` is how likely that is by the point's height. But a body's speed changes slowly, so a point that disagrees
    with the steps around is in the air, however low it is.
    """
    weights = bearing
    for _ in range(_ROUNDS):
        pushes = np.einsum("sn,snc->sc", weights, speeds)
        sums = curves.smooth(np.column_stack([pushes, weights.sum(1)]), _PACE * fps, level=True)
        usual = sums[:, :3] / sums[:, 3:]
        weights = bearing / (1 + (vector.length(speeds - usual[:, None]) / _SLIP) ** 2) ** 2
    held = weights.sum(1)
    speed = (np.einsum("sn,snc->sc", weights, speeds) + _DOUBT * usual) / (held[:, None] + _DOUBT)
    flying = (held < _FLYING) & (vector.length(usual) > _RUNNING)
    return np.where(flying[:, None], usual, speed), flying


def _with_flights(heights: Floats, flying: Bools, gravity: float, longest: float) -> Floats:
    """The hips' `heights` (frame,) on a falling body's arc over the `flying` steps; in legs and frames."""
    heights = heights.copy()
    for start, end in curves.runs(flying):
        if (steps := end - start) <= longest:
            time = np.arange(steps + 1)
            arc = np.linspace(heights[start], heights[end], steps + 1) + gravity / 2 * time * (steps - time)
            heights[start : end + 1] = np.maximum(heights[start : end + 1], arc)
    return heights
