"""Which side is the left, which is to say which way the figure faces."""

import math
from dataclasses import replace

import numpy as np

from supple.maths import vector
from supple.model import Character
from supple.model.roles import SIDES
from supple.rig.humanoid.body import Body
from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.limbs import Limbs
from supple.rig.humanoid.points import Point, direction, dot, towards

# Each sign is a vote for the first chains being on the left. Feet that point straight ahead count for 1.
_CLEAR = 0.8
_NAMES = 0.45
_FACES_Z = 0.02  # glTF's convention, when nothing else speaks
_MOTION = 2.0
_CLIPS, _FRAMES = 4, 12


def left_first(figure: Figure, body: Body, character: Character) -> Body:
    """`body` with its left chains first."""
    legs, arms = _users_vote(figure, body.legs), _users_vote(figure, body.arms)
    vote = legs or arms or _vote(figure, body, character)
    return replace(
        body,
        legs=body.legs if vote > 0 else body.legs.swapped(),
        arms=body.arms if (arms or vote) > 0 else body.arms.swapped(),
        across=body.across if vote > 0 else [-x for x in body.across],
    )


def _users_vote(figure: Figure, limbs: Limbs) -> int:
    first, second = limbs.twins.pairs[0]
    vote = 0
    for role, joint in figure.known.items():
        line = figure.line(joint)
        vote += (role.startswith(SIDES[0]) - role.startswith(SIDES[1])) * ((first in line) - (second in line))
    return vote


def _vote(figure: Figure, body: Body, character: Character) -> float:
    forward = body.forward
    vote = sum(_foot(figure, body.legs, side, forward) for side in (0, 1)) / 2
    vote += 0.4 * _bend(figure, body.legs, forward) - 0.2 * _bend(figure, body.arms, forward)
    named = [figure.hints[a].side - figure.hints[b].side for one in (body.legs, body.arms) for a, b in one.twins.pairs]
    names = float(np.sign(sum(named)))
    if abs(vote) < _CLEAR or vote * names < 0:
        vote += _MOTION * _knees_in_motion(body.legs, character)
    return vote + _NAMES * names + _FACES_Z * (forward[2] - 0.5 * forward[1] + 0.25 * forward[0])


def _foot(figure: Figure, legs: Limbs, side: int, forward: Point) -> float:
    """How far the foot points `forward`, from -1 to 1: by its joints, or by its mesh where it has only one."""
    ankle = legs.joints(side)[2]
    joints = [ankle, *figure.below(ankle)]
    if mass := sum(figure.mass[joint] for joint in joints):
        ahead = sum(figure.mass[j] * dot(forward, towards(figure.points[ankle], figure.centres[j])) for j in joints)
        return _limited(ahead / mass / (0.05 * legs.length))
    toe = figure.points[legs.twins.pairs[-1][side]]
    size = _limited(math.dist(figure.points[ankle], toe) / (0.05 * legs.length))
    return size * dot(forward, direction(figure.points[ankle], toe))


def _bend(figure: Figure, limbs: Limbs, forward: Point) -> float:
    """How far the knees or elbows stick out `forward`, from -1 to 1."""
    if limbs.end is None:
        return 0.0
    bend = 0.0
    for side in (0, 1):
        upper, lower, end = (figure.points[joint] for joint in limbs.joints(side))
        bend += dot(forward, towards(direction(lower, end), direction(upper, lower)))
    return _limited(2 * bend)


def _knees_in_motion(legs: Limbs, character: Character) -> float:
    """How surely the knees fold as they would with the first chain on the left, from -1 to 1."""
    folds = []
    for clip in character.clips[:_CLIPS]:
        points = clip.sample(np.linspace(0, clip.duration, _FRAMES)).positions()
        hips, knees, ankles = np.moveaxis(points[:, [legs.joints(0), legs.joints(1)]], 2, 0)
        hinges = vector.cross(vector.normalize(knees - hips), vector.normalize(ankles - knees))
        folds.append(float(vector.dot(hinges, vector.normalize(hips[:, :1] - hips[:, 1:])).mean()))
    return _limited(5 * sum(folds) / max(len(folds), 1))


def _limited(vote: float) -> float:
    return max(-1.0, min(vote, 1.0))
