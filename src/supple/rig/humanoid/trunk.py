"""The joints on the midline, from the hips to the head."""

import math

from supple.model.roles import SPINE
from supple.rig.humanoid.body import Body
from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.head import face_roles, find_head
from supple.rig.humanoid.points import mix


def trunk_roles(figure: Figure, body: Body) -> dict[str, int]:
    """Hips, spine, neck, head, eyes and jaw, as far as the rig has them. The left limbs come first in `body`."""
    to_legs, to_arms = figure.line(body.legs.twins.fork), figure.line(body.arms.twins.fork)
    shared = [a for a, b in zip(to_legs, to_arms, strict=False) if a == b]
    roles = {"hips": _hips(figure, body, shared)}
    # A joint that carries the legs, as a Biped's first spine bone does, cannot bend without moving them.
    spine = to_arms[len(shared) :]
    if (head := figure.known.get("head", find_head(figure, body))) is not None:
        necks = sorted(set(figure.line(head)[:-1]).difference(to_arms))
        if spine and _is_neck(figure, body, spine, necks):
            necks.insert(0, spine.pop())
        if necks:
            roles["neck"] = min(necks, key=lambda joint: figure.cost(joint, "neck"))
        roles |= {"head": head, **face_roles(figure, body, head)}
    roles |= _spine(figure, [joint for joint in spine if joint not in (roles["hips"], head)])
    return {role: joint for role, joint in roles.items() if joint >= 0}


def _hips(figure: Figure, body: Body, line: list[int]) -> int:
    """The last joint above both legs and arms; or its parent, the pelvis, where the legs hang from the spine."""
    if "hips" in figure.known:
        return figure.known["hips"]
    if len(line) < 3:
        return line[-1]
    parent, fork = line[-2:]
    parent_off, fork_off = (math.dist(figure.points[joint], body.pelvis) for joint in (parent, fork))
    if preference := figure.cost(fork, "hips") - figure.cost(parent, "hips"):
        return parent if preference > 0 and figure.cost(parent, "hips") < 0 else fork
    is_pelvis = parent_off < 0.4 * fork_off or (figure.mass[parent] > 0.005 and parent_off < 0.4 * body.trunk)
    return parent if is_pelvis and figure.lengths[fork] > 0.02 * body.trunk else fork


def _spine(figure: Figure, joints: list[int]) -> dict[str, int]:
    """The lowest joint, the highest, and the one nearest to halfway; the user's choices stand in for them."""
    given = {role: figure.known[role] for role in SPINE if role in figure.known}
    # Parents come before children, so joints in the right order have rising indices.
    lowest, highest = given.get(SPINE[0], 0), given.get(SPINE[-1], math.inf)
    joints = [joint for joint in joints if lowest <= joint <= highest and figure.pinned.get(joint, "spine") in SPINE]
    real = [joint for joint in joints if joint in figure.pinned or not figure.hints[joint].helper] or joints
    if len(real) > len(SPINE):
        half = mix(figure.points[real[0]], figure.points[real[-1]])
        real = [real[0], min(real[1:-1], key=lambda joint: math.dist(figure.points[joint], half)), real[-1]]
    roles = dict(zip(SPINE, real, strict=False))
    for role, joint in given.items():
        rank = SPINE.index(role)
        roles = {r: j for r, j in roles.items() if (SPINE.index(r) - rank) * (j - joint) > 0}
    return roles


def _is_neck(figure: Figure, body: Body, spine: list[int], necks: list[int]) -> bool:
    """Whether the joint that carries the arms is the neck, as in a Biped."""
    if cost := figure.cost(spine[-1], "neck"):
        return cost < 0
    return not necks and len(spine) > 1 and body.height(figure.points[spine[-1]]) > 0.01
