"""Where a swinging foot lands, and how it gets there. See `footing.py` for the records.

The landing is moved off any edge, and the foot follows a string pulled taut over what lies between. Places are
distances along the foot's way, from the first station of its survey, whose heights are its `profile`.
"""

import cmath
import math

from supple.ik.stepping.footing import PROBES, STATIONS, Survey, Tuning, Walkers
from supple.ik.stepping.legs import Legs, Record
from supple.ik.stepping.stride_kernels import (
    GAP,
    SHORTEST_SWING,
    SPACING,
    along,
    first_station,
    in_world,
    is_ground,
    spacing_of,
)
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine

# In seconds:
_HURRYING = 0.08  # in which a foot that has waited gets up to speed
_SETTLING = 0.04  # of a planted sole's tilt
# In legs:
FALLING = 2.0  # a second
_ROUNDING = 45.0  # a second squared; the most by which a climb slows, or a fall quickens
_STRETCH = 0.25  # by which a landing is moved with ease
_RESOLVE = 0.6  # with this far to go, a change of tread costs as much as a shift by its height
_COMMITTED = 0.4  # with so little to go, a foot keeps to its tread whatever it finds there
_EDGE = 0.04  # the height of one that counts in full

_EARLY = 0.7  # what is to be done on the way is done within this share of it
_HEEL, _TOES = 0.55, 0.75  # of the back and the front half of a sole, which should be borne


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
    """Along a row of probes, without its greatest and least rise: the treads on both sides of an edge are level."""
    least, most = math.inf, -math.inf
    for probe in range(PROBES - 1):
        rise = heights[probe + 1] - heights[probe]
        if math.isnan(rise):
            return 0.0
        least, most = min(least, rise), max(most, rise)
    return float(heights[PROBES - 1] - heights[0] - least - most) / ((PROBES - 3) * apart)


@routine
def _merge_lanes(leg: Record, body: Record, foot: Record, step: float, slope: complex, profile: Floats) -> None:
    """Leave one height for each station at the front of `profile`. Where there is no ground, the last goes on."""
    first, stride = first_station(leg, foot), spacing_of(leg) * foot["way"]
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
def _awkwardness(leg: Record, half: float, place: float, profile: Floats) -> float:
    """How far a foot at this place is from having room before each riser, and enough of it on each tread."""
    spacing, total = spacing_of(leg), 0.0
    room = half + GAP * max(leg["length"], spacing / SPACING)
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
def _foothold(leg: Record, foot: Record, expected: float, chosen: float, profile: Floats) -> float:
    """The best place to land: near to where it is `expected`, and ever more surely on the tread that was `chosen`."""
    spacing, half = spacing_of(leg), foot["half_along"]
    count = int(min(half + GAP * leg["length"], _STRETCH * leg["length"]) / spacing) + 1
    resolve = _RESOLVE * leg["length"] / (foot["left"] + spacing)
    if foot["airborne"] > SHORTEST_SWING and max(foot["left"], abs(chosen - expected)) < _COMMITTED * leg["length"]:
        resolve *= 100
    best, least = expected, math.inf
    for option in range(-2, 2 * count + 1):  # as expected, as chosen, and then the stations nearby
        place = (round(expected / spacing) + option - count) * spacing
        place = place if option >= 0 else expected if option == -2 else chosen
        fault = 3 * _awkwardness(leg, half - (option == -1) * spacing / 2, place, profile)
        for end in (-1, 1):  # a foot leaves its tread as its heel passes an edge that falls, or its toes one that rises
            out = end * half + (end > 0) * spacing
            for station in range(
                _station(min(place, chosen) + out, spacing), _station(max(place, chosen) + out, spacing)
            ):
                if end * (profile[station + 1] - profile[station]) > 0:
                    fault += resolve * _riser(profile, station, spacing)
        if option == -2 and not fault:  # as on all smooth ground
            break
        climb = abs(profile[_station(place, spacing)] - foot["level"])
        strain = 5 * max(abs(place - expected) - _STRETCH * leg["length"], 0.0)
        cost = fault + strain + abs(place - expected) + 0.3 * (abs(place - chosen) + climb)
        best, least = (place, cost) if cost < least else (best, least)
    return best


@routine
def _swing(leg: Record, dt: float, who: Walkers, i: int, j: int, slope: complex, profile: Floats, sole: Floats) -> None:
    """Choose a foothold, and take as great a share of the way to it as the animation has in this step."""
    foot, is_known = who.feet[i, j], who.bodies[i]["known"]
    first, spacing, way, half = first_station(leg, foot), spacing_of(leg), foot["way"], foot["half_along"]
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
    # The body, which is slower to move, sets out ahead of the foot.
    foot["level"] += (height - foot["level"]) * min(share * (2.0 if height > foot["level"] else 1.3), 1.0)

    own_way, front = way * cmath.rect(1.0, -who.heading[i]), -math.inf
    for point in range(sole.shape[1]):
        front = max(front, along(complex(sole[2, point], sole[0, point]), own_way))
    front -= along(foot["centre"] - in_world(who, i, (0.0, 0.0, 0.0)), way)
    advance = max(along(foot["centre"] + foot["shift"] - first, way) - before, 0.0)
    if dt:
        _climb(leg, foot, dt, profile, (before, advance, front), (landing, height))


@routine
def _climb(
    leg: Record, foot: Record, dt: float, profile: Floats, step: tuple[float, float, float], goal: tuple[float, float]
) -> None:
    """Move the lift along the string. The foot has made an `advance` from `before`, with its toes in `front`."""
    (before, advance, front), (landing, height) = step, goal
    spacing, half, lift = spacing_of(leg), foot["half_along"], foot["lift"]
    tilt, margin = along(foot["slope"], foot["way"]), 1.5 * spacing
    top, pitch = height, (height - lift) / max(_EARLY * (landing - before), advance, 1e-12)
    wall = 0.0  # the steepest climb to something in front
    for station in range(_station(before - half, spacing), _station(landing + half + spacing, spacing) + 1):
        ahead, rise = station * spacing - before, profile[station] - max(tilt * front, tilt * half) - lift
        if ahead > front and rise > 0:
            wall = max(wall, rise / max(_EARLY * (ahead - front - margin), spacing / 2))
            top, pitch = max(top, lift + rise), max(pitch, wall)
        elif station * spacing < landing - half:  # it may come down past this only as its heel leaves it
            fall = min(profile[station] + tilt * (half + spacing) - lift, 0.0)
            pitch = max(pitch, fall / max(ahead + half + spacing, advance, 1e-12))
    # It climbs no faster than it was animated to go, so before a steep wall it waits, and catches up later.
    foot["waiting"] = max(1 - 1 / max(wall, 1.0), foot["waiting"] - dt / _HURRYING)
    foot["shift"] -= foot["way"] * advance * foot["waiting"]
    rate = max(min(min(pitch, 1.0) * advance, max(top - lift, 0.0)), -max(advance, FALLING * leg["length"] * dt)) / dt
    coasting = min(foot["lift_rate"], FALLING * leg["length"]) - _ROUNDING * leg["length"] * dt
    foot["lift_rate"] = max(rate, coasting)
    foot["lift"] += foot["lift_rate"] * dt
