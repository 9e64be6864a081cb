"""A robot's links, parents first, each with the joint that it hangs by."""

from dataclasses import dataclass

import numpy as np

from supple.errors import unknown_name
from supple.formats.files import MAX_DEPTH, MAX_JOINTS, check_limit
from supple.formats.text import quoted
from supple.formats.urdf.elements import Element
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats


@dataclass(frozen=True)
class Link:
    """A `<link>`, the `<joint>` whose child it is, and the index of that joint's parent. The root has neither."""

    name: str
    element: Element
    joint: Element | None
    parent: int


def read_links(robot: Element) -> list[Link]:
    """Depth first, with the children of a link in the order of their joints."""
    elements = by_name(robot, "link")
    if not elements:
        raise robot.error(f"{robot} has no <link>, so there is nothing to pose")
    check_limit(robot.path, "links", len(elements), MAX_JOINTS)
    joint_of: dict[str, Element] = {}
    children: dict[str, list[str]] = {name: [] for name in elements}
    for joint in by_name(robot, "joint").values():
        parent, child = _end(joint, "parent", elements), _end(joint, "child", elements)
        if (first := joint_of.setdefault(child, joint)) is not joint:
            raise joint.error(
                f"link {quoted(child)} is the child of both {first} and {joint}; URDF allows no loops, so remove one"
            )
        children[parent].append(child)

    roots = [name for name in elements if name not in joint_of]
    if len(roots) > 1:
        raise elements[roots[1]].error(
            f"links {quoted(roots[0])} and {quoted(roots[1])} are both roots; join them with a fixed joint"
        )
    links: list[Link] = []
    waiting = [(name, -1, 1) for name in roots]
    while waiting:
        name, above, depth = waiting.pop()
        check_limit(robot.path, "levels of links", depth, MAX_DEPTH)
        waiting += [(child, len(links), depth + 1) for child in reversed(children[name])]
        links.append(Link(name, elements[name], joint_of.get(name), above))
    if adrift := elements.keys() - {link.name for link in links}:
        name = min(adrift)
        for _ in adrift:  # climbing for long enough ends inside the cycle
            name = _end(joint_of[name], "parent", elements)
        raise joint_of[name].error(
            f"link {quoted(name)} is its own ancestor; the joints must form a tree with no cycle"
        )
    return links


def by_name(robot: Element, tag: str) -> dict[str, Element]:
    """The robot's links or joints, whose names must differ."""
    found: dict[str, Element] = {}
    for element in robot.all(tag):
        if (first := found.setdefault(element.text("name"), element)) is not element:
            raise element.error(f"there is already a {element} on line {first.line}; rename one")
    return found


def read_origin(owner: Element) -> tuple[Floats, Floats]:
    """The translation (3,) and rotation (4,) in the `<origin>` of a joint, a visual or an inertial."""
    origin = owner.optional("origin")
    translation = np.array(origin.numbers("xyz", 3, "0 0 0"))
    if "quat_xyzw" not in origin.attributes:
        return translation, quaternion.from_euler(np.array(origin.numbers("rpy", 3, "0 0 0")[::-1]), "ZYX")
    if not (rotation := np.array(origin.numbers("quat_xyzw", 4))).any():
        raise origin.error("quat_xyzw is all zeros; it must be a unit quaternion")
    return translation, vector.normalize(rotation)


def _end(joint: Element, end: str, links: dict[str, Element]) -> str:
    element = joint.need(end)
    if (name := element.text("link")) not in links:
        raise element.error(f"the {end} of {joint}: {unknown_name('link', name, links)}")
    return name
