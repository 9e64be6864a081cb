"""The joints on the midline, from the hips to the head, and the face."""

import math
from itertools import combinations

from supple.model.roles import SPINE
from supple.rig.humanoid.body import Body
from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.points import cross, dot, mix, towards

_HEAD_HEIGHT, _HEAD_SPREAD = 0.28, 0.2  # of the head's joint above the shoulders, in trunk lengths
_LONGEST_NECK = 12  # joints


def trunk_roles(figure: Figure, body: Body) -> dict[str, int]:
    """Hips, spine, neck, head, eyes and jaw, as far as the rig has them. The left limbs come first in `body`."""
    to_legs, to_arms = figure.line(body.legs.twins.fork), figure.line(body.arms.twins.fork)
    shared = [a for a, b in zip(to_legs, to_arms, strict=False) if a == b]
    roles = {"hips": _hips(figure, body, shared)}
    # A joint that carries the legs, as a Biped's first spine bone does, cannot bend without moving them.
    spine = to_arms[len(shared) :]
    if (head := figure.known.get("head", _head(figure, body))) is not None:
        necks = [joint for joint in figure.line(head)[:-1] if joint not in to_arms]
        if spine and _is_neck(figure, body, spine, necks):
            necks.insert(0, spine.pop())
        if necks:
            roles["neck"] = min(necks, key=lambda joint: figure.cost(joint, "neck"))
        roles |= {"head": head, **_face(figure, body, head)}
    roles |= _spine(figure, [joint for joint in spine if joint not in (roles["hips"], head)])
    return {role: joint for role, joint in roles.items() if joint >= 0}


def _hips(figure: Figure, body: Body, line: list[int]) -> int:
    """The last joint above both legs and arms; or its parent, if that is the pelvis and the legs hang from the spine."""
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
    joints = [joint for joint in joints if figure.pinned.get(joint, "spine") in SPINE]
    real = [joint for joint in joints if joint in figure.pinned or not figure.hints[joint].helper] or joints
    if len(real) > len(SPINE):
        half = mix(figure.points[real[0]], figure.points[real[-1]])
        real = [real[0], min(real[1:-1], key=lambda joint: math.dist(figure.points[joint], half)), real[-1]]
    roles = dict(zip(SPINE, real, strict=False))
    for role, joint in given.items():
        # Parents come before children, so joints in the right order have rising indices.
        rank = SPINE.index(role)
        roles = {r: j for r, j in roles.items() if (SPINE.index(r) - rank) * (j - joint) > 0}
    return roles


def _is_neck(figure: Figure, body: Body, spine: list[int], necks: list[int]) -> bool:
    """Whether the joint that carries the arms is the neck, as in a Biped."""
    if cost := figure.cost(spine[-1], "neck"):
        return cost < 0
    return not necks and len(spine) > 1 and _height(figure, body, spine[-1]) > 0.01


def _head(figure: Figure, body: Body) -> int | None:
    """The likeliest of the joints that rise along the midline from between the arms."""
    line = _midline(figure, body)
    heaviest = max((figure.mass[joint] for joint in line), default=0) or 1.0

    def cost(joint: int) -> float:
        height = min(0.5 * ((_height(figure, body, joint) - _HEAD_HEIGHT) / _HEAD_SPREAD) ** 2, 2.0)
        children = figure.children[joint]
        features = min(len(children) - 1, 2) if children else 0
        last = all(figure.tips[child] for child in children)
        flesh = math.sqrt(figure.mass[joint] / heaviest)
        return 3 * figure.cost(joint, "head") + 3 * figure.hints[joint].end + height - features - last - 3 * flesh

    return min(line, key=cost, default=None)


def _midline(figure: Figure, body: Body) -> list[int]:
    def promise(joint: int) -> float:
        family = [joint, *figure.below(joint)]
        top = max(_height(figure, body, member) for member in family)
        off = abs(dot(body.across, towards(body.collar, figure.points[joint]))) / body.trunk
        named = min(figure.cost(joint, "neck"), figure.cost(joint, "head"))
        return (
            min(top, 0.5) - 2 * off - 0.3 * named - 0.3 * figure.bare[joint]
            if top > -0.05 and off < 0.25
            else -math.inf
        )

    limbs = {*body.arms.twins.pairs[0], *body.legs.twins.pairs[0]}
    line: list[int] = []
    # The neck may leave the spine a joint or two below the arms.
    for joint in figure.line(body.arms.twins.fork)[:-4:-1]:
        while len(line) < _LONGEST_NECK:
            options = [(promise(c), c) for c in figure.children[joint][:16] if c not in limbs and not figure.tips[c]]
            if not options or max(options)[0] == -math.inf:
                break
            line.append(joint := max(options)[1])
        if line:
            break
        limbs.add(joint)
    return line


def _face(figure: Figure, body: Body, head: int) -> dict[str, int]:
    joints = [joint for joint in figure.below(head) if not figure.hints[joint].end]
    roles = {"jaw": jaw for jaw in [joint for joint in joints if figure.cost(joint, "jaw") < 0][:1]}
    named = [joint for joint in joints if figure.cost(joint, "Eye") < 0]
    if eyes := _mirrored(figure, body, named[:8])[:1] or _unnamed_eyes(figure, body, head):
        roles["leftEye"], roles["rightEye"] = eyes[0]
    return roles


def _unnamed_eyes(figure: Figure, body: Body, head: int) -> list[tuple[int, int]]:
    """The only pair of single joints in the upper front of the head, if there is just one."""
    forward = cross(body.across, body.up)

    def may_be_eye(joint: int) -> bool:
        offset = towards(figure.points[head], figure.points[joint])
        single = not figure.tips[joint] and all(figure.tips[child] for child in figure.children[joint])
        in_front = dot(offset, forward) > abs(dot(offset, body.across)) and dot(offset, body.up) > 0
        return single and in_front and not figure.hints[joint].parts and not figure.hints[joint].helper

    pairs = _mirrored(figure, body, [joint for joint in figure.children[head][:32] if may_be_eye(joint)])
    return pairs if len(pairs) == 1 else []


def _mirrored(figure: Figure, body: Body, joints: list[int]) -> list[tuple[int, int]]:
    """The pairs among `joints` that lie side by side, the left one first."""
    pairs = []
    for a, b in combinations(joints, 2):
        apart = dot(body.across, towards(figure.points[b], figure.points[a]))
        if abs(apart) > max(0.7 * figure.distance(a, b), 0.02 * body.trunk):
            pairs.append((a, b) if apart > 0 else (b, a))
    return pairs


def _height(figure: Figure, body: Body, joint: int) -> float:
    """Above the shoulders, in trunk lengths."""
    return dot(body.up, towards(body.collar, figure.points[joint])) / body.trunk
