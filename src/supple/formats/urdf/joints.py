"""What each `<joint>` lets its child link do."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import TypeAlias

from supple.errors import unknown_name, warn
from supple.formats.text import LARGEST_NUMBER, quoted
from supple.formats.urdf.elements import Element
from supple.formats.urdf.tree import Link
from supple.model import Hinge, Mimic, Slider

Doubts: TypeAlias = defaultdict[str, list[Element]]  # joints, by the warning that they share

_LOCKED = Hinge((1, 0, 0), 0, 0)
_SINGLE = ("revolute", "continuous", "prismatic")
_KINDS = (*_SINGLE, "fixed", "floating", "planar", "spherical")  # the last is Bullet's


def read_limits(links: list[Link]) -> dict[str, Hinge | Slider]:
    """By link. One that may turn any way has none."""
    doubts: Doubts = defaultdict(list)
    limits = {link.name: limit for link in links if (limit := _limit(link.joint, doubts) if link.joint else _LOCKED)}
    for name, mimic in _mimics(links, doubts).items():
        limits[name] = replace(limits[name], mimic=mimic)
    for doubt, (first, *others) in doubts.items():
        warn(f"{first.path}: line {first.line}: {first}{f' (and {len(others)} more)' * bool(others)} {doubt}")
    return limits


def _kind(joint: Element) -> str:
    if (kind := joint.text("type").lower()) not in _KINDS:
        raise joint.error(f"{joint}: {unknown_name('joint type', kind[:40], _KINDS)}")
    return kind


def _limit(joint: Element, doubts: Doubts) -> Hinge | Slider | None:
    def doubt(what: str) -> None:
        doubts[what].append(joint)

    kind, limit = _kind(joint), joint.optional("limit")
    if kind == "floating":
        doubt("is floating: it is read as a ball joint, which a clip can move and IK only turns")
    if kind in ("fixed", "floating", "spherical"):
        return _LOCKED if kind == "fixed" else None

    low, high = -math.inf, math.inf
    if kind == "planar":
        doubt("is planar: it is read as a hinge about the plane's normal, which a clip can move and IK only turns")
    elif kind != "continuous" and not joint.find("limit"):
        doubt("has no <limit>, and is read as having no bounds")
    elif kind != "continuous":
        low, high = _bound(limit, "lower"), _bound(limit, "upper")
        if low > high or math.inf in (low, -high):
            raise limit.error(f"{joint} has no room between lower={low:g} and upper={high:g}; correct or swap them")
        if low == high == 0:
            doubt("cannot move: the lower and upper of its <limit> are both 0 or missing")
    axis = joint.optional("axis")
    x, y, z = axis.numbers("xyz", 3, "1 0 0")
    if math.hypot(x, y, z) < 1e-9:
        raise axis.error(f'the axis of {joint} has no length; give it one, such as xyz="0 0 1"')
    speed = _bound(limit, "velocity")  # exporters write 0 or -1 where none was given
    shape = Slider if kind == "prismatic" else Hinge
    return shape((x, y, z), low, high, speed=speed if speed > 0 else math.inf, name=joint.text("name"))


def _bound(limit: Element, attribute: str) -> float:
    """A number that may be infinite, which some tools spell "inf" and others 1e16."""
    try:
        if abs(value := float(limit.text(attribute, "0"))) > LARGEST_NUMBER:
            return math.copysign(math.inf, value)
    except ValueError:
        pass
    return limit.number(attribute, "0")


def _mimics(links: list[Link], doubts: Doubts) -> dict[str, Mimic]:
    """By link. Where a joint mimics one that mimics another, it is tied to the first of the line."""
    joints = {link.name: link.joint for link in links if link.joint}
    child_of = {joint.text("name"): name for name, joint in joints.items()}
    direct: dict[str, Mimic] = {}
    for name, joint in joints.items():
        if _kind(joint) in _SINGLE and (mimic := joint.find("mimic")):
            if (leader := mimic.text("joint")) not in child_of:
                doubts["mimics a joint that the file lacks, and is read as moving by itself"].append(joint)
                continue
            if (kind := _kind(joints[child_of[leader]])) not in (*_SINGLE, "fixed"):
                raise mimic.error(f"{joint} mimics {quoted(leader)}, which is {kind} and so has no single value")
            direct[name] = Mimic(child_of[leader], mimic.number("multiplier", "1"), mimic.number("offset", "0"))

    resolved: dict[str, Mimic] = {}
    for name in direct:
        line: dict[str, Mimic] = {}
        while name in direct and name not in resolved:
            if name in line:
                raise joints[name].error(f"{joints[name]} ends up mimicking itself; remove one <mimic> of the ring")
            line[name], name = direct[name], direct[name].joint
        for follower, own in reversed(line.items()):
            first = resolved.get(own.joint, Mimic(own.joint))
            resolved[follower] = Mimic(first.joint, own.factor * first.factor, own.factor * first.offset + own.offset)
    return resolved
