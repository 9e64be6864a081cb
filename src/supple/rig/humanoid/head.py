"""The head, and its eyes and jaw."""

import math
from itertools import combinations
from statistics import fmean

from supple.rig.humanoid.body import Body
from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.points import degrees, dot, towards

_USUAL_HEIGHT, _HEIGHT_SPREAD = 0.28, 0.2  # of the head's joint above the shoulders, in trunk lengths
_LONGEST_NECK = 12  # joints


def find_head(figure: Figure, body: Body) -> int | None:
    """The likeliest of the joints that rise along the midline from between the arms."""
    line = _midline(figure, body)
    heaviest = max((figure.mass[joint] for joint in line), default=0) or 1.0
    # Where the toes end in a joint that marks their tip, a leaf on the midline is likely to mark the crown.
    feet = body.legs.twins.pairs[body.legs.end :]
    has_tips = len(feet) > 2 or figure.tips[feet[-1][0]]

    def cost(joint: int) -> float:
        children = figure.children[joint]
        named = figure.cost(joint, "head") + figure.hints[joint].end
        height = min(0.5 * ((body.height(figure.points[joint]) - _USUAL_HEIGHT) / _HEIGHT_SPREAD) ** 2, 2.0)
        neck = 0.3 * abs(line.index(joint) - 1)  # most have one bone
        here = [joint, *(child for child in children if figure.lengths[child] < 0.01 * body.trunk)]
        features = min(sum(len(figure.children[one][1:]) for one in here), 2)  # eyes, ears and hair branch off it
        is_last = all(figure.tips[child] for child in children) if children else -2 if has_tips else 1.5
        mass = figure.mass[joint] + has_tips * sum(figure.mass[c] for c in children if not figure.children[c])
        return 3 * named + height + neck - features - 0.8 * is_last - 2 * min(3 * mass / heaviest, 1.0)

    return min(line, key=cost, default=None)


def _midline(figure: Figure, body: Body) -> list[int]:
    """The chain that leads up from the shoulders. It may leave the spine a joint or two below the arms."""
    passed = {*body.arms.twins.pairs[0], *body.legs.twins.pairs[0]}
    line: list[int] = []
    for start in figure.line(body.arms.twins.fork)[:-4:-1]:
        while len(line) < _LONGEST_NECK:
            children = figure.children[line[-1] if line else start][:16]
            promise = {child: _promise(figure, body, child) for child in children if child not in passed}
            if max(promise.values(), default=-math.inf) == -math.inf:
                break
            line.append(max(promise, key=promise.__getitem__))
        if line:
            break
        passed.add(start)
    return line


def _promise(figure: Figure, body: Body, joint: int) -> float:
    """How likely the branch at `joint` is to hold the head: it rises, and is balanced about the midline."""
    named = min(figure.cost(joint, "neck"), figure.cost(joint, "head"))
    rise = body.height(figure.points[joint]) - body.height(figure.points[figure.parents[joint]])
    is_worn = not figure.children[joint] and rise < 0.03 and named >= 0  # as a helmet is
    points = [figure.points[member] for member in (joint, *figure.below(joint))]
    top = max(map(body.height, points))
    aside = abs(fmean(dot(body.across, towards(body.collar, point)) for point in points)) / body.trunk
    if figure.tips[joint] or is_worn or top < -0.05 or aside > 0.25:
        return -math.inf
    return min(top, 0.5) - 2 * aside - 0.3 * named - 0.3 * figure.bare[joint]


def face_roles(figure: Figure, body: Body, head: int) -> dict[str, int]:
    """The jaw by its name, and the eyes by their names or their place. The left limbs come first in `body`."""
    joints = [joint for joint in figure.below(head) if not figure.hints[joint].end]
    jaws = [joint for joint in joints if figure.cost(joint, "jaw") < 0]
    roles = {"jaw": jaws[0]} if jaws else {}
    named = [joint for joint in joints if figure.cost(joint, "Eye") < 0]
    if eyes := _mirrored(figure, body, named[:8])[:1] or _unnamed_eyes(figure, body, head):
        roles["leftEye"], roles["rightEye"] = eyes[0]
    return roles


def _unnamed_eyes(figure: Figure, body: Body, head: int) -> list[tuple[int, int]]:
    """The only pair of single joints in the upper front of the head, if there is just one."""

    def may_be_eye(joint: int) -> bool:
        offset = towards(figure.points[head], figure.points[joint])
        single = not figure.tips[joint] and all(figure.tips[child] for child in figure.children[joint])
        looks = (towards(figure.points[joint], figure.points[tip]) for tip in figure.children[joint])
        single = single and all(degrees(look, body.forward) < 30 for look in looks)
        in_front = dot(offset, body.forward) > abs(dot(offset, body.across)) and dot(offset, body.up) > 0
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
