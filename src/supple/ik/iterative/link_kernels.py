"""A linkage's kinematics: from a pose to values, from values to places, and back to a pose."""

import math
from typing import Any

from supple.ik.iterative.linkage import SHIFT, SLIDE, TURN, Linkage
from supple.ik.iterative.work import Work
from supple.ik.pose_kernels import Locals, located, move, orient
from supple.ik.tuple_kernels import NO_TURN, ZERO, X, Y, Z, length, plus, product, put, put4, quat, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec
from supple.maths.lane_kernels import scaled


@inline
def copy(source: Floats, target: Floats) -> None:
    """A set of values."""
    for i in range(len(source)):
        put(target[i], vec(source[i]))


@inline
def way_round(start: Quat, end: Quat) -> Vec:
    """Axis times angle, of the short turn in model space from one orientation to another."""
    x, y, z, w = k.multiply(end, k.inverse(start))
    sine = length((x, y, z))
    return scaled((x, y, z), math.copysign(2 * math.atan2(sine, abs(w)), w) / max(sine, 1e-300))


@inline
def turn_of(link: Any, values: Floats) -> Quat:
    """The turn that a link's `values` stand for."""
    if link["kind"] != TURN:
        return NO_TURN
    twist = math.sin(values[0] / 2), 0.0, 0.0, math.cos(values[0] / 2)
    if values[1] == 0 and values[2] == 0:
        return twist
    angle = math.sqrt(values[1] ** 2 + values[2] ** 2)
    share = math.sin(angle / 2) / max(angle, 1e-300)
    return k.multiply((0.0, values[1] * share, values[2] * share, math.cos(angle / 2)), twist)


@routine
def set_turn(turn: Quat, near: float, values: Floats) -> None:
    """The values for a `turn`, with the twist that is within half a turn of `near`."""
    x, y, z, w = turn
    upright, tilt = math.sqrt(x * x + w * w), math.sqrt(y * y + z * z)
    x, w = (x / upright, w / upright) if upright > 1e-12 else (0.0, 1.0)
    share = 2 * math.atan2(tilt, upright) / max(tilt, 1e-300)
    twist = (2 * math.atan2(x, w) - near + math.pi) % math.tau + near - math.pi
    put(values, (twist, (y * w - z * x) * share, (z * w + y * x) * share))


@inline
def oval(link: Any, first: float, second: float) -> tuple[float, float]:
    """A swing in shares of the most that there may be."""
    return first / max(link["swings"][0], 1e-300), second / max(link["swings"][1], 1e-300)


@routine
def legalize(linkage: Linkage, values: Floats) -> None:
    """Bring a set of values within the limits."""
    for i in range(len(values)):
        link, own = linkage.links[i], values[i]
        if link["kind"] != SHIFT:
            own[0] = min(max(own[0], link["low"]), link["high"])
            own[1], own[2] = own[1] * (link["swings"][0] > 0), own[2] * (link["swings"][1] > 0)
            u, v = oval(link, own[1], own[2])
            if u * u + v * v > 1:
                own[1], own[2] = own[1] / math.hypot(u, v), own[2] / math.hypot(u, v)
    for i in range(len(values)):
        link = linkage.links[i]
        if link["leader"] >= 0:
            followed = values[link["leader"], 0] * link["factor"] + link["offset"]
            values[i, 0] = min(max(followed, link["low"]), link["high"])


@routine
def slow_down(linkage: Linkage, work: Work, dt: float) -> None:
    """Take back as much of the move from the previous values as the speeds ask, from all links alike."""
    if dt == math.inf:
        return
    share = 1.0
    for i in range(len(work.values)):
        x, y, z = plus(vec(work.values[i]), vec(work.previous[i]), -1.0)
        speed, moved = linkage.links[i]["speed"], abs(x) + math.hypot(y, z)
        if speed < math.inf and moved * share > speed * dt:
            share = speed * dt / moved
    for i in range(len(work.values)):
        put(work.values[i], plus(scaled(vec(work.values[i]), share), vec(work.previous[i]), 1 - share))


@routine
def place(linkage: Linkage, work: Work, first: int) -> None:
    """Put the links from `first` on, and the ends, where `work.values` have them."""
    for i in range(first, len(work.links)):
        link, frame, values = linkage.links[i], work.links[i], work.values[i]
        origin, pre = vec(frame["arm"]), quat(frame["pre"])
        if link["parent"] >= 0:
            parent = work.links[link["parent"]]
            turn = quat(parent["turn"])
            origin, pre = plus(vec(parent["place"]), k.rotate(turn, origin), 1.0), k.multiply(turn, pre)
        turn = k.multiply(pre, turn_of(link, values))
        along = k.rotate(turn, X)
        if link["kind"] == SLIDE:
            along = scaled(along, frame["size"][0])
            origin = plus(origin, along, values[0])
        elif link["kind"] == SHIFT:
            origin = plus(origin, vec(values), 1.0)
        put(frame["place"], origin)
        put4(frame["turn"], turn)
        put(frame["axes"][0], along)
        if link["columns"][1] >= 0 or link["columns"][2] >= 0:
            _swing_axes(pre, (0.0, values[1], values[2]) if link["kind"] == TURN else ZERO, frame["axes"])
    for i in range(len(work.ends)):
        end, holder = work.ends[i], work.links[linkage.ends[i]["link"]]
        put(end["place"], plus(vec(holder["place"]), k.rotate(quat(holder["turn"]), vec(end["arm"])), 1.0))
        put4(end["turn"], k.multiply(quat(holder["turn"]), quat(end["pre"])))


@inline
def _swing_axes(pre: Quat, swing: Vec, axes: Floats) -> None:
    """The derivatives of the exponential map."""
    angle = max(length(swing), 1e-4)
    first, second = (1 - math.cos(angle)) / angle**2, (angle - math.sin(angle)) / angle**3
    for i, axis in enumerate((Y, Z)):
        across = k.cross(swing, axis)
        put(axes[i + 1], k.rotate(pre, plus(plus(axis, across, first), k.cross(swing, across), second)))


@inline
def _joint(work: Work, joint: int) -> tuple[Vec, Quat, Vec]:
    if joint < 0:
        return ZERO, NO_TURN, (1.0, 1.0, 1.0)
    frame = work.joints[joint]
    return vec(frame["place"]), quat(frame["turn"]), vec(frame["size"])


@inline
def _mirrored(q: Quat, signs: Floats) -> Quat:
    return q[0] * signs[0], q[1] * signs[1], q[2] * signs[2], q[3]


@routine
def _hang(linkage: Linkage, work: Work, holder: int, frame: Any, place: Vec, turn: Quat) -> None:
    """Fix a `frame` that is at `place` with this `turn` to a link, as that is in the pose."""
    origin, back = ZERO, NO_TURN
    if holder >= 0:
        link = linkage.links[holder]
        origin, orientation, _ = _joint(work, link["joint"])
        back = NO_TURN if link["kind"] == SHIFT else k.inverse(k.multiply(orientation, quat(link["frame"])))
    put(frame["arm"], k.rotate(back, plus(place, origin, -1.0)))
    put4(frame["pre"], k.multiply(back, turn))


@routine
def load(linkage: Linkage, pose: Locals, row: int, work: Work) -> None:
    """Take the linkage's shape, and its legal values as `work.loaded`, from a pose, whose arrays may have one row."""
    translations = pose.translations[min(row, len(pose.translations) - 1)]
    rotations, scales = pose.rotations[min(row, len(pose.rotations) - 1)], pose.scales[min(row, len(pose.scales) - 1)]
    for joint in linkage.needed:
        (origin, turn, size), frame = _joint(work, linkage.parents[joint]), work.joints[joint]
        own = _mirrored(quat(rotations[joint]), linkage.mirroring[joint])
        put(frame["place"], plus(origin, k.rotate(turn, product(size, vec(translations[joint]))), 1.0))
        put4(frame["turn"], k.multiply(turn, k.scale4(own, 1 / math.sqrt(k.dot4(own, own)))))
        put(frame["size"], product(size, vec(scales[joint])))
    for i in range(len(linkage.links)):
        link, frame, values = linkage.links[i], work.links[i], work.loaded[i]
        (origin, turn, size), (own_place, own_turn, _) = _joint(work, link["carrier"]), _joint(work, link["joint"])
        pre, volume = k.multiply(turn, quat(link["base"])), size[0] * size[1] * size[2]
        frame["size"][0] = math.copysign(abs(volume) ** (1 / 3), volume) if link["kind"] == SLIDE and volume else 1.0
        put(values, ZERO)
        if link["kind"] == TURN:
            set_turn(k.multiply(k.inverse(pre), k.multiply(own_turn, quat(link["frame"]))), link["middle"], values)
        elif link["kind"] == SLIDE:
            anchor = plus(origin, k.rotate(turn, product(size, vec(link["rest"]))), 1.0)
            values[0], own_place = k.dot(plus(own_place, anchor, -1.0), k.rotate(pre, X)) / frame["size"][0], anchor
        _hang(linkage, work, link["parent"], frame, own_place, NO_TURN if link["kind"] == SHIFT else pre)
    for i in range(len(linkage.ends)):
        end = linkage.ends[i]
        origin, turn, size = _joint(work, end["joint"])
        point = plus(origin, k.rotate(turn, product(size, vec(end["offset"]))), 1.0)
        _hang(linkage, work, end["link"], work.ends[i], point, turn)
        put(work.ends[i]["wanted"], point)
    legalize(linkage, work.loaded)


@kernel
def read(linkage: Linkage, pose: Locals, work: Work, values: Floats) -> None:
    """The legal `values` (row, link, 3) of poses."""
    for row in range(len(values)):
        load(linkage, pose, row, work)
        copy(work.loaded, values[row])


@kernel
def write(linkage: Linkage, start: Locals, values: Floats, work: Work, pose: Locals) -> None:
    """Give each row of `pose`, which is a copy of `start`, its `values` (row, link, 3)."""
    parents, links = linkage.parents, linkage.links
    for row in range(len(values)):
        loose = False
        for i in range(len(links)):
            link, own, joint = links[i], values[row, i], links[i]["joint"]
            loose = loose or link["carrier"] != parents[joint]
            if link["kind"] == SHIFT:
                move(parents, pose, row, joint, vec(own))
                continue
            local = k.multiply(k.multiply(quat(link["base"]), turn_of(link, own)), k.inverse(quat(link["frame"])))
            local, signs = _mirrored(local, linkage.mirroring[joint]), linkage.mirroring[joint]
            nearer = math.copysign(1, k.dot4(local, quat(pose.rotations[row, joint])))
            put4(pose.rotations[row, joint], k.scale4(local, nearer))
            if link["kind"] == SLIDE:
                along = product(k.rotate(quat(link["base"]), X), vec(signs))
                put(pose.translations[row, joint], plus(vec(link["rest"]), along, own[0]))
        if loose:
            load(linkage, start, row, work)
            copy(values[row], work.values)
            place(linkage, work, 0)
            _fetch_loose_ends(linkage, work, pose, row)


@routine
def _fetch_loose_ends(linkage: Linkage, work: Work, pose: Locals, row: int) -> None:
    for i in range(len(linkage.links)):
        link, frame, parents = linkage.links[i], work.links[i], linkage.parents
        if link["carrier"] != parents[link["joint"]]:
            now = located(parents, pose, row, link["joint"])[0]
            move(parents, pose, row, link["joint"], plus(vec(frame["place"]), now, -1.0))
            orient(parents, pose, row, link["joint"], k.multiply(quat(frame["turn"]), k.inverse(quat(link["frame"]))))
