"""The seam: what happens when a clip's end is joined to its start."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import LEVEL, UP
from supple.motion.quality.report import Finding, centimetres
from supple.motion.quality.take import Take

_LEAST_GAP = 0.01  # metres
_LEAST_JOLT = 0.3  # metres a second
_ABOVE_LEVEL = 2.0  # times the joint's sharpest change of speed within the clip
_NEARLY = 0.1  # of the motion's range
_SHORT = 4.0  # seconds

_GAIT = re.compile(r"idle|(walk|runn?|jogg?|sprint|trot|gallop|crawl|strafe|sneak|march)(ing)?")
_ONE_WAY = {"to", "start", "stop", "begin", "end", "enter", "exit", "jump", "turn"}
_TAKE_NUMBER = re.compile(r"\d+[_-]\d+|take", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Seam:
    """Each signal's part in the seam, with the clip's travel and turn taken out.

    Attributes:
        gaps: (signal,) metres between the last pose and the first.
        jolts: (signal,) the same for velocity, in metres a second.
        sharpest: (signal,) the greatest change of velocity from one frame to the next within the clip.
        nearly_closes: whether the clip ends much as it began, in pose and in motion.
    """

    gaps: Floats
    jolts: Floats
    sharpest: Floats
    nearly_closes: bool

    @staticmethod
    def of(take: Take) -> Seam | None:
        """None for a clip of too few frames to have a velocity at either end."""
        first = take.frame(float(take.clip.times[0]))  # some exporters put the first key on frame 1
        if len(take) - first < 4:
            return None
        rotations, places = (values[first:] for values in _channels(take))
        ends, end_places = _brought_back(take, rotations, places)
        gaps = vector.length(take.moves(ends[-1], rotations[0], places[0] - end_places[-1]))
        inside = take.moves(rotations[:-1], rotations[1:], np.diff(places, axis=0)) * take.rate
        arriving = take.moves(ends[:-1], ends[1:], np.diff(end_places, axis=0)) * take.rate
        change = inside[0] - arriving[1]
        expected = (inside[1] - inside[0] + arriving[1] - arriving[0]) / 2  # of a smooth motion, in one frame
        jolts = np.minimum(vector.length(change), vector.length(change - expected))

        reach = vector.length(np.cumsum(inside, axis=0))[:, np.tile(take.build.carried, 2)].max(initial=0) / take.rate
        keeps_going = vector.dot(inside[0], arriving[1]).sum() > 0.1 * vector.dot(inside, inside).sum(1).mean()
        nearly_closes = bool(gaps.max() < _NEARLY * reach and keeps_going)
        return Seam(gaps, jolts, vector.length(np.diff(inside, axis=0)).max(0), nearly_closes)

    def findings(self, take: Take) -> list[Finding]:
        """One at the last frame, if a loop would show this seam."""
        frames, scale = (len(take) - 1,) * 2, take.build.scale
        if (gap := self.gaps.max()) > _LEAST_GAP * scale:
            does = f"jumps {centimetres(gap)} as the clip starts again"
            return [take.finding("seam", int(self.gaps.argmax()), frames, gap, "m", does, "--loop")]
        jolts = self.jolts * (self.jolts > _ABOVE_LEVEL * self.sharpest)
        if (jolt := jolts.max()) > _LEAST_JOLT * scale:
            does = f"changes speed by {jolt:.2f} m/s as the clip starts again"
            return [take.finding("seam", int(jolts.argmax()), frames, jolt, "m/s", does, "--loop")]
        return []


def named_as_loop(name: str, duration: float) -> bool:
    """Whether a clip is called a loop or a cycle; or is short and called a gait or an idle, but no numbered take."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    if any(
        word.endswith(("loop", "looped", "looping")) or word in ("cycle", "walkcycle", "runcycle") for word in words
    ):
        return True
    is_gait = any(map(_GAIT.fullmatch, words)) and not words & _ONE_WAY
    return is_gait and duration <= _SHORT and not _TAKE_NUMBER.search(name)


def _channels(take: Take) -> tuple[Floats, Floats]:
    """Rotations and translations: local under the anchor, in model space beside it, and still above it."""
    build, pose = take.build, take.pose
    rotations, places = pose.rotations.astype(np.float64), pose.translations.astype(np.float64)
    free = _free(take)
    rotations[:, free] = pose.orientations(free)
    places[:, free] = pose.positions(free) / np.maximum(build.parent_scales[free, None], 1e-12)
    above = build.skeleton.ancestors(build.anchor)
    rotations[:, above], places[:, above] = quaternion.IDENTITY, 0
    return rotations, places


def _free(take: Take) -> list[int]:
    """The anchor, and then the joints that travel beside it, as feet that hang from the root do."""
    skeleton, anchor = take.build.skeleton, take.build.anchor
    line = [anchor, *skeleton.ancestors(anchor)]
    return [anchor, *(child for above in line[1:] for child in skeleton.children(above) if child not in line)]


def _brought_back(take: Take, rotations: Floats, places: Floats) -> tuple[Floats, Floats]:
    """The last three frames, moved and turned over the ground so that the anchor ends where it began."""
    free, anchor = _free(take), take.build.anchor
    turn = quaternion.twist_angle(quaternion.change(rotations[-1, anchor], rotations[0, anchor]), UP)
    back = quaternion.from_axis_angle(UP, turn)
    scales = np.maximum(take.build.parent_scales[free, None], 1e-12)
    start, end = places[[0, -1], anchor] * scales[0] * LEVEL
    rotations, places = rotations[-3:].copy(), places[-3:].copy()
    rotations[:, free] = quaternion.multiply(back, rotations[:, free])
    places[:, free] = (quaternion.rotate(back, places[:, free] * scales - end) + start) / scales
    return rotations, places
