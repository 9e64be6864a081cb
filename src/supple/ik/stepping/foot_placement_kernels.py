"""Resting the soles on the ground, and carrying the body over them. See `footing.py` for the records."""

import cmath
import math

from supple.ik.pose_kernels import Locals, located, move, orient
from supple.ik.stepping.footing import Survey, Tuning, Walkers
from supple.ik.stepping.leg_kernels import reach, skin, span
from supple.ik.stepping.legs import Legs, Record
from supple.ik.stepping.stride_kernels import along, ask, is_ground
from supple.ik.stepping.swing_kernels import FALLING
from supple.ik.tuple_kernels import between, distance, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec

_UP = (0.0, 1.0, 0.0)
_SETTLING, _RISING, _LEANING = 60.0, 22.0, 18.0  # rates, per second: of a planted foot, and of the body's springs
_STRAIGHTEST = 0.995  # of a leg's full reach
_PLUMB = 0.35  # at 0 a leaning body's legs are square to the slope, and at 1 they stay upright
_CROUCH = 0.12  # of the difference between the feet's levels, which keeps the lower knee from snapping straight
# In legs:
_MOST_SINK = 0.4  # for the sake of a foot that is far out
_NARROW = 0.22  # a body leans little in a direction in which its feet are spread less than this
_BETWEEN = 0.015  # an edge may meet the skin between a raised point of the sole and the next, which is this much lower
_TOUCHING = 0.01

_GOAL, _TURN = 0, 3  # columns of the scratch rows of `stand`
GOAL_WIDTH = 7


@inline
def _tilt(slope: complex, heading: float) -> Quat:
    """The model-space turn that takes the floor to a plane with this slope in the world."""
    own = slope * cmath.rect(1.0, -heading)
    return between(_UP, (-own.imag, 1.0, -own.real))


@inline
def _in_model(who: Walkers, i: int, place: complex) -> Vec:
    """The point of the floor at a place."""
    own = (place - complex(who.translation[i, 2], who.translation[i, 0])) * cmath.rect(1.0, -who.heading[i])
    return own.imag, 0.0, own.real


@inline
def _turned(point: Vec, pivot: Vec, turn: Quat, to: Vec) -> Vec:
    return plus(to, k.rotate(turn, plus(point, pivot, -1.0)), 1.0)


@kernel
def feel(legs: Legs, who: Walkers, survey: Survey) -> int:
    """Ask for the ground under each point of each sole, shifted and tilted. Gives the count of rows."""
    row = 0
    for i in range(len(who.weights)):
        facing = cmath.rect(1.0, who.heading[i])
        for j in range(len(legs.each) if who.weights[i] else 0):
            foot, sole = who.feet[i, j], survey.soles[i, j]
            pivot, turn = _in_model(who, i, foot["centre"]), _tilt(foot["slope"], who.heading[i])
            for point in range(sole.shape[1]):
                x, _, z = k.rotate(turn, plus(vec(sole[:, point]), pivot, -1.0))
                row = ask(survey, row, foot["centre"] + foot["shift"] + complex(z, x) * facing, who.bodies[i])
    return row


@kernel
def stand(
    legs: Legs,
    tuning: Tuning,
    pose: Locals,
    who: Walkers,
    survey: Survey,
    heights: Floats,
    goals: Floats,
    bones: Floats,
) -> None:
    """Pose each character, given the `heights` that `feel` asked for. `goals` and `bones` are scratch."""
    row = 0
    for i in range(len(who.weights)):
        if who.weights[i] == 0:
            for j in range(len(legs.each)):
                who.reached[i, j] = False
            continue
        for j in range(len(legs.each)):
            who.reached[i, j] = _rest(legs.each[j], tuning, who, i, j, survey, heights, row)
            row += survey.soles.shape[3]
            ankle, turn = _goal(legs, pose, who, i, j, who.weights[i])
            for column, value in enumerate((*ankle, *turn)):
                goals[j, column] = value
        _lean(legs, tuning, who, i)
        _carry(legs, tuning.dt, pose, who, i)
        for j in range(len(legs.each)):
            miss = _place(legs, pose, who, i, j, goals[j], survey.soles[i, j], bones)
            who.reached[i, j] = who.reached[i, j] and miss < _TOUCHING * legs.each[j]["length"]
        who.bodies[i]["known"] = 1


@routine
def _rest(leg: Record, tuning: Tuning, who: Walkers, i: int, j: int, survey: Survey, heights: Floats, row: int) -> bool:
    """Keep a sole out of the ground, and let a planted one down onto it. Gives whether there is any."""
    body, foot, sole = who.bodies[i], who.feet[i, j], survey.soles[i, j]
    here, clearance, secant = foot["centre"] + foot["shift"], foot["clearance"], math.hypot(1.0, abs(foot["slope"]))
    least = -math.inf
    for point in range(sole.shape[1]):
        place, height = complex(survey.asked[1, row + point], survey.asked[0, row + point]), heights[row + point]
        if is_ground(height, place, body, tuning.step * leg["length"]):
            raised = sole[1, point] - clearance
            raised -= min(raised / 2, _BETWEEN * leg["length"])
            least = max(least, height - along(foot["slope"], place - here) - (clearance + raised) * secant)
    found = least > -math.inf
    resting = least + (1 - tuning.grip) * max(clearance, 0.0) * secant if found else body["floor"]
    if not body["known"]:
        foot["lift"] = foot["level"] = resting + tuning.grip * max(clearance, 0.0)
    elif foot["planted"]:
        change = (resting - foot["lift"]) * (1 - math.exp(-_SETTLING * tuning.dt))
        foot["lift"] += max(change, -FALLING * leg["length"] * tuning.dt)
        foot["level"] += (resting - foot["level"]) * (1 - math.exp(-_SETTLING * tuning.dt))
    foot["lift"] = max(foot["lift"], least)
    return found


@routine
def _goal(legs: Legs, pose: Locals, who: Walkers, i: int, j: int, weight: float) -> tuple[Vec, Quat]:
    """Where an ankle should be, and how it should be turned."""
    leg, foot = legs.each[j], who.feet[i, j]
    ankle, turn, _ = located(legs.parents, pose, i, leg["joints"][leg["bones"]])
    tilt, to = _tilt(weight * foot["slope"], who.heading[i]), _footprint(who, i, j, weight)
    return _turned(ankle, _in_model(who, i, foot["centre"]), tilt, to), k.multiply(tilt, turn)


@inline
def _footprint(who: Walkers, i: int, j: int, weight: float) -> Vec:
    foot = who.feet[i, j]
    floor = _in_model(who, i, foot["centre"] + weight * foot["shift"])
    return plus(floor, _UP, weight * (foot["lift"] - who.translation[i, 1]))


@routine
def _lean(legs: Legs, tuning: Tuning, who: Walkers, i: int) -> None:
    """A body on three legs or more leans with the plane that fits its feet."""
    body, count = who.bodies[i], len(legs.each)
    middle, level = 0j, 0.0
    for foot in who.feet[i]:
        middle, level = middle + foot["centre"] / count, level + foot["level"] / count
    spread, skew, rise = 0.0, 0j, 0j
    for j in range(count):
        out = who.feet[i, j]["centre"] - middle
        spread += along(out, out) / 2 + (_NARROW * legs.each[j]["length"]) ** 2
        skew, rise = skew + out * out / 2, rise + out * (who.feet[i, j]["level"] - level)
    # Least squares: spread * slope + skew * conjugate(slope) = rise.
    wanted = (spread * rise - skew * rise.conjugate()) / (spread**2 - along(skew, skew)) * tuning.lean * (count > 2)
    if body["known"]:
        off, left = body["slope"] - wanted, math.exp(-_LEANING * tuning.dt)
        push = (body["slope_rate"] + _LEANING * off) * tuning.dt
        body["slope"], body["slope_rate"] = wanted + (off + push) * left, (body["slope_rate"] - _LEANING * push) * left
    else:
        body["slope"], body["slope_rate"] = wanted, 0


@routine
def _carry(legs: Legs, dt: float, pose: Locals, who: Walkers, i: int) -> None:
    """Lean the body, and raise it as far as its lowest foot lets it."""
    body, count, weight, base = who.bodies[i], len(legs.each), who.weights[i], who.translation[i, 1]
    pivot = (0.0, 0.0, 0.0)
    for j in range(count):
        pivot = plus(pivot, located(legs.parents, pose, i, legs.each[j]["joints"][0])[0], 1 / count)
    lean, pivot = _tilt(body["slope"], who.heading[i]), (pivot[0], _PLUMB * pivot[1], pivot[2])
    mean, lowest, highest, easy, most = 0.0, math.inf, -math.inf, math.inf, math.inf
    for j in range(count):
        leg, foot = legs.each[j], who.feet[i, j]
        hip = located(legs.parents, pose, i, leg["joints"][0])[0]
        animated = plus(located(legs.parents, pose, i, leg["joints"][leg["bones"]])[0], hip, -1.0)
        leant = _turned(hip, pivot, lean, pivot)
        way, now = plus(_goal(legs, pose, who, i, j, 1.0)[0], leant, -1.0), distance(animated, (0.0, 0.0, 0.0))
        longest = max(_STRAIGHTEST * span(legs, pose, i, j), now)
        out = math.hypot(way[0], way[2])
        least = -animated[1] - _MOST_SINK * leg["length"]
        most = min(most, base + way[1] + max(math.sqrt(max(longest**2 - out**2, 0.0)), least))
        coming = way[1] + min(foot["level"] - foot["lift"], 0.0)
        easy = min(easy, base + coming + max(math.sqrt(max(((now + longest) / 2) ** 2 - out**2, 0.0)), least))
        level = foot["level"] - (leant[1] - hip[1])
        mean, lowest, highest = mean + level / count, min(lowest, level + leg["slack"] / 2), max(highest, level)
    wanted = min(max(mean, body["floor"]), lowest - _CROUCH * max(highest - lowest, 0.0), easy)

    off, left = body["rise"] - wanted, math.exp(-_RISING * dt)
    push = (body["rise_rate"] + _RISING * off) * dt
    rise, rate = (wanted + (off + push) * left, (body["rise_rate"] - _RISING * push) * left)
    if not body["known"]:
        rise, rate = wanted, 0.0
    body["rise"], body["rise_rate"] = min(rise, most), rate if rise < most else min(rate, 0.0)

    lean, to = _tilt(weight * body["slope"], who.heading[i]), plus(pivot, _UP, weight * (body["rise"] - base))
    for root in legs.roots:
        place, turn, _ = located(legs.parents, pose, i, root)
        move(legs.parents, pose, i, root, plus(_turned(place, pivot, lean, to), place, -1.0))
        orient(legs.parents, pose, i, root, k.multiply(lean, turn))


@routine
def _place(legs: Legs, pose: Locals, who: Walkers, i: int, j: int, goal: Floats, sole: Floats, bones: Floats) -> float:
    """Bring a foot to its `goal`, and give how far off it is."""
    ankle, turn = vec(goal[_GOAL:]), (goal[_TURN], goal[_TURN + 1], goal[_TURN + 2], goal[_TURN + 3])
    miss = reach(legs, pose, i, j, ankle, turn, bones)
    if not legs.each[j]["soft"]:
        return miss
    # The leg has pulled at the sole's skin, by as much as the foot must now make up.
    foot, weight, clearance = who.feet[i, j], who.weights[i], math.inf
    up, floor = k.rotate(_tilt(weight * foot["slope"], who.heading[i]), _UP), _footprint(who, i, j, weight)
    skin(legs, pose, i, j, sole)
    for point in range(sole.shape[1]):
        clearance = min(clearance, k.dot(plus(vec(sole[:, point]), floor, -1.0), up))
    return reach(legs, pose, i, j, plus(ankle, _UP, (foot["clearance"] - clearance) / up[1]), turn, bones)
