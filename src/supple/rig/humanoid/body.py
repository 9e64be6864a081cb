"""The legs and arms that together make the likeliest body."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.limbs import Limbs, read_arms, read_legs
from supple.rig.humanoid.points import Point, cross, degrees, direction, dot, mix, off, surprise, towards
from supple.rig.humanoid.twins import Twins

_TRIED = 24  # twins read as legs, and for each of those as arms
_SHORTEST_ARM, _SHORTEST_TRUNK = 0.12, 0.2  # over a leg
_PLAIN_COST = 7.0  # people of ordinary build cost less, even with no names


@dataclass(frozen=True)
class Body:
    """Legs and arms whose first chains are on the same side.

    Attributes:
        pelvis: the point between the hip joints.
        collar: the point between the shoulder joints.
        across: the unit vector from the second chains' side to the first's.
        stoop: the mean angle in degrees between a leg and the line of the trunk.
        cost: how unlikely it is as a humanoid.
    """

    legs: Limbs
    arms: Limbs
    pelvis: Point
    collar: Point
    across: Point
    stoop: float
    cost: float

    @cached_property
    def up(self) -> Point:
        return direction(self.pelvis, self.collar)

    @cached_property
    def forward(self) -> Point:
        """The way that it faces if its first chains are on its left."""
        return cross(self.across, self.up)

    @property
    def trunk(self) -> float:
        """The distance from hips to shoulders."""
        return math.dist(self.pelvis, self.collar)

    @property
    def is_at_ease(self) -> bool:
        """Whether it stands so plainly like a person that no other pose need be looked at."""
        return self.stoop < 30 and self.cost < _PLAIN_COST

    def height(self, point: Point) -> float:
        """How far `point` is above the shoulders, in trunk lengths."""
        return dot(self.up, towards(self.collar, point)) / self.trunk


def find_body(figure: Figure, twins: list[Twins]) -> Body | None:
    """The cheapest body; of several figures, that is the largest with the most flesh."""
    chains = [one for one in twins if one.length]
    chains.sort(key=lambda one: not any(joint in figure.pinned for pair in one.pairs for joint in pair))
    as_arms = cache(lambda i: read_arms(figure, chains[i]))
    best, least, longest = None, math.inf, 0.0
    for one in chains[:_TRIED]:
        if one.length < 0.2 * longest or not (legs := read_legs(figure, one, twins)):
            continue
        root = figure.points[one.pairs[0][0]]
        near = [i for i, other in enumerate(chains) if other is not one and other.length > _SHORTEST_ARM * legs.length]
        near.sort(key=lambda i: math.dist(root, figure.points[chains[i].pairs[0][0]]) / chains[i].length)
        for arms in filter(None, map(as_arms, near[:_TRIED])):
            if (body := _joined(figure, legs, arms)) and (cost := body.cost - _prominence(figure, body)) < least:
                best, least = body, cost
                longest = legs.length if body.cost < _PLAIN_COST else 0.0
    return best


def _joined(figure: Figure, legs: Limbs, arms: Limbs) -> Body | None:
    """The body that these make, unless one pair grows from the other or there is no trunk between them."""
    above_legs, above_arms = figure.line(legs.twins.fork), figure.line(arms.twins.fork)
    in_legs = {joint for pair in legs.twins.pairs for joint in pair}
    if not in_legs.isdisjoint([*above_arms, *arms.twins.pairs[0]]) or not set(arms.twins.pairs[0]).isdisjoint(
        above_legs
    ):
        return None
    hips, shoulders = ([figure.points[joint] for joint in one.twins.pairs[one.upper]] for one in (legs, arms))
    pelvis, collar = mix(hips[0], hips[1]), mix(shoulders[0], shoulders[1])
    if (trunk := math.dist(pelvis, collar)) <= _SHORTEST_TRUNK * legs.length:
        return None
    up, across, arms_across = direction(pelvis, collar), direction(*hips[::-1]), direction(*shoulders[::-1])
    if (twist := degrees(across, arms_across)) > 90:
        arms, twist = arms.swapped(), 180 - twist
    stoop = _stoop(figure, legs, arms, trunk)
    raised = max(80 - degrees(up, arms.reach(figure, 0)), 0)
    cost = legs.cost + arms.cost + surprise(stoop / 20, raised / 20, twist / 15, (90 - degrees(across, up)) / 8)
    cost += surprise(off(trunk / legs.length, 0.7, 0.45), off(arms.length / legs.length, 0.72, 0.3))
    # Arms hang beside the joint that carries them: wings and capes start behind it, and hair hangs below it.
    carrier = towards(collar, figure.points[arms.twins.fork])
    cost += surprise(dot(carrier, cross(across, up)) / trunk / 0.08, max(dot(carrier, up) / trunk - 0.1, 0) / 0.1)
    cost += 4.0 * (stoop > 60 and arms.twins.fork == legs.twins.fork)  # a beast has a backbone; this is a skirt
    cost += 4.0 * (arms.twins.fork in above_legs[:-1])  # trees grow from the hips, seldom from the chest
    return Body(legs, arms, pelvis, collar, across, stoop, cost)


def _stoop(figure: Figure, legs: Limbs, arms: Limbs, trunk: float) -> float:
    """The mean angle between a leg and the trunk, by where the limbs start or by the backbone, whichever is more."""
    lines = [towards(_root(figure, arms), _root(figure, legs))]
    if (
        legs.twins.fork in figure.line(arms.twins.fork)
        and figure.distance(arms.twins.fork, legs.twins.fork) > trunk / 2
    ):
        lines.append(towards(figure.points[arms.twins.fork], figure.points[legs.twins.fork]))
    return max(sum(degrees(line, legs.reach(figure, side)) for side in (0, 1)) / 2 for line in lines)


def _root(figure: Figure, limbs: Limbs) -> Point:
    """The point between the first joints at which the two chains have parted."""
    pairs = limbs.twins.pairs
    parted = (pair for pair in pairs if figure.distance(*pair) >= 0.2 * figure.distance(*pairs[limbs.upper]))
    return figure.middle(next(parted))


def _prominence(figure: Figure, body: Body) -> float:
    """What a body gains over the others in the rig by its size and its flesh."""
    flesh = sum(figure.mass[joint] for limbs in (body.legs, body.arms) for joint in limbs.joints(0))
    return 3 * math.log(body.legs.length) + 0.5 * math.log(flesh + 1e-3)
