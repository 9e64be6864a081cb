"""Where a swinging foot will land, and how it gets there. See `footing.py` for the records.

Nothing tells a modifier the future, so a foot is expected to land as it last did. The ground is surveyed along its way.
The landing is moved off any edge, and the foot follows a string pulled taut over what lies between.
"""

import cmath
import math

from supple.ik.footing import PROBES, STATIONS, Survey, Tuning, Walkers
from supple.ik.leg_kernels import skin
from supple.ik.legs import Legs
from supple.ik.pose_kernels import Locals, located, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Vec

# In seconds:
_USUAL_SWING, _SHORTEST_SWING, _LONGEST_SWING = 0.4, 0.12, 1.5
_USUAL_LEAD = 0.25  # a foot lands ahead of its hip by as far as the body goes in this time
_BRAKING = 0.03  # and goes on for at least this time at its present speed
_STEADYING = 0.25  # over which the body's velocity is averaged
_SETTLING = 0.04  # of a planted sole's tilt
# In legs:
_SPACING = 0.03  # of the stations
_DOWN, _LOW = 0.02, 0.06  # a foot that is lower than the first is likely planted, and one above the second never is
_MOST_HELD, _STRETCH = 0.2, 0.25  # from where the clip has a foot: by `grip`, and with ease for a foothold
_LEAST_PACE = 1.0  # a second
FALLING = 2.0  # a second
_ROUNDING = 45.0  # a second squared; the most by which a climb slows, or a fall quickens
_RESOLVE = 0.6  # with this far to go, a change of tread costs as much as a shift by its height
_GAP = 0.08  # that a foot likes to have between itself and a riser
_EDGE = 0.04  # the height of one that counts in full

_STILL, _SLIDING, _SKATING = 0.25, 0.6, 1.3  # of the body's pace
_EARLY = 0.7  # what is to be done on the way is done within this share of it
_HEEL, _TOES = 0.55, 0.75  # of the back and the front half of a sole, which should be borne


@inline
def along(vector: complex, way: complex) -> float:
    """The dot product."""
    return vector.real * way.real + vector.imag * way.imag


@inline
def in_world(who: Walkers, i: int, point: Vec) -> complex:
    """The place under a model-space point."""
    origin = complex(who.translation[i, 2], who.translation[i, 0])
    return origin + complex(point[2], point[0]) * cmath.rect(1.0, who.heading[i])


@inline
def ask(survey: Survey, row: int, place: complex, body: Floats) -> int:
    """Ask for the ground at a place. Gives the next row."""
    survey.asked[0, row], survey.asked[1, row] = place.imag, place.real
    survey.asked[2, row] = body["floor"] + survey.headroom
    return row + 1


@inline
def is_ground(height: float, place: complex, body: Floats, step: float) -> bool:
    """Whether a foot could be put there: it is no wall, no pit and no NaN."""
    away = place - body["place"]
    return bool(abs(height - body["floor"]) <= step + 0.7 * math.sqrt(along(away, away)))


@kernel
def look_ahead(legs: Legs, tuning: Tuning, pose: Locals, who: Walkers, survey: Survey) -> int:
    """Follow the animated feet, and ask for the ground under each body and where its feet go. Gives the count of rows."""
    row = 0
    for i in range(len(who.weights)):
        body = who.bodies[i]
        if who.teleported[i] or who.weights[i] == 0:
            body["known"] = 0
        if who.weights[i] == 0:
            continue
        _follow_body(legs, tuning.dt, pose, who, i)
        row = ask(survey, row, body["place"], body)
        for j in range(len(legs.each)):
            leg, foot = legs.each[j], who.feet[i, j]
            skin(legs, pose, i, j, survey.soles[i, j])
            _follow_foot(legs, tuning, pose, who, i, j, survey.soles[i, j])
            swings = not (foot["planted"] and body["known"])
            middle = foot["foothold"] if foot["airborne"] > tuning.dt else foot["centre"] + foot["shift"]
            for axis in (1 + 0j, 1j):
                for probe in range(PROBES):
                    row = ask(survey, row, middle + axis * (probe - PROBES // 2) * leg["half_length"] / 2, body)
            foot["strip"] = row if swings else -1
            if swings:
                first, stride = _first_station(leg, foot), _spacing(leg) * foot["way"]
                side = 1j * foot["way"] * foot["half_across"]
                for station in range(STATIONS):
                    row = ask(survey, row, first + station * stride + side, body)
                    row = ask(survey, row, first + station * stride - side, body)
    return row


@routine
def _follow_body(legs: Legs, dt: float, pose: Locals, who: Walkers, i: int) -> None:
    body, place = who.bodies[i], 0j
    for j in range(len(legs.each)):
        place += in_world(who, i, located(legs.parents, pose, i, legs.each[j]["joints"][0])[0]) / len(legs.each)
    if not body["known"]:
        body["velocity"], body["age"], body["floor"] = 0, 0, who.translation[i, 1]
    elif dt:
        body["age"] += dt
        share = min(dt / min(body["age"], _STEADYING), 1.0)
        body["velocity"] += ((place - body["place"]) / dt - body["velocity"]) * share
    body["place"] = place


@routine
def _follow_foot(legs: Legs, tuning: Tuning, pose: Locals, who: Walkers, i: int, j: int, sole: Floats) -> None:
    """Find whether a foot is planted, and if not, which way and how far it has yet to go."""
    leg, body, foot, dt = legs.each[j], who.bodies[i], who.feet[i, j], tuning.dt
    ankle, turn, _ = located(legs.parents, pose, i, leg["joints"][leg["bones"]])
    centre, across = (
        in_world(who, i, plus(ankle, k.rotate(turn, vec(leg["centre"])), 1.0)),
        k.rotate(turn, vec(leg["left"])),
    )
    facing = cmath.rect(1.0, who.heading[i] + math.atan2(-across[2], across[0]))
    # A foot that rolls is still where it is lowest.
    slip = in_world(who, i, vec(sole[:, foot["lowest"]])) - foot["contact"]
    lowest = 0
    for point in range(sole.shape[1]):
        lowest = point if sole[1, point] < sole[1, lowest] else lowest
    foot["lowest"], foot["contact"] = lowest, in_world(who, i, vec(sole[:, lowest]))
    foot["centre"], foot["clearance"], foot["moved"] = centre, sole[1, lowest], 0

    if not body["known"]:
        foot["shift"], foot["airborne"], foot["left"], foot["way"] = 0, 0, 0, facing
        foot["start"], foot["foothold"], foot["planted"], foot["lift_rate"] = centre, centre, 0, 0
    elif dt:
        speed, pace = abs(slip) / dt, abs(body["velocity"])
        forward = body["velocity"] / pace if pace > 1e-9 else facing
        hip = in_world(who, i, located(legs.parents, pose, i, leg["joints"][0])[0])
        short = leg["ahead"] + _USUAL_LEAD * pace - along(centre - hip, forward)
        foot["planted"] = _is_planted(leg["length"], foot["clearance"], who.contacts[i, j], speed, pace)
        if foot["planted"]:
            if _SHORTEST_SWING < foot["airborne"] < min(_LONGEST_SWING, body["age"] - 2 * dt):
                foot["swing"], foot["lead"] = foot["airborne"], -short
                for other in who.feet[i]:  # one that has yet to swing will be much the same
                    other["swing"] = other["swing"] or foot["swing"]
            held = foot["shift"] - tuning.grip * slip
            most = max(_MOST_HELD * leg["length"], abs(foot["shift"]))
            foot["shift"] = held * min(1.0, most / max(abs(held), 1e-12))
            foot["airborne"], foot["start"], foot["lift_rate"] = 0, centre, 0
            return
        foot["airborne"] += dt
        to_come = max((foot["swing"] or _USUAL_SWING) - foot["airborne"], 0.0)
        walking = min(pace / (0.2 * _LEAST_PACE * leg["length"]), 1.0)
        expected = walking * max(short + foot["lead"] + pace * to_come, 0.0)
        rest = forward * expected + slip / dt * _BRAKING * max(1 - expected / max(speed * _BRAKING, 1e-12), 0.0)
        foot["moved"], foot["left"] = abs(slip), abs(rest)
        foot["way"] = rest / abs(rest) if abs(rest) > 1e-9 else foot["way"]
    skew = foot["way"] * facing.conjugate()
    foot["half_along"] = math.hypot(skew.real * leg["half_length"], skew.imag * leg["half_width"])
    foot["half_across"] = math.hypot(skew.imag * leg["half_length"], skew.real * leg["half_width"])


@inline
def _is_planted(length: float, clearance: float, contact: float, speed: float, pace: float) -> bool:
    """Hand-keyed feet slide a good deal, so one that the clip says nothing of is judged mostly by its height."""
    pace = max(pace, _LEAST_PACE * length)
    is_down = contact >= 0.5 if contact >= 0 else clearance < _DOWN * length
    limit = _STILL if not is_down else _SLIDING if contact >= 0 else _SKATING
    return speed < limit * pace and clearance < _LOW * length


@inline
def _spacing(leg: Floats) -> float:
    return float(max(_SPACING * leg["length"], leg["half_length"] / 8))


@inline
def _first_station(leg: Floats, foot: Floats) -> complex:
    """Stations keep their places in the world through a swing, so that an edge does not flicker between two."""
    here, spacing = foot["centre"] + foot["shift"], _spacing(leg)
    behind = 2 * foot["half_along"] + _GAP * leg["length"]
    return complex(here - foot["way"] * (behind + (along(here - foot["start"], foot["way"]) - behind) % spacing))


@kernel
def plan(legs: Legs, tuning: Tuning, who: Walkers, survey: Survey, heights: Floats) -> None:
    """Move each foot's shift, slope and lift on by a step, given the `heights` that `look_ahead` asked for."""
    row = 0
    for i in range(len(who.weights)):
        if who.weights[i] == 0:
            continue
        body = who.bodies[i]
        body["floor"] = body["floor"] if math.isnan(heights[row]) else heights[row]
        row += 1
        for j in range(len(legs.each)):
            leg, foot = legs.each[j], who.feet[i, j]
            apart = leg["half_length"] / 2
            slope = complex(_slope(heights[row:], apart), _slope(heights[row + PROBES :], apart))
            slope *= min(1.0, tuning.steepest / max(abs(slope), 1e-12))
            row += 2 * PROBES
            if foot["strip"] < 0:
                foot["slope"] += (slope - foot["slope"]) * (1 - math.exp(-tuning.dt / _SETTLING))
                continue
            profile = heights[row : row + 2 * STATIONS]
            _merge_lanes(leg, body, foot, tuning.step * leg["length"], slope, profile)
            _swing(leg, tuning.dt, who, i, j, slope, profile, survey.soles[i, j])
            row += 2 * STATIONS


@routine
def _slope(heights: Floats, apart: float) -> float:
    """The mean slope along a row of probes, unless they disagree: the treads on both sides of an edge are level."""
    mean, least = (heights[PROBES - 1] - heights[0]) / (PROBES - 1), math.inf
    for probe in range(PROBES - 1):
        rise = heights[probe + 1] - heights[probe]
        least = min(least, abs(rise)) if rise * mean > 0 else 0.0
    return math.copysign(min(abs(mean), 3 * least), mean) / apart if least else 0.0


@routine
def _merge_lanes(leg: Floats, body: Floats, foot: Floats, step: float, slope: complex, profile: Floats) -> None:
    """Leave one height for each station at the front of `profile`. Where there is no ground, the last goes on."""
    first, stride = _first_station(leg, foot), _spacing(leg) * foot["way"]
    bank, last = along(slope, 1j * foot["way"]) * foot["half_across"], math.nan
    for station in range(STATIONS):
        top = -math.inf
        for height in (profile[2 * station] - bank, profile[2 * station + 1] + bank):
            top = max(top, height) if is_ground(height, first + station * stride, body, step) else top
        last = profile[station] = top if top > -math.inf else last
    last = body["floor"]
    for station in range(STATIONS - 1, -1, -1):
        last = profile[station] = last if math.isnan(profile[station]) else profile[station]


@inline
def _station(place: float, spacing: float) -> int:
    """The last at or before a place."""
    return min(max(int(place / spacing), 0), STATIONS - 1)


@inline
def _riser(profile: Floats, station: int, spacing: float) -> float:
    """How much more the ground rises or falls after a station than any slope would."""
    return float(max(abs(profile[station + 1] - profile[station]) - spacing, 0.0))


@routine
def _awkwardness(leg: Floats, half: float, place: float, profile: Floats) -> float:
    """How far a foot at this place is from having room before each riser, and enough of it on each tread."""
    spacing, room, total = _spacing(leg), half + _GAP * leg["length"], 0.0
    for station in range(_station(place - room, spacing), _station(place + room + spacing, spacing)):
        riser = _riser(profile, station, spacing)
        if riser:
            goes_up = profile[station + 1] > profile[station]
            edge = ((station + 0.5) * spacing - place) * (1 if goes_up else -1)  # towards the higher side
            overhang = edge + half * (_HEEL if goes_up else _TOES)
            fault = room - edge if edge > half + spacing else min(2 * overhang, 4 * half)
            total += max(fault, 0.0) * min(riser / (_EDGE * leg["length"]), 1.0)
    return total


@routine
def _foothold(leg: Floats, foot: Floats, expected: float, chosen: float, profile: Floats) -> float:
    """The best place to land: near to where it is `expected`, and ever more surely on the tread that was `chosen`."""
    spacing, half = _spacing(leg), foot["half_along"]
    count = int(min(half + _GAP * leg["length"], _STRETCH * leg["length"]) / spacing) + 1
    resolve = _RESOLVE * leg["length"] / (foot["left"] + spacing)
    best, least = expected, math.inf
    for option in range(-2, 2 * count + 1):
        place = (round(expected / spacing) + option - count) * spacing
        place = place if option >= 0 else expected if option == -2 else chosen
        fault = 3 * _awkwardness(leg, half, place, profile)
        for station in range(_station(min(place, chosen), spacing), _station(max(place, chosen), spacing)):
            fault += resolve * _riser(profile, station, spacing)
        if option == -2 and not fault:
            break
        climb = abs(profile[_station(place, spacing)] - foot["level"])
        strain = 5 * max(abs(place - expected) - _STRETCH * leg["length"], 0.0)
        cost = fault + strain + abs(place - expected) + 0.3 * (abs(place - chosen) + climb)
        best, least = (place, cost) if cost < least else (best, least)
    return best


@routine
def _swing(leg: Floats, dt: float, who: Walkers, i: int, j: int, slope: complex, profile: Floats, sole: Floats) -> None:
    """Choose a foothold, and take as great a share of the way to it as the animation has in this step."""
    foot, is_known = who.feet[i, j], who.bodies[i]["known"]
    first, spacing, way, half = _first_station(leg, foot), _spacing(leg), foot["way"], foot["half_along"]
    expected = min(along(foot["centre"] - first, way) + foot["left"], (STATIONS - 1) * spacing - half)
    chosen = along(foot["foothold"] - first, way) if foot["airborne"] > dt else expected
    landing, height = _foothold(leg, foot, expected, chosen, profile), -math.inf
    foot["foothold"] = first + way * landing
    for station in range(_station(landing - half + spacing, spacing), _station(landing + half + spacing, spacing) + 1):
        height = max(height, profile[station] - along(slope, way) * (station * spacing - landing))

    share = foot["moved"] / max(foot["moved"] + _EARLY * foot["left"], 1e-12) if is_known else 1.0
    before = along(foot["centre"] + foot["shift"] - first, way) - foot["moved"]
    foot["shift"] += (way * (landing - expected) - foot["shift"]) * share
    foot["slope"] += (slope - foot["slope"]) * share
    if not is_known:
        return
    # The body need not wait for a foot that is on its way up.
    foot["level"] += (height - foot["level"]) * (min(2 * share, 1.0) if height > foot["level"] else share)

    own_way, front = way * cmath.rect(1.0, -who.heading[i]), -math.inf
    for point in range(sole.shape[1]):
        front = max(front, along(complex(sole[2, point], sole[0, point]), own_way))
    front -= along(foot["centre"] - in_world(who, i, (0.0, 0.0, 0.0)), way)
    advance = max(along(foot["centre"] + foot["shift"] - first, way) - before, 0.0)
    if dt:
        _climb(leg, foot, dt, profile, (before, advance, front), (landing, height))


@routine
def _climb(
    leg: Floats, foot: Floats, dt: float, profile: Floats, step: tuple[float, float, float], goal: tuple[float, float]
) -> None:
    """Move the lift along the taut string. The foot was at `before` and has made an `advance`, with its toes in `front`."""
    (before, advance, front), (landing, height) = step, goal
    spacing, half, lift = _spacing(leg), foot["half_along"], foot["lift"]
    tilt, margin = along(foot["slope"], foot["way"]), 1.5 * spacing
    top, pitch = height, (height - lift) / max(_EARLY * (landing - before), advance, 1e-12)
    wall = 0.0  # the steepest climb to something in front
    for station in range(_station(before - half, spacing), _station(landing + half + spacing, spacing) + 1):
        ahead, rise = station * spacing - before, profile[station] - max(tilt * front, tilt * half) - lift
        if ahead > front and rise > 0:
            wall = max(wall, rise / max(_EARLY * (ahead - front - margin), spacing / 2))
            top, pitch = max(top, lift + rise), max(pitch, wall)
        else:  # it may come down on this only as its heel leaves it
            fall = min(profile[station] + tilt * (half + spacing) - lift, 0.0)
            pitch = max(pitch, fall / max(ahead + half + margin, advance, 1e-12))
    if wall > 1:  # it goes no faster than it was animated to, so it waits for its lift and catches up later
        foot["shift"] -= foot["way"] * advance * (1 - 1 / wall)
    rate = max(min(min(pitch, 1.0) * advance, max(top - lift, 0.0)), -max(advance, FALLING * leg["length"] * dt)) / dt
    foot["lift_rate"] = max(rate, foot["lift_rate"] - _ROUNDING * leg["length"] * dt)
    foot["lift"] += foot["lift_rate"] * dt
