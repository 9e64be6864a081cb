"""The digits of one hand."""

import math
from itertools import combinations
from statistics import median

from supple.model.roles import FINGERS
from supple.rig.humanoid.figure import Figure
from supple.rig.humanoid.points import Point, degrees, direction, dot, mix, towards

Digit = list[int]  # joints from the palm outwards

_MOST_BRANCHES = 12
_PHALANGES = 3


def finger_roles(figure: Figure, palm: int, wrist: Point, forward: Point) -> dict[str, int]:
    """Roles without their side for the digits under `palm`, which is the hand or, with no hand, the forearm."""
    digits = _without_connectors(figure, _digits(figure, palm))
    roles: dict[str, int] = {}
    for finger, digit in (_by_name(figure, digits) or _by_place(figure, digits, wrist, forward)).items():
        joints = _as_given(figure, digit, finger) or (
            digit if finger == "Thumb" else _from_knuckle(figure, digit, wrist)
        )
        roles |= dict(
            zip(
                FINGERS[finger],
                (joint for joint in joints if not figure.tips[joint] and not figure.hints[joint].end),
                strict=False,
            )
        )
    return roles


def _as_given(figure: Figure, digit: Digit, finger: str) -> Digit:
    """`digit` from its first phalanx on, if the user has named any of them."""
    for place, joint in enumerate(digit):
        if (part := figure.pinned.get(joint)) in FINGERS[finger]:
            return digit[max(place - FINGERS[finger].index(part), 0) :]
    return []


def _digits(figure: Figure, palm: int) -> list[Digit]:
    """The unbranched chains that the tree under `palm` ends in. A leaf beside a chain is a socket or a corrective."""
    digits: list[Digit] = []
    open_ends = [[palm]]
    while open_ends and len(digits) < _MOST_BRANCHES:
        chain = open_ends.pop()
        children = [child for child in figure.children[chain[-1]] if _may_be_digit(figure, child)]
        onward = [child for child in children if figure.children[child] or _finger(figure, [child])]
        if len(onward) > 1 or chain[-1] == palm:
            open_ends += [[child] for child in reversed(onward)]
        elif onward:
            open_ends.append(chain + onward)
        else:
            digits.append(chain + children[:1])
    return digits


def _without_connectors(figure: Figure, digits: list[Digit]) -> list[Digit]:
    """Some exporters start each digit with a joint of its own at the end of the hand's bone."""

    def is_connector(joint: int) -> bool:
        near = 0.01 * figure.heft[joint]
        return sum(figure.distance(joint, digit[0]) <= near for digit in digits) > 1

    return [
        digit[1:] if len(digit) - figure.tips[digit[-1]] > _PHALANGES and is_connector(digit[0]) else digit
        for digit in digits
    ]


def _may_be_digit(figure: Figure, joint: int) -> bool:
    named = figure.hints[joint]
    return "Extra" not in named.parts and (not named.helper or bool(named.parts & FINGERS.keys()))


def _finger(figure: Figure, digit: Digit) -> str | None:
    """The finger that the user, or else a name, says that `digit` is."""
    given = (finger for finger, parts in FINGERS.items() for joint in digit if figure.pinned.get(joint) in parts)
    named = (part for joint in reversed(digit) for part in figure.hints[joint].parts if part in FINGERS)
    return next(given, None) or next(named, None)


def _by_name(figure: Figure, digits: list[Digit]) -> dict[str, Digit]:
    """Empty unless the names tell all the digits apart, sockets aside."""
    fingers = [(_finger(figure, digit), digit) for digit in digits]
    named = {finger: digit for finger, digit in fingers if finger}
    others = [digit for finger, digit in fingers if named.get(finger or "") is not digit]
    complete = len(named) == len(FINGERS) or not others
    return named if complete else {}


def _by_place(figure: Figure, digits: list[Digit], wrist: Point, forward: Point) -> dict[str, Digit]:
    """The thumb, and the others in their order across the knuckles."""
    digits = [digit for digit in digits if len(digit) > 1]
    if len(digits) < 2:
        return {}
    usual = median(map(len, digits))
    digits = sorted(digits, key=lambda digit: abs(len(digit) - usual))[: len(FINGERS)]
    knuckles = [figure.points[_from_knuckle(figure, digit, wrist)[0]] for digit in digits]
    thumb = _thumb(figure, digits, knuckles, wrist)
    others = [i for i in range(len(digits)) if i != thumb]
    if len(others) > 1:
        first, last = max(combinations((knuckles[i] for i in others), 2), key=lambda ends: math.dist(*ends))
        row = towards(first, last)
        thumbward = forward if thumb is None else towards(mix(first, last), figure.points[digits[thumb][-1]])
        others.sort(key=lambda i: dot(row, knuckles[i]), reverse=dot(row, thumbward) > 0)
    order = zip(FINGERS, [thumb, *others], strict=False)
    return {finger: digits[i] for finger, i in order if i is not None}


def _thumb(figure: Figure, digits: list[Digit], knuckles: list[Point], wrist: Point) -> int | None:
    """The digit that starts nearest the wrist and points away from the rest, if one stands out."""
    aims = [direction(figure.points[digit[0]], figure.points[digit[-1]]) for digit in digits]
    starts = [figure.points[digit[0]] for digit in digits]
    reaches = [[math.dist(wrist, point) for point in points] for points in (starts, knuckles)]

    def oddness(i: int) -> float:
        others = [other for other in range(len(digits)) if other != i]
        usual = [median(reach[other] for other in others) for reach in reaches]
        nearer = max((far - reach[i]) / (usual[1] or 1.0) for far, reach in zip(usual, reaches, strict=True))
        named = _finger(figure, digits[i]) == "Thumb"
        return nearer + min(degrees(aims[i], aims[other]) for other in others) / 60 + 2 * named

    best = max(range(len(digits)), key=oddness)
    return best if len(digits) == len(FINGERS) or oddness(best) > 0.35 else None


def _from_knuckle(figure: Figure, digit: Digit, wrist: Point) -> Digit:
    """Without its metacarpal, a bone that starts nearer to the wrist than it is long."""
    while len(digit) > 1 and not figure.tips[digit[1]]:
        has_spare = len(digit) - figure.tips[digit[-1]] > _PHALANGES
        if math.dist(wrist, figure.points[digit[0]]) > (0.9 if has_spare else 0.3) * figure.lengths[digit[1]]:
            break
        digit = digit[1:]
    return digit
