"""Lines over a figure that show what its skeleton does."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from supple.errors import warn
from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.model.roles import SIDES, is_humanoid
from supple.render.subject import Subject
from supple.render.things import Lines

Overlay: TypeAlias = Callable[[float], list[Lines]]  # of the time in seconds

_COLORS = np.array([(1.0, 0.82, 0.2, 1), (0.98, 0.42, 0.14, 1), (0.1, 0.55, 0.98, 1)])  # middle, left, right
_OUTLINE = (0.08, 0.1, 0.15, 0.9)
_CONTACT = (0.35, 1.0, 0.6, 1.0)
_TRAIL_SECONDS, _TRAIL_STEPS, _MOST_TRAILS = 0.7, 42, 8


def skeleton(subject: Subject, stroke: float) -> Overlay:
    """Bones and joints, with lines `stroke` pixels wide."""
    bones = subject.bones
    joints, colors = bones.joints.tolist(), _COLORS[bones.sides]
    above = np.searchsorted(bones.joints, bones.above)

    def lines(time: float) -> list[Lines]:
        places = subject.places(time, joints)
        dots = stroke * np.clip(40 * vector.length(places - places[above]) / subject.size, 1.2, 2.4)
        return [
            Lines(places[above], places, _OUTLINE, stroke + 1.5),
            Lines(places, places, _OUTLINE, dots + 1.5),
            Lines(places[above], places, colors, stroke),
            Lines(places, places, (1, 1, 1, 1), dots),
        ]

    return lines


def trails(subject: Subject, stroke: float) -> Overlay:
    """Where a humanoid's head, hands and feet have just been; for another rig, the tips that move most."""
    rig, bones = subject.character.skeleton, subject.bones
    if is_humanoid(rig.humanoid):
        roles = ["head", *(side + part for side in SIDES for part in ("Hand", "Foot"))]
        joints = [rig.index(rig.humanoid[role]) for role in roles if role in rig.humanoid]
    else:
        tips = np.setdiff1d(bones.joints, bones.above[bones.above != bones.joints])
        path = subject.places(np.linspace(0, subject.duration, 60), tips.tolist())
        joints = tips[np.argsort(-vector.length(np.diff(path, axis=0)).sum(0))[:_MOST_TRAILS]].tolist()
    freshness = np.repeat(np.linspace(0, 1, _TRAIL_STEPS), len(joints))
    colors = np.tile(_COLORS[bones.sides[np.searchsorted(bones.joints, joints)]], (_TRAIL_STEPS, 1))
    colors[:, 3] = freshness

    def lines(time: float) -> list[Lines]:
        path = subject.places(time + np.linspace(-_TRAIL_SECONDS, 0, _TRAIL_STEPS + 1), joints)
        return [Lines(path[:-1].reshape(-1, 3), path[1:].reshape(-1, 3), colors, stroke * (0.5 + freshness))]

    return lines


def contacts(subject: Subject, stroke: float) -> Overlay:
    """A ring round each planted foot. It stays where the foot was put, so that a foot that slides leaves it."""
    from supple.motion.feet.contacts import Footing
    from supple.motion.performance import Performance

    clip = subject.clip
    if not clip or not clip.duration or not is_humanoid(clip.skeleton.humanoid):
        warn("foot contacts are not drawn: they need a humanoid with a clip")
        return lambda time: []
    performance = Performance(clip)
    footing, anatomy = Footing.of(performance), performance.anatomy
    toes = [anatomy.toe(side) or anatomy.joints[f"{side}Foot"] for side in SIDES]
    soles = (0.6 * performance.both("Foot") + 0.4 * performance.places[:, toes])[footing.frames]
    drift = footing.drift[:, None] * anatomy.leg
    soles += drift
    soles[..., 1] = subject.ground + footing.ground * anatomy.leg
    for side in range(2):
        for start, end in curves.runs(footing.planted[:, side]):
            soles[start:end, side] = np.median(soles[start:end, side], axis=0)
    centres, planted = (soles - drift)[footing.own], footing.planted[footing.own]
    angles = np.linspace(0, 2 * np.pi, 33)
    ring: Floats = 0.21 * anatomy.leg * vector.stack(np.sin(angles), 0 * angles, np.cos(angles))

    def lines(time: float) -> list[Lines]:
        frame = int(np.clip(round(time * performance.rate), 0, len(planted) - 1))
        return [Lines(at + ring[:-1], at + ring[1:], _CONTACT, 1.3 * stroke) for at in centres[frame, planted[frame]]]

    return lines


OVERLAYS = {"contacts": contacts, "trails": trails, "skeleton": skeleton}  # from the bottom up
