"""What is wrong with a linkage's pose, as a cost, as rows of errors, and as their Jacobian.

Distances are counted in reaches, so that nothing depends on the character's size.
"""

from typing import Any, NamedTuple

from supple.ik.iterative.link_kernels import way_round
from supple.ik.iterative.linkage import TURN, Linkage
from supple.ik.iterative.work import Settings, Task, Work
from supple.ik.tuple_kernels import ZERO, X, Y, Z, length, plus, put, quat, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine
from supple.maths.kernels import Vec
from supple.maths.lane_kernels import scaled
from supple.model import shape_kernels as shapes

LEVER = 0.3  # reaches that count as much as a radian
_FIRM = 36.0  # the weight of pins, obstacles and balance, beside a goal's 1
_MARGIN = 0.003  # reaches; what must be kept out is pushed this much further
_NEAR = 0.25  # reaches within which an obstacle has a row, in case the next step should meet it


class Standing(NamedTuple):
    """The sum of the errors' squares; the count of rows, the goals' first; and what is as it should be."""

    cost: float
    goal_rows: int
    rows: int
    met: bool  # all goals
    held: bool  # the pins
    clear: bool  # obstacles and balance


@inline
def gaps(work: Work, end: int) -> tuple[Vec, Vec]:
    """The move and the turn that would bring an end to its goal, where it has one."""
    frame, goal = work.ends[end], work.goals[end]
    move = plus(vec(goal["position"]), vec(frame["place"]), -1.0) if goal["weight"] else ZERO
    return move, way_round(quat(frame["turn"]), quat(goal["rotation"])) if goal["rotation_weight"] else ZERO


@inline
def _add(work: Work, count: int, link: int, error: float, gap: float, weight: float, push: tuple[Vec, Vec, Vec]) -> int:
    """A `weight` of 0 is for a firm row."""
    if count == len(work.rows):
        return count
    row = work.rows[count]
    row["link"], row["error"], row["gap"], row["weight"], row["firm"] = link, error, gap, weight or _FIRM, not weight
    put(row["point"], push[0])
    put(row["force"], push[1])
    put(row["torque"], push[2])
    return count + 1


@routine
def measure(linkage: Linkage, settings: Settings, task: Task, work: Work) -> Standing:
    """Fill `work.rows` from the links as they are placed."""
    count, met, held = 0, True, True
    for i in range(len(work.ends)):
        end, goal, point = linkage.ends[i], work.goals[i], vec(work.ends[i]["place"])
        (move, turn), free = gaps(work, i), not end["pinned"]
        distance, angle = length(move), length(turn)
        near = distance <= settings.tolerance and angle <= settings.angle_tolerance
        met, held = met and near, held and (near or free)
        for axis in (X, Y, Z):
            if goal["weight"]:
                push, gap = (point, scaled(axis, 1 / linkage.reach), ZERO), distance / linkage.reach
                count = _add(work, count, end["link"], k.dot(push[1], move), gap, free * goal["weight"], push)
            if goal["rotation_weight"]:
                push, gap = (point, ZERO, scaled(axis, LEVER)), LEVER * angle
                count = _add(work, count, end["link"], k.dot(push[2], turn), gap, free * goal["rotation_weight"], push)
    goal_rows = count
    if settings.footing >= 0:
        centre = weigh(linkage, work)
        out = off_support(work, centre)
        count = _keep_out(linkage, work, count, -1, centre, scaled(k.unit(out), -1.0), length(out) - work.support[2, 0])
    if len(task.shapes):
        count = _obstacles(linkage, task.shapes, work, count)
    cost, clear = 0.0, count < len(work.rows)  # with no room left, an obstacle may have gone unseen
    for i in range(count):
        error = work.rows[i]["error"] if i < goal_rows else max(work.rows[i]["error"], 0.0)
        cost, clear = cost + work.rows[i]["weight"] * error * error, clear and (i < goal_rows or error <= _MARGIN)
    return Standing(cost, goal_rows, count, met, held, clear)


@inline
def _keep_out(linkage: Linkage, work: Work, count: int, link: int, point: Vec, normal: Vec, depth: float) -> int:
    error = depth / linkage.reach + _MARGIN
    if error < -_NEAR:
        return count
    return _add(work, count, link, error, max(error, _MARGIN), 0.0, (point, scaled(normal, 1 / linkage.reach), ZERO))


@routine
def _obstacles(linkage: Linkage, solids: Floats, work: Work, count: int) -> int:
    """Rows for the far end of each bone near a solid, and for its deepest point. A bone leads to a link or an end."""
    links, reach = len(linkage.links), linkage.reach
    for i in range(links + len(linkage.ends)):
        holder = linkage.links[i]["parent"] if i < links else linkage.ends[i - links]["link"]
        if holder < 0:
            continue
        start, end = (
            vec(work.links[holder]["place"]),
            vec((work.links[i] if i < links else work.ends[i - links])["place"]),
        )
        bone = plus(end, start, -1.0)
        if length(bone) < 1e-9 * reach or not _can_move(linkage, holder):
            continue
        for solid in solids:
            distance, normal = shapes.surface(solid, end)
            count = _keep_out(linkage, work, count, holder, end, normal, linkage.thickness - distance)
            if distance - length(bone) - linkage.thickness < _NEAR * reach:
                share, distance, normal = shapes.deepest(solid, start, bone)
                if 0 < share < 1:
                    point = plus(start, bone, share)
                    count = _keep_out(linkage, work, count, holder, point, normal, linkage.thickness - distance)
    return count


@inline
def _can_move(linkage: Linkage, link: int) -> bool:
    """A robot's base may stand in the ground."""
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
        put(frame["moment"], scaled(centre, link["mass"]))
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
        _project(linkage.links[i], frame, task.give[i], scaled(force, frame["mass"]), torque, out)


@routine
def differentiate(linkage: Linkage, task: Task, work: Work, count: int, spring: float, effort: float) -> None:
    """Fill `count` rows of the Jacobian, and the pull of the energy. Each column is times its link's `give`."""
    for i in range(count):
        row, out = work.rows[i], work.jacobian[i]
        link, point, force, torque = row["link"], vec(row["point"]), vec(row["force"]), vec(row["torque"])
        for column in range(linkage.columns):
            out[column] = 0
        if link < 0:
            _push_mass(linkage, task, work, force, out)
        while link >= 0:
            frame = work.links[link]
            about_link = plus(torque, k.cross(plus(point, vec(frame["place"]), -1.0), force), 1.0)
            _project(linkage.links[link], frame, task.give[link], force, about_link, out)
            link = linkage.links[link]["parent"]
    for column in range(linkage.columns):
        work.pull[column] = 0
    if effort:
        weigh(linkage, work)
        _push_mass(linkage, task, work, scaled(Y, -effort / linkage.reach), work.pull)
    for i in range(len(work.links) if spring else 0):
        for axis, column in enumerate(linkage.links[i]["columns"]):
            if column >= 0 and linkage.links[i]["leader"] < 0:
                work.pull[column] += spring * (work.preferred[i, axis] - work.values[i, axis]) / task.give[i]
