"""The methods that need no Jacobian: CCD, FABRIK and torques. Each works on a chain, whose links come first."""

import math
from typing import Any

from supple.ik.iterative.error_kernels import LEVER, gaps
from supple.ik.iterative.link_kernels import copy, legalize, place, set_turn, turn_of
from supple.ik.iterative.linkage import SLIDE, Linkage
from supple.ik.iterative.work import CCD, TORQUE, Settings, Work
from supple.ik.tuple_kernels import ZERO, X, Y, Z, about, length, plus, put, quat, vec
from supple.maths import kernels as k
from supple.maths.jit import inline, routine
from supple.maths.kernels import Vec
from supple.maths.lane_kernels import scaled

_PATIENCE = 30  # rounds that bring the end no nearer
_IN_LINE = 1e-3  # the sine below which a bone lies along an axis


@routine
def iterate(linkage: Linkage, settings: Settings, work: Work) -> tuple[float, bool]:
    """Repeat a method until the goal is met or comes no nearer, and keep the best. Gives its cost, and if it is met."""
    place(linkage, work, 0)
    best, met = _cost(linkage, settings, work)
    last, idle, sensitivity, tip = best, 0, settings.sensitivity, linkage.ends[0]["link"]
    copy(work.values, work.kept)
    for sweep in range(settings.iterations):
        if met or idle >= _PATIENCE:
            break
        if settings.method == TORQUE:
            _apply_torques(linkage, work, tip, sensitivity)
        elif sweep == 0:  # carrying the whole chain to its goal first keeps a knee on the side to which it can bend
            for link in range(tip + 1):
                _aim(linkage, work, link, tip + 1)
        elif settings.method == CCD:
            for link in range(tip, -1, -1):
                _aim(linkage, work, link, tip + 1)
        else:
            _pull_back(linkage, work, tip)
            for link in range(tip + 1):
                _aim(linkage, work, link, link + 1)
        cost, met = _cost(linkage, settings, work)
        sensitivity = min(sensitivity * 1.2, 4 * settings.sensitivity) if cost < last else sensitivity * 0.7
        last, idle = cost, 0 if cost < best * (1 - 1e-6) else idle + 1
        if cost < best or met:
            best = cost
            copy(work.values, work.kept)
    copy(work.kept, work.values)
    return best, met


@inline
def _cost(linkage: Linkage, settings: Settings, work: Work) -> tuple[float, bool]:
    move, turn = gaps(work, 0)
    distance, angle = length(move), length(turn)
    met = distance <= settings.tolerance and angle <= settings.angle_tolerance
    return (distance / linkage.reach) ** 2 + (LEVER * angle) ** 2, met


@inline
def _is_ball(link: Any) -> bool:
    return bool(link["columns"][1] >= 0 and link["columns"][2] >= 0)


@inline
def _point(work: Work, link: int, tip: int) -> Vec:
    """A link's place; past the tip, the end's."""
    return vec((work.links[link] if link <= tip else work.ends[0])["place"])


@routine
def _pull_back(linkage: Linkage, work: Work, tip: int) -> None:
    """FABRIK's backward pass: the places at which the links are wanted, when the end is dragged to its goal."""
    goal, end = work.goals[0], work.ends[0]
    wanted, rigid = vec(goal["position"]), goal["rotation_weight"] > 0
    turn = k.multiply(quat(goal["rotation"]), k.inverse(quat(end["turn"])))
    for link in range(tip, -1, -1):
        here = vec(work.links[link]["place"])
        bone = plus(here, _point(work, link + 1, tip), -1.0)
        if rigid:  # the goal's rotation fixes the bones up to the first joint that can turn
            wanted, rigid = plus(wanted, k.rotate(turn, bone), 1.0), vec(linkage.links[link]["columns"]) == (-1, -1, -1)
        else:
            wanted = plus(wanted, k.unit(plus(here, wanted, -1.0)), length(bone))
        put(work.links[link]["wanted"], wanted)


@routine
def _fit(linkage: Linkage, work: Work, link: int, first: int, axis: Vec, swings: bool) -> tuple[Vec, float, Vec]:
    """How the places from `first` on, and the end's rotation, would have a link turn and slide.

    Gives the sum of now x wanted; that of now . wanted, across the `axis`; and the mean way to go.
    """
    tip, origin, goal = linkage.ends[0]["link"], vec(work.links[link]["place"]), work.goals[0]
    sine, cosine, way = ZERO, 0.0, ZERO
    for other in range(first, tip + 2):
        now = plus(_point(work, other, tip), origin, -1.0)
        wanted = plus(vec(work.links[other]["wanted"] if other <= tip else goal["position"]), origin, -1.0)
        sine, way = plus(sine, k.cross(now, wanted), 1.0), plus(way, plus(wanted, now, -1.0), 1 / (tip + 2 - first))
        cosine += k.dot(now, wanted) - k.dot(now, axis) * k.dot(wanted, axis)
        if other <= tip and swings and length(now) > 1e-6 * linkage.reach:
            return sine, cosine, way  # a ball joint can point its own bone exactly
    weight = goal["rotation_weight"] * (LEVER * linkage.reach) ** 2 / 2
    for own in (X, Y, Z):
        now, wanted = k.rotate(quat(work.ends[0]["turn"]), own), k.rotate(quat(goal["rotation"]), own)
        sine = plus(sine, k.cross(now, wanted), weight)
        cosine += weight * (k.dot(now, wanted) - k.dot(now, axis) * k.dot(wanted, axis))
    return sine, cosine, way


@routine
def _aim(linkage: Linkage, work: Work, i: int, first: int) -> None:
    """Move one link so that the places from `first` on come as near as they can to where they are wanted."""
    link, frame = linkage.links[i], work.links[i]
    for own in range(2, -1, -1):
        if link["columns"][own] < 0 or link["factor"] == 0 or (own == 1 and _is_ball(link)):
            continue
        swings = own == 2 and _is_ball(link)
        axis = k.unit(_fit(linkage, work, i, first, ZERO, True)[0] if swings else vec(frame["axes"][own]))
        sine, cosine, way = _fit(linkage, work, i, first, axis, swings)
        torque = k.dot(sine, axis)
        angle = math.atan2(torque, cosine) if math.hypot(torque, cosine) > 1e-9 * linkage.reach**2 else 0.0
        if swings:
            _turn(linkage, work, i, k.rotate(k.inverse(quat(frame["turn"])), scaled(axis, angle)))
        else:
            change = k.dot(way, axis) / abs(frame["size"][0]) if link["kind"] == SLIDE else angle
            _change(linkage, work, i, own, change)
        legalize(linkage, work.values)
        place(linkage, work, 0 if link["leader"] >= 0 else i)


@inline
def _turn(linkage: Linkage, work: Work, i: int, by: Vec) -> None:
    """Turn a ball joint by a rotation vector in its own axes."""
    values = work.values[i]
    set_turn(k.multiply(turn_of(linkage.links[i], values), about(k.unit(by), length(by))), values[0], values)


@inline
def _change(linkage: Linkage, work: Work, i: int, axis: int, by: float) -> None:
    """Change one value; a mimic's, through its leader."""
    link = linkage.links[i]
    work.values[link["leader"] if link["leader"] >= 0 else i, axis] += by / link["factor"]


@routine
def _apply_torques(linkage: Linkage, work: Work, tip: int, sensitivity: float) -> None:
    """Every joint's torque comes from the places as they are, which stay until all have been applied."""
    end = vec(work.ends[0]["place"])
    force = plus(vec(work.goals[0]["position"]), end, -1.0)
    for i in range(tip + 1):
        link, frame = linkage.links[i], work.links[i]
        origin, turn, bone = vec(frame["place"]), quat(frame["turn"]), ZERO
        for other in range(tip + 1, i, -1):
            way = plus(_point(work, other, tip), origin, -1.0)
            bone = way if length(way) > 1e-9 * linkage.reach else bone
        bone, lever = k.unit(bone), k.unit(plus(end, origin, -1.0))
        if _is_ball(link):
            x, y = _torque(k.rotate(turn, X), bone, lever, force), _torque(k.rotate(turn, Y), bone, lever, force)
            _turn(linkage, work, i, scaled((x, y, _torque(k.rotate(turn, Z), bone, lever, force)), sensitivity))
            continue
        for own in range(3):
            if link["columns"][own] >= 0 and link["factor"] != 0:
                axis = k.unit(vec(frame["axes"][own]))
                sliding = k.dot(axis, force) * linkage.reach / 2 / abs(frame["size"][0])
                torque = sliding if link["kind"] == SLIDE else _torque(axis, bone, lever, force)
                _change(linkage, work, i, own, torque * sensitivity)
    legalize(linkage, work.values)
    place(linkage, work, 0)


@inline
def _torque(axis: Vec, bone: Vec, lever: Vec, force: Vec) -> float:
    """|f| sin(a, f) sin(b, f) sign(cos(r, f)), with r = a x b. `lever` is b for a bone that lies along the axis."""
    if length(k.cross(axis, bone)) < _IN_LINE:
        bone = lever
    across = k.cross(axis, bone)
    turning = k.dot(across, k.unit(force))
    if abs(turning) < 1e-9:
        return 0.0
    return math.copysign(length(k.cross(axis, force)) * length(k.cross(bone, k.unit(force))), turning)
