"""From a recording of points to a clip, step by step."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, warn
from supple.formats.points.layout_file import bones_of, read_layout
from supple.formats.points.recording import Bones, Recording
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, positive
from supple.model import Clip
from supple.model.clip import keyed
from supple.model.fields import unique_names
from supple.model.units import parse_unit, parse_up, turn_up, unit_name
from supple.motion.points import arrays, axes, cuts, fitting, gaps, ground, noise
from supple.motion.points.body import Body
from supple.motion.points.building import body_of
from supple.motion.points.recognition import recognised
from supple.rig.guesses import guess_unit, guess_up

LayoutLike: TypeAlias = str | os.PathLike[str] | Iterable[Sequence[str | int]]

_RATES = (0.1, 10_000)
_POOR_FIT = 0.08  # of a leg
_CLEAN = 2e-4  # of a leg: less jitter than this is rounding


@dataclass(frozen=True, eq=False)
class Solved:
    """A clip in metres with Y up, and how the points were taken.

    Attributes:
        guessed: which of "unit" and "up" were.
        assumed: a phrase for each other guess.
    """

    clip: Clip
    unit: float
    up: str
    guessed: tuple[str, ...]
    assumed: tuple[str, ...]


def from_points(
    points: ArrayLike,
    layout: LayoutLike | None = None,
    *,
    fps: float,
    names: Sequence[str] | None = None,
    unit: float | str | None = None,
    up: str | None = None,
    mirrored: bool | None = None,
    ground: bool = True,
    name: str = "clip",
) -> Clip:
    """A clip whose joints follow `points`, on a skeleton of fixed bones that is fitted to them.

    A warning tells of gaps that were filled, and of any guess but that of metres with Y up.

    Args:
        points: (frame, joint, 3) or (frame, 3 * joint), perhaps with a confidence after each point.
        layout: "smpl", "coco", "h36m" or "mediapipe"; your own bones as pairs of indices or names; or the path of a
            layout file. By default it is worked out.
        fps: frames a second.
        names: one for each joint.
        unit: the points' unit, such as "mm" or 0.001; guessed by default.
        up: their axis that points up, such as "-y"; guessed by default.
        mirrored: whether their axes are left-handed; guessed by default.
        ground: stand them on y = 0 if they are far from it, and give them travel if they are centred on the hips.
        name: the clip's.
    """
    if names is not None and (isinstance(names, str) or not all(isinstance(each, str) for each in names)):
        raise InvalidValueError("names must be a list of strings, one for each joint")
    recording = Recording(points, names=None if names is None else [*map(str, names)], fps=positive("fps", fps))
    solved = solve(recording, layout, unit=unit, up=up, mirrored=mirrored, grounded=ground, name=name)
    phrases = [f"unit {unit_name(solved.unit)}"] * ("unit" in solved.guessed and solved.unit != 1)
    phrases += [f"{solved.up.upper()} up"] * ("up" in solved.guessed and solved.up != "y")
    if phrases := [*phrases, *solved.assumed]:
        warn(f"guessed {'; '.join(phrases)}")
    return solved.clip


def solve(
    recording: Recording,
    layout: LayoutLike | None,
    *,
    unit: float | str | None,
    up: str | None,
    mirrored: bool | None = None,
    grounded: bool = True,
    name: str,
) -> Solved:
    """As `from_points`, with the guesses handed back."""
    if (fps := recording.fps) is None:
        raise InvalidValueError(
            "it does not say its frame rate; give --source-fps RATE (in Python, fps= or source_fps=)"
        )
    if not _RATES[0] <= fps <= _RATES[1]:
        raise InvalidValueError(f"the rate must be from {_RATES[0]} to {_RATES[1]:,} frames a second, not {fps:g}")
    places, body, assumed = _places(recording, _given(layout) or recording.bones)
    missing = ~arrays.seen(places)
    places = places if recording.exact else gaps.without_strays(places, body)
    strays = ~arrays.seen(places) & ~missing
    scatter, jitter = noise.scatter(places, body), noise.jitter(places, body)
    shots = cuts.shots_of(places, body)
    places = body.completed(gaps.filled(places, body, shots))
    gaps.report(missing, strays, body, fps)
    size = _size(places, body)
    if jitter > _CLEAN * size:
        places = body.completed(cuts.shot_by_shot(lambda shot: noise.denoised(shot, jitter, fps), shots, places))

    unit, up = recording.unit if unit is None else unit, recording.up if up is None else up
    figure = axes.figure_of(places, body)
    metres = guess_unit(figure) if unit is None else parse_unit(unit)
    axis = guess_up(figure) if up is None else parse_up(up)
    places, size = places @ np.rint(quaternion.to_matrix(turn_up(axis))).T * metres, size * metres
    if mirrored is None and body.marks and not recording.exact and (mirrored := axes.is_mirrored(places, body)):
        assumed.append("mirrored, so its depth was reversed")
    if mirrored:
        places = places * (1, 1, -1)
    if grounded and body.marks and not recording.exact:
        places = _grounded(places, body, size, fps, assumed, level=up is None)

    lengths = fitting.bone_lengths(places, body, scatter * metres)
    pose = fitting.fitted(places, body, lengths, size, noise.scatter(places, body), fps, shots, jitter * metres)
    if (error := vector.length(pose.positions() - places).mean()) > _POOR_FIT * size:
        warn(f"the fitted joints are {100 * error:.0f} cm from their points on average, since the bones change length")
    times = np.arange(len(places)) / fps if recording.times is None else recording.times
    guessed = tuple(what for what, given in (("unit", unit), ("up", up)) if given is None)
    return Solved(keyed(times, pose, name), metres, axis, guessed, tuple(assumed))


def _given(layout: LayoutLike | None) -> str | Bones | None:
    if isinstance(layout, os.PathLike) or (isinstance(layout, str) and layout.lower().endswith(".json")):
        return read_layout(Path(layout))
    return layout if layout is None or isinstance(layout, str) else bones_of(layout)


def _places(recording: Recording, layout: str | Bones | None) -> tuple[Floats, Body, list[str]]:
    """(frame, joint, 3) with NaN for gaps and added joints; the body; and what was assumed about it."""
    names = (layout.names if isinstance(layout, Bones) else None) or recording.names
    points = arrays.as_points(recording.points, len(names) if names else None)
    if names is not None and len(names) != points.shape[1]:
        raise InvalidValueError(f"there are {len(names)} names for {points.shape[1]} points a frame")
    points = points if recording.exact else arrays.without_zeros(points)
    arrays.check_solid(points)
    found = recognised(points, names and unique_names(names, "joint"), layout)
    body = body_of(found, points)
    places = np.where(np.array(body.points)[:, None] >= 0, points[:, body.points], np.nan)
    return places, body, [f"layout {found.title}"] * (layout is None)


def _size(places: Floats, body: Body) -> float:
    """The length of a leg; or of as much of a creature."""
    tops, ends = body.steady_bones()
    lengths = np.median(vector.length(places[:, ends] - places[:, tops]), axis=0)
    size = lengths[:4].sum() / 2 if body.marks else curves.median(np.ptp(places, axis=1).max(1)) / 2
    if not size > 1e-9 or (body.marks and lengths.min() < 1e-3 * size):
        raise InvalidValueError("a limb has no length, since two of its points are in one place; is the layout right?")
    return float(size)


def _grounded(places: Floats, body: Body, leg: float, fps: float, assumed: list[str], *, level: bool) -> Floats:
    centred = ground.is_centred(places, body, leg)
    if not centred and ground.has_floor(places, body, leg):
        return places
    if level and (turn := axes.levelling(places, body, leg)) is not None:
        places = quaternion.rotate(turn, places)
        assumed.append(f"the camera is tilted by {np.degrees(quaternion.angle(turn)):.0f} degrees")
    assumed.append("centred on the hips, so the floor and the travel come from the feet" if centred else "the floor")
    return ground.walked(places, body, leg, fps) if centred else ground.floored(places, body, leg)
