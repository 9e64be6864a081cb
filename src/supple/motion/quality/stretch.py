"""Stretch: a bone is off its length at rest."""

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.motion.quality.report import Finding
from supple.motion.quality.signals import spans
from supple.motion.quality.take import Take

_LEAST = 0.02
_LEAST_CHANGE = 0.004  # metres; less does not show, however short the bone
_SHORTEST_BONE = 0.02  # metres; a shorter one's change is taken as a share of this
_PAUSE = 0.3  # seconds
_MEND = "no option does; if it is not meant, delete the joint's translation and scale keys"


def stretch(take: Take) -> tuple[float, list[Finding]]:
    """The most that any bone is off, as a share of its length, and the findings."""
    moved, scaled = _lengthening(take), _scaling(take)
    changes = np.where(np.abs(moved) > np.abs(scaled), moved, scaled)
    sizes, findings = np.abs(changes), []
    for joint in np.flatnonzero(sizes.max(0) > _LEAST).tolist():
        for start, end in spans(sizes[:, joint] > _LEAST, _PAUSE * take.rate):
            worst = start + sizes[start:end, joint].argmax(), joint
            words = ("smaller", "larger") if changes[worst] == scaled[worst] else ("nearer to", "farther from")
            does = f"is {sizes[worst]:.0%} {words[bool(changes[worst] > 0)]}"
            does += " its parent" * bool(changes[worst] != scaled[worst]) + " than at rest"
            findings.append(take.finding("stretch", joint, (start, end - 1), sizes[worst], "share", does, _MEND))
    return float(sizes.max()), findings


def _lengthening(take: Take) -> Floats:
    """(frame, joint): by what share each bone's translation makes it longer."""
    build = take.build
    lengths, rest = (vector.length(t) * build.parent_scales for t in (take.pose.translations, build.skeleton.offsets))
    shows = np.abs(lengths - rest).max(0) > _LEAST_CHANGE * build.scale
    shares: Floats = (build.bones & shows) * (lengths - rest) / np.maximum(rest, _SHORTEST_BONE * build.scale)
    return shares


def _scaling(take: Take) -> Floats:
    """(frame, joint): by what share each joint is scaled up, along the axis that changes most."""
    build = take.build
    rest = build.skeleton.scales
    shares = (take.pose.scales - rest) / np.where(rest == 0, np.inf, rest)
    counted = build.bones.copy()
    counted[[build.anchor, *build.skeleton.ancestors(build.anchor)]] = counted.any()
    most: Floats = np.take_along_axis(shares, np.abs(shares).argmax(-1)[..., None], -1)[..., 0] * counted
    return most
