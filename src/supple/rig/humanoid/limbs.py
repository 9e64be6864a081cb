"""Twins read as a pair of legs or of arms: where the two long bones begin and end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.points import Point, degrees, mix, off, surprise, towards
from supple.rig.humanoid.twins import Twins


class Kind(NamedTuple):
    """What is usual for a limb. Lengths are shares of its two long bones together."""

    parts: tuple[str, str, str]
    balance: float  # the upper bone over the lower
    width: float  # between the two sides' upper joints
    width_spread: float


LEG = Kind(("UpperLeg", "LowerLeg", "Foot"), balance=1.0, width=0.28, width_spread=0.8)
ARM = Kind(("UpperArm", "LowerArm", "Hand"), balance=1.08, width=0.7, width_spread=0.5)

_COINCIDENT = 0.012  # of a chain's length
_DETACHED_FOOT = 1.0


@dataclass(frozen=True)
class Limbs:
    """One reading of twins.

    Attributes:
        twins: the chains, with the feet joined on if those hang elsewhere in the tree.
        upper, lower, end: the places in them of hip, knee and ankle, or of shoulder, elbow and wrist.
            An arm may stop at the elbow, and then has no end.
        length: of the two long bones together.
        cost: how unlikely the reading is.
    """

    twins: Twins
    upper: int
    lower: int
    end: int | None
    length: float
    cost: float

    def joints(self, side: int) -> list[int]:
        """The upper and lower joints of chain 0 or 1, and its end if it has one."""
        return [self.twins.pairs[place][side] for place in (self.upper, self.lower, self.end) if place is not None]

    def reach(self, figure: Figure, side: int) -> Point:
        """The vector from the first to the last of those joints."""
        joints = self.joints(side)
        return towards(figure.points[joints[0]], figure.points[joints[-1]])

    def swapped(self) -> "Limbs":
        """The same with the two chains in the other order."""
        return replace(self, twins=replace(self.twins, pairs=[(b, a) for a, b in self.twins.pairs]))


def read_arms(figure: Figure, twins: Twins) -> Limbs | None:
    """The likeliest reading of `twins` as arms."""
    return _Chain(figure, twins, ARM).best()


def read_legs(figure: Figure, twins: Twins, others: Sequence[Twins]) -> Limbs | None:
    """The likeliest reading of `twins` as legs, whose feet may be among the `others`."""
    readings = [_Chain(figure, twins, LEG).best()]
    if not readings[0] or readings[0].cost > 0 or figure.tips[readings[0].joints(0)[2]]:
        for joined in _with_detached_feet(figure, twins, others):
            if legs := _Chain(figure, joined, LEG).best():
                readings.append(replace(legs, cost=legs.cost + _DETACHED_FOOT))
    return min(filter(None, readings), key=lambda legs: legs.cost, default=None)


def _with_detached_feet(figure: Figure, twins: Twins, others: Sequence[Twins]) -> Iterator[Twins]:
    """A rig made for IK may hang its feet from the root, each about a thigh's length beyond the knee."""
    pairs = [pair for pair in twins.pairs if not figure.tips[pair[0]]]
    if not 2 <= len(pairs) <= 5:
        return
    above = set(figure.line(twins.fork))
    hip, knee = pairs[0][0], pairs[-1]
    for feet in others:
        if feet.fork in above and feet is not twins and not figure.bare[feet.pairs[0][0]]:
            a, b = feet.pairs[0]
            crossed = figure.distance(knee[0], a) > figure.distance(knee[0], b)
            onward = [(b, a) if crossed else (a, b) for a, b in feet.pairs]
            thigh, shin = figure.distance(hip, knee[0]), figure.distance(knee[0], onward[0][0])
            if shin < 2 * thigh < 2 * figure.distance(hip, onward[0][0]) and feet.length < thigh + shin:
                yield replace(twins, pairs=pairs + onward, length=twins.length + shin + feet.length)


class _Chain:
    """Twins as stations: runs of joints that lie at one point, of which one gets the role.

    Attributes:
        stations: the places in the chain of each one's joints.
        points: for either side, where the stations are; an arm has one more where its mesh ends.
        run: the distance along the chain to each of those points.
        fans: whether digits start at each.
    """

    def __init__(self, figure: Figure, twins: Twins, kind: Kind) -> None:
        self.figure, self.twins, self.kind = figure, twins, kind
        self.stations = [[0]]
        for place, (before, pair) in enumerate(pairwise(twins.pairs), 1):
            if figure.distance(before[0], pair[0]) > _COINCIDENT * twins.length:
                self.stations.append([])
            self.stations[-1].append(place)
        self.points = [[figure.points[twins.pairs[station[0]][side]] for station in self.stations] for side in (0, 1)]
        if kind is ARM and (ends := self._fleshy_ends()):
            for points, end in zip(self.points, ends, strict=True):
                points.append(end)
        self.run = [0.0, *accumulate(self._span(i, i + 1) for i in range(len(self.points[0]) - 1))]
        self.fans = [*(all(map(self._fans_out, twins.pairs[station[0]])) for station in self.stations), False]
        for i in range(len(self.stations) - 1):  # the digits may share a short bone in the palm
            self.fans[i] |= self.fans[i + 1] and self.run[i + 1] - self.run[i] < 0.05 * twins.length

    def best(self) -> Limbs | None:
        """The cheapest choice of three stations."""
        uppers, lowers, ends = ([self._pick(s, part) for s in range(len(self.stations))] for part in self.kind.parts)
        ends.append((2.0, -1))  # where the flesh ends, with no joint there
        run, options = self.run, []
        for i, j, k in combinations(range(len(run)), 3):
            named = uppers[i][0] + lowers[j][0] + ends[k][0]
            upper, lower = run[j] - run[i], run[k] - run[j]
            if named < -2.5 or (upper + lower > 0.3 * run[-1] and upper < 3 * lower < 9 * upper):
                cost, length = self._shape(i, j, k)
                options.append((cost + named, length, uppers[i][1], lowers[j][1], ends[k][1]))
        if self.kind is ARM and len(run) == len(self.stations) > 1:
            i, j = len(run) - 2, len(run) - 1  # the arm may stop at the elbow, with nothing to show how long it is
            length = 2 * (run[j] - run[i])
            cost = 3.0 + self._placing(i, length, run[-1] + length / 2) + uppers[i][0] + lowers[j][0]
            options.append((cost, length, uppers[i][1], lowers[j][1], -1))
        if not options:
            return None
        cost, length, upper, lower, end = min(options)
        return Limbs(self.twins, upper, lower, None if end < 0 else end, length, cost + self._doubt())

    def _doubt(self) -> float:
        """The cost of the chain as a whole: limbs match each other, and are not cut in equal parts as hair is."""
        steps = [b - a for a, b in pairwise(self.run[: len(self.stations)])]
        is_strand = len(steps) > 2 and min(steps) > 0.95 * max(steps)
        return 2 * surprise(self.twins.mismatch / 0.05) + 2.0 * is_strand

    def _shape(self, i: int, j: int, k: int) -> tuple[float, float]:
        """The cost of these stations by their geometry, and the limb's length."""
        upper, lower = self._span(i, j), self._span(j, k)
        length = upper + lower
        if not upper or not lower:
            return math.inf, 1.0
        kink = (self.run[k] - self.run[i]) / length - 1  # a joint in the middle of a bone lies on its line
        cost = surprise(off(upper / lower, self.kind.balance, 0.25)) + 40 * kink + 0.1 * (k - i - 2)
        # A twist bone starts well inside its limb; a joint near either end is the shoulder or the wrist itself.
        cost += (self.run[i + 1] - self.run[i] < 0.19 * upper) + (self.run[k] - self.run[k - 1] < 0.3 * lower)
        cost += 1.5 * (any(self.fans[j + 1 : k]) - self.fans[k])  # digits start at the wrist or ankle
        cost += self._placing(i, length, self.run[-1])
        if self.kind is LEG:
            # The thigh turns away from the pelvis, and the foot from the shin.
            cost += (i > 0 and self._turn(i - 1, i, j) < 12) - min(self._turn(j, k, -1) / 45, 1.0)
        elif k == len(self.stations) - 1 and k > j + 1:
            cost += 1.2  # a hand and its tip are commoner than a twist bone and a bare wrist
        return cost, length

    def _placing(self, i: int, length: float, whole: float) -> float:
        """The two long bones make up most of a limb, and start at a usual distance from the other side's."""
        width = math.dist(self.points[0][i], self.points[1][i])
        return 4 * (1 - length / whole) + surprise(off(width / length, self.kind.width, self.kind.width_spread))

    def _pick(self, station: int, part: str) -> tuple[float, int]:
        """The cost of the joint at `station` that suits `part` best, and its place."""
        figure, is_end, options = self.figure, part == self.kind.parts[2], []
        for place in self.stations[station]:
            a, b = self.twins.pairs[place]
            cost = (figure.cost(a, part) + figure.cost(b, part)) / 2
            cost += 0.3 * (figure.skinned and not figure.mass[a]) + (0.5 if is_end else 2.0) * figure.bare[a]
            # An end must carry all the digits; any other joint should have all the turns above it in its own.
            options.append((cost + figure.tips[a] + (1e-3 if is_end else -1e-3) * place, place))
        return min(options)

    def _fans_out(self, joint: int) -> bool:
        """Whether digits leave the point where `joint` is, as its children or as its siblings."""
        figure, near = self.figure, _COINCIDENT * self.twins.length
        siblings, digits = (
            [child for child in figure.children[parent][:8] if figure.children[child]]
            for parent in (figure.parents[joint], joint)
        )
        if sum(figure.distance(sibling, joint) < near for sibling in siblings) > 1:
            return True
        if len(digits) == 2:  # a hand and a thumb that start together fan out there, at the end of a twist bone
            return figure.distance(*digits) > near or figure.lengths[digits[0]] < near
        return len(digits) > 2

    def _fleshy_ends(self) -> list[Point]:
        """Where the mesh stops beyond each chain's last joint, if that has a mesh."""
        figure, last = self.figure, self.twins.pairs[-1]
        if not all(figure.mass[joint] for joint in last):
            return []
        return [mix(figure.points[joint], figure.centres[joint], 1.6) for joint in last]

    def _turn(self, i: int, j: int, k: int) -> float:
        """By how many degrees the way from station `i` to `k` turns at `j`."""
        points = self.points[0]
        return degrees(towards(points[i], points[j]), towards(points[j], points[k]))

    def _span(self, i: int, j: int) -> float:
        a, b = self.points
        return (math.dist(a[i], a[j]) + math.dist(b[i], b[j])) / 2
