"""What is wrong with a linkage's pose, as a cost, as rows of errors, and as their Jacobian.

Distances are counted in reaches, so that nothing depends on the character's size.
"""

import math
from typing import Any

from supple.ik.link_kernels import ZERO, X, Y, Z, length, put, quat, times, way_round
from supple.ik.linkage import TURN, Linkage
from supple.ik.pose_kernels import plus, vec
from supple.ik.work import Settings, Task, Work
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine
from supple.maths.kernels import Vec
from supple.model import shape_kernels as shapes

LEVER = 0.3  # reaches that count as much as a radian
_FIRM = 6.0  # the weight of pins, obstacles and balance, beside a goal's 1
_MARGIN = 0.003  # reaches; what must be kept out is pushed this much further


@inline
def gaps(work: Work, end: int) -> tuple[Vec, Vec]:
    """The move and the turn that would bring an end to its goal, where it has one."""
    frame, goal = work.ends[end], work.goals[end]
    move = plus(vec(goal["position"]), vec(frame["place"]), -1.0) if goal["weight"] else ZERO
    return move, way_round(quat(frame["turn"]), quat(goal["rotation"])) if goal["rotation_weight"] else ZERO


@inline
def _add(work: Work, count: int, link: int, firm: bool, error: float, gap: float, push: tuple[Vec, Vec, Vec]) -> int:
    if count == len(work.rows):
        return count
    row = work.rows[count]
    row["link"], row["firm"], row["error"], row["gap"] = link, firm, error, gap
    put(row["point"], push[0])
    put(row["force"], push[1])
    put(row["torque"], push[2])
    return count + 1


@inline
def _eased(gap: float, weight: float, most: float) -> tuple[float, float]:
    """Huber's cost for a `gap`, and the weight on its rows that gives that cost's slope."""
    if gap <= most:
        return weight * gap * gap, math.sqrt(weight)
    return weight * most * (2 * gap - most), math.sqrt(weight * most / gap)


@routine
def measure(linkage: Linkage, settings: Settings, task: Task, work: Work) -> tuple[float, int, bool, bool]:
    """Fill `work.rows`. Gives the cost, the count of rows, whether the goals are met, and whether all else is."""
    cost, count, met = 0.0, 0, True
    for i in range(len(work.ends)):
        end, goal, point = linkage.ends[i], work.goals[i], vec(work.ends[i]["place"])
        (move, turn), firm = gaps(work, i), end["pinned"] != 0
        distance, angle = length(move), length(turn)
        met = met and distance <= settings.tolerance and angle <= settings.angle_tolerance
        most, strength = (math.inf, _FIRM**2) if firm else (settings.most_pull, 1.0)
        if goal["weight"]:
            gap = distance / linkage.reach
            own, weight = _eased(gap, strength * goal["weight"], most)
            cost += own
            for axis in (X, Y, Z):
                force = times(axis, weight / linkage.reach)
                count = _add(work, count, end["link"], firm, k.dot(force, move), gap, (point, force, ZERO))
        if goal["rotation_weight"]:
            own, weight = _eased(LEVER * angle, strength * goal["rotation_weight"], most)
            cost += own
            for axis in (X, Y, Z):
                torque = times(axis, LEVER * weight)
                count = _add(work, count, end["link"], firm, k.dot(torque, turn), LEVER * angle, (point, ZERO, torque))
    goal_rows = count
    if len(task.shapes):
        count = _obstacles(linkage, task.shapes, work, count)
    if settings.footing >= 0 or settings.effort:
        centre = weigh(linkage, work)
        cost += settings.effort * (1 + (centre[1] - work.links[0]["place"][1]) / linkage.reach)
        if settings.footing >= 0:
            out = off_support(work, centre)
            beyond = length(out) - work.support[2, 0]
            count = _keep_out(linkage, work, count, -1, centre, times(k.unit(out), -1.0), beyond)
    clear = True
    for i in range(goal_rows, count):
        cost, clear = cost + work.rows[i]["error"] ** 2, clear and work.rows[i]["gap"] <= _MARGIN
    if settings.spring:
        for i in range(len(work.values)):
            stretch = times(plus(vec(work.values[i]), vec(work.preferred[i]), -1.0), 1 / task.give[i])
            cost += settings.spring * k.dot(stretch, stretch) * (linkage.links[i]["leader"] < 0)
    return cost, count, met, clear


@inline
def _keep_out(linkage: Linkage, work: Work, count: int, link: int, point: Vec, normal: Vec, depth: float) -> int:
    gap = depth / linkage.reach + _MARGIN
    if gap <= 0:
        return count
    return _add(work, count, link, True, _FIRM * gap, gap, (point, times(normal, _FIRM / linkage.reach), ZERO))


@routine
def _obstacles(linkage: Linkage, solids: Floats, work: Work, count: int) -> int:
    """A row for each bone in each solid. A bone runs to a link or an end from the link that holds it."""
    links = len(linkage.links)
    for i in range(links + len(linkage.ends)):
        holder = linkage.links[i]["parent"] if i < links else linkage.ends[i - links]["link"]
        if holder < 0:
            continue
        start = vec(work.links[holder]["place"])
        bone = plus(vec((work.links[i] if i < links else work.ends[i - links])["place"]), start, -1.0)
        span = length(bone)
        for solid in solids:
            room = shapes.surface(solid, plus(start, bone, 0.5))[0] - span / 2 - linkage.thickness
            if span > 1e-9 * linkage.reach and room < _MARGIN * linkage.reach:
                share, distance, normal = shapes.deepest(solid, start, bone)
                if share > 0 or _can_shift(linkage, holder):
                    point = plus(start, bone, share)
                    count = _keep_out(linkage, work, count, holder, point, normal, linkage.thickness - distance)
    return count


@inline
def _can_shift(linkage: Linkage, link: int) -> bool:
    """Whether anything moves a link's place. A robot's base may stand in the ground."""
    link = linkage.links[link]["parent"] if linkage.links[link]["kind"] == TURN else link
    while link >= 0 and vec(linkage.links[link]["columns"]) == (-1.0, -1.0, -1.0):
        link = linkage.links[link]["parent"]
    return link >= 0


@routine
def weigh(linkage: Linkage, work: Work) -> Vec:
    """Find the mass and the moment of what each link carries, and give the centre of the whole."""
    whole = ZERO
    for i in range(len(work.links)):
        link, frame = linkage.links[i], work.links[i]
        centre = plus(vec(frame["place"]), k.rotate(quat(frame["turn"]), vec(link["centre"])), 1.0)
        frame["mass"], whole = link["mass"], plus(whole, centre, link["mass"])
        put(frame["moment"], times(centre, link["mass"]))
    for i in range(len(work.links) - 1, 0, -1):
        if linkage.links[i]["parent"] >= 0:
            frame, parent = work.links[i], work.links[linkage.links[i]["parent"]]
            parent["mass"] += frame["mass"]
            put(parent["moment"], plus(vec(parent["moment"]), vec(frame["moment"]), 1.0))
    return whole


@inline
def off_support(work: Work, point: Vec) -> Vec:
    """The way along the ground to `point` from the line between the feet."""
    start, level = vec(work.support[0]), (point[0], 0.0, point[2])
    span, way = plus(vec(work.support[1]), start, -1.0), plus(level, start, -1.0)
    return plus(way, span, -min(max(k.dot(way, span) / max(k.dot(span, span), 1e-300), 0.0), 1.0))


@inline
def _project(link: Any, frame: Any, give: float, force: Vec, torque: Vec, out: Floats) -> None:
    """Add what a `force`, and a `torque` about the link, do to each of its values."""
    push = torque if link["kind"] == TURN else force
    for axis in range(3):
        if link["columns"][axis] >= 0:
            out[link["columns"][axis]] += give * link["factor"] * k.dot(vec(frame["axes"][axis]), push)


@routine
def _push_mass(linkage: Linkage, task: Task, work: Work, force: Vec, out: Floats) -> None:
    for i in range(len(work.links)):
        frame = work.links[i]
        torque = k.cross(plus(vec(frame["moment"]), vec(frame["place"]), -frame["mass"]), force)
        _project(linkage.links[i], frame, task.give[i], times(force, frame["mass"]), torque, out)


@routine
def differentiate(linkage: Linkage, settings: Settings, task: Task, work: Work, count: int) -> None:
    """Fill `count` rows of the Jacobian, and the next with the pull of the energy. Columns are times their `give`."""
    for i in range(count + 1):
        for column in range(linkage.columns):
            work.jacobian[i, column] = 0
    for i in range(count):
        row, out = work.rows[i], work.jacobian[i]
        link, point, force, torque = row["link"], vec(row["point"]), vec(row["force"]), vec(row["torque"])
        if link < 0:
            _push_mass(linkage, task, work, force, out)
        while link >= 0:
            frame = work.links[link]
            about_link = plus(torque, k.cross(plus(point, vec(frame["place"]), -1.0), force), 1.0)
            _project(linkage.links[link], frame, task.give[link], force, about_link, out)
            link = linkage.links[link]["parent"]
    pull = work.jacobian[count]
    if settings.effort:
        _push_mass(linkage, task, work, times(Y, -settings.effort / 2 / linkage.reach), pull)
    for i in range(len(work.links) if settings.spring else 0):
        for axis, column in enumerate(linkage.links[i]["columns"]):
            if column >= 0 and linkage.links[i]["leader"] < 0:
                pull[column] += settings.spring * (work.preferred[i, axis] - work.values[i, axis]) / task.give[i]
