"""Following animated feet, and surveying the ground where they go. See `footing.py` for the records.

Nothing tells a modifier the future, so a swinging foot is expected to land as it last did.
"""

import cmath
import math

from supple.ik.pose_kernels import Locals, located
from supple.ik.stepping.footing import PROBES, STATIONS, Survey, Tuning, Walkers
from supple.ik.stepping.leg_kernels import skin
from supple.ik.stepping.legs import Legs, Record
from supple.ik.tuple_kernels import plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Vec

# In seconds:
_USUAL_SWING, SHORTEST_SWING, _LONGEST_SWING = 0.44, 0.12, 1.5
_USUAL_LEAD = 0.25  # a foot lands ahead of its hip by as far as the body goes in this time
_BRAKING = 0.025  # and goes on for at least this time at its present speed
_STEADYING = 0.25  # over which the body's velocity is averaged
# In legs:
SPACING = 0.03  # of the stations
GAP = 0.08  # that a foot likes to have between itself and a riser
_DOWN, _LOW = 0.02, 0.06  # a foot that is lower than the first is likely planted, and one above the second never is
_MOST_HELD = 0.2  # from where the clip has a foot
_LEAST_PACE = 1.0  # a second

_STILL, _SLIDING, _SKATING = 0.25, 0.6, 1.3  # of the body's pace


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
def ask(survey: Survey, row: int, place: complex, body: Record) -> int:
    """Ask for the ground at a place. Gives the next row."""
    survey.asked[0, row], survey.asked[1, row] = place.imag, place.real
    survey.asked[2, row] = body["floor"] + survey.headroom
    return row + 1


@inline
def is_ground(height: float, place: complex, body: Record, step: float) -> bool:
    """Whether a foot could be put there: it is no wall, no pit and no NaN."""
    away = place - body["place"]
    return bool(abs(height - body["floor"]) <= step + 0.7 * math.sqrt(along(away, away)))


@kernel
def look_ahead(legs: Legs, tuning: Tuning, pose: Locals, who: Walkers, survey: Survey) -> int:
    """Follow the animated feet, and ask for the ground under each body and where its feet go. Gives the rows used."""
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
                first, stride = first_station(leg, foot), spacing_of(leg) * foot["way"]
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
        foot["shift"] = foot["airborne"] = foot["left"] = foot["planted"] = foot["lift_rate"] = foot["waiting"] = 0
        foot["start"], foot["foothold"], foot["way"] = centre, centre, facing
    elif dt:
        speed, pace = abs(slip) / dt, abs(body["velocity"])
        forward = body["velocity"] / pace if pace > 1e-9 else facing
        hip = in_world(who, i, located(legs.parents, pose, i, leg["joints"][0])[0])
        short = leg["ahead"] + _USUAL_LEAD * pace - along(centre - hip, forward)
        foot["planted"] = _is_planted(leg["length"], foot["clearance"], who.contacts[i, j], speed, pace)
        if foot["planted"]:
            if SHORTEST_SWING < foot["airborne"] < min(_LONGEST_SWING, body["age"] - 2 * dt):
                foot["swing"], foot["lead"] = foot["airborne"], -short
                for other in who.feet[i]:  # one that has yet to swing will be much the same
                    other["swing"] = other["swing"] or foot["swing"]
            held = foot["shift"] - tuning.grip * slip
            most = max(_MOST_HELD * leg["length"], abs(foot["shift"]))
            foot["shift"] = held * min(1.0, most / max(abs(held), 1e-12))
            foot["airborne"], foot["start"], foot["lift_rate"], foot["waiting"] = 0, centre, 0, 0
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
def spacing_of(leg: Record) -> float:
    return float(max(SPACING * leg["length"], leg["half_length"] / 8))


@inline
def first_station(leg: Record, foot: Record) -> complex:
    """Stations keep their places in the world through a swing, so that an edge does not flicker between two."""
    here, spacing = foot["centre"] + foot["shift"], spacing_of(leg)
    behind = 2 * foot["half_along"] + GAP * leg["length"]
    return complex(here - foot["way"] * (behind + (along(here - foot["start"], foot["way"]) - behind) % spacing))
