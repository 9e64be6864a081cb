"""What `FootPlacement` remembers and works with. A vector on the ground is z + ix, so that its phase is its heading."""

from typing import NamedTuple

import numpy as np

from supple.maths.arrays import Bools, Floats

STATIONS = 72  # along a swinging foot's way; the ground is asked for on both sides of each
PROBES = 5  # along z and along x, for the slope under a footprint

# A foot, in the world. The clip has the middle of its sole at `centre`, with its `lowest` point at `contact`, a
# `clearance` above the floor. It is moved by `shift`, onto a floor that is at height `lift` there and rises by `slope`.
# `level` is that height without what it climbs over, and `waiting` the share by which it hangs back before a riser. It
# has been in the air for `airborne` seconds since it left `start`, and has `moved` in this step, with `left` to go in
# the direction `way` to its `foothold`. Its last swing took `swing` seconds and ended `lead` further on than was
# expected. `half_along` and `half_across` its way are its footprint's. `strip` is the first of its rows in the survey,
# or -1.
FOOT = np.dtype(
    [(name, "c16") for name in ("centre", "contact", "shift", "slope", "start", "way", "foothold")]
    + [
        (name, "f8")
        for name in ("clearance", "lift", "lift_rate", "waiting", "level", "airborne", "moved", "left", "swing", "lead")
    ]
    + [(name, "f8") for name in ("half_along", "half_across")]
    + [(name, "i8") for name in ("lowest", "planted", "strip")]
)

# A body, in the world. Its hips are at `place`, over ground at height `floor`. It has risen to `rise` and leans as a
# plane that rises by `slope`. `age` is the seconds since it was put there, and it is `known` after its first step.
BODY = np.dtype(
    [(name, "c16") for name in ("place", "velocity", "slope", "slope_rate")]
    + [(name, "f8") for name in ("floor", "rise", "rise_rate", "age")]
    + [("known", "i8")]
)


class Tuning(NamedTuple):
    """`step` is in lengths of the leg, and `steepest` is the slope of a sole's greatest tilt."""

    dt: float
    step: float
    steepest: float
    lean: float
    grip: float


class Walkers(NamedTuple):
    """The first axis of each array is the character."""

    translation: Floats
    heading: Floats
    contacts: Floats  # (character, leg); -1 where they are not known
    teleported: Bools
    weights: Floats
    bodies: Floats
    feet: Floats  # (character, leg)
    reached: Bools  # (character, leg)


class Survey(NamedTuple):
    """Places at which kernels ask for the ground, as rows x, z and a ceiling; and the soles that they work on."""

    asked: Floats  # (3, place)
    soles: Floats  # (character, leg, 3, point): as animated, in model space
    headroom: float
