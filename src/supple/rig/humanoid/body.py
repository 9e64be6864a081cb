"""The legs and arms that together make the likeliest body, and whether that body is a humanoid's."""

import math
from dataclasses import dataclass
from functools import cache

from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.limbs import Limbs, read_arms, read_legs
from supple.rig.humanoid.points import Point, degrees, direction, dot, mix, surprise, towards
from supple.rig.humanoid.twins import Twins

_TRIED = 24  # twins read as legs, and for each of those as arms
_SHORTEST = 0.12  # of an arm, over a leg
_MOST_STOOP = 60.0  # degrees between the trunk and the legs
_WORST_COST = 20.0
_NUMBERS = {4: "four", 6: "six", 8: "eight", 10: "ten"}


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

    @property
    def up(self) -> Point:
        return direction(self.pelvis, self.collar)

    @property
    def trunk(self) -> float:
        """The distance from hips to shoulders."""
        return math.dist(self.pelvis, self.collar)

    @property
    def is_at_ease(self) -> bool:
        """Whether it stands so plainly like a person that no other pose need be looked at."""
        return self.stoop < 30 and self.cost < _WORST_COST / 3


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
        near = [i for i, other in enumerate(chains) if other is not one and other.length > _SHORTEST * legs.length]
        near.sort(key=lambda i: math.dist(root, figure.points[chains[i].pairs[0][0]]) / chains[i].length)
        for arms in filter(None, map(as_arms, near[:_TRIED])):
            if (body := _joined(figure, legs, arms)) and (cost := body.cost - _prominence(figure, body)) < least:
                best, least = body, cost
                longest = legs.length if body.cost < _WORST_COST / 2 else 0.0
    return best


def objection(figure: Figure, twins: list[Twins], body: Body | None) -> str | None:
    """Why `body` is no humanoid, or None if it is one."""
    limbs = _count_limbs(figure, twins)
    if limbs > 4 and (not body or (body.stoop > 35 and body.cost > _WORST_COST / 2)):
        return f"it has {_NUMBERS.get(limbs, limbs)} limbs"
    if not body:
        return "it has no pair of arms and pair of legs that bend at an elbow and a knee"
    if all("Wing" in figure.hints[joint].parts for joint in body.arms.joints(0)):
        return "its arms are wings"
    if any(_is_stood_on(figure, body, other) for other in twins[:_TRIED]):
        return "it stands on four legs"
    if body.stoop > _MOST_STOOP:
        return "its trunk lies level, like a bird's or a beast's"
    if body.cost > _WORST_COST:
        return "its limbs are not placed or proportioned like a person's"
    return None


def _joined(figure: Figure, legs: Limbs, arms: Limbs) -> Body | None:
    above_legs, above_arms = figure.line(legs.twins.fork), figure.line(arms.twins.fork)
    feet = {joint for pair in legs.twins.pairs for joint in pair}
    if not feet.isdisjoint([*above_arms, *arms.twins.pairs[0]]) or not set(arms.twins.pairs[0]).isdisjoint(above_legs):
        return None  # one pair grows from the other
    hips, shoulders = ([figure.points[joint] for joint in one.twins.pairs[one.upper]] for one in (legs, arms))
    across, arms_across = direction(hips[1], hips[0]), direction(shoulders[1], shoulders[0])
    if dot(across, arms_across) < 0:
        arms = arms.swapped()
    pelvis, collar = mix(*hips), mix(*shoulders)
    down = direction(collar, pelvis)
    stoop = sum(degrees(down, _reach(figure, legs, side)) for side in (0, 1)) / 2
    raised = max(degrees(down, _reach(figure, arms, 0)) - 100, 0)
    twist = math.degrees(math.acos(min(abs(dot(across, arms_across)), 1)))
    lean = 90 - degrees(across, down)
    cost = legs.cost + arms.cost + _angles(stoop / 25, raised / 30, twist / 20, lean / 12)
    cost += surprise(math.dist(pelvis, collar) / legs.length, 0.7, 0.55) + surprise(
        arms.length / legs.length, 0.72, 0.4
    )
    cost += 4.0 * (arms.twins.fork in above_legs[:-1])  # trees grow from the hips, seldom from the chest
    return Body(legs, arms, pelvis, collar, across, stoop, cost)


def _angles(*deviations: float) -> float:
    """The cost of angles, each over its usual spread. It grows slowly far out, as poses do vary."""
    return sum(2 * math.log1p(deviation**2 / 4) * 2 for deviation in deviations)


def _reach(figure: Figure, limbs: Limbs, side: int) -> Point:
    joints = limbs.joints(side)
    return towards(figure.points[joints[0]], figure.points[joints[-1]])


def _prominence(figure: Figure, body: Body) -> float:
    flesh = sum(figure.mass[joint] for limbs in (body.legs, body.arms) for joint in limbs.joints(0))
    return 3 * math.log(body.legs.length) + math.log(body.arms.length) + 0.5 * math.log(flesh + 1e-3)


def _is_stood_on(figure: Figure, body: Body, other: Twins) -> bool:
    """Whether `other` comes down to the floor that the feet stand on, from a part of the trunk far from the hips."""
    if len(other.pairs) < 3 or other.pairs[0] == body.legs.twins.pairs[0] or other.fork not in _trunk(figure, body):
        return False
    top, bottom, feet = (
        mix(*(figure.points[joint] for joint in pair))
        for pair in (other.pairs[0], other.pairs[-1], body.legs.twins.pairs[-1])
    )
    down, height = direction(body.pelvis, feet), math.dist(body.pelvis, feet)
    apart = towards(body.pelvis, top)
    aside = math.sqrt(max(dot(apart, apart) - dot(apart, down) ** 2, 0))
    upright = degrees(down, towards(top, bottom)) < 30
    return upright and aside > 0.5 * height and abs(dot(down, towards(feet, bottom))) < 0.3 * height


def _trunk(figure: Figure, body: Body) -> set[int]:
    return {*figure.line(body.legs.twins.fork), *figure.line(body.arms.twins.fork)} - {-1}


def _count_limbs(figure: Figure, twins: list[Twins]) -> int:
    """The chains that are about as long as the longest twins, also where several share a first joint."""
    count = 0
    for one in twins:
        if len(one.pairs) >= 3 and one.length > 0.6 * twins[0].length and not figure.bare[one.pairs[0][0]]:
            branches = (figure.children[joint] for joint, _ in one.pairs)
            count += 2 + 2 * sum(
                figure.heft[child] > 0.6 * one.length for children in branches for child in children[1:]
            )
    return count
