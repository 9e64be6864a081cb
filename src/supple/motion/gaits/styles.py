"""How people walk and run, as tables over speed. Lengths are in metres and angles in degrees.

Phase runs from 0 to 1 over a cycle, which begins as the left heel strikes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True)
class Style:
    """One way of stepping."""

    stride: float  # travel in a cycle of two steps
    contact: float  # travel while one foot is down
    width: float  # between the ankles' tracks
    toe_out: float

    strike: float  # how far the toes are up as the heel lands
    flat_at: float  # share of the contact at which the sole is down
    heel_off_at: float  # and at which the heel leaves
    push: float  # how far the heel is up as the toes leave
    push_power: float  # the heel's rise is this power of time

    landing_knee: float  # the least bend as the heel lands
    pushing_knee: float  # and from the middle of the contact on
    swing_knee: float  # the most bend in the air
    swing_knee_at: float  # share of the swing at which that comes
    trail: float  # share of the swing for which the leg goes on backwards
    thigh_lift: float  # forwards, two thirds through the swing

    rise: float  # of the hips from lowest to highest, where no flight settles it
    surge: float  # of the hips, ahead of and behind their even travel
    sway: float  # of the hips, to each side
    hip_drop: float  # of the free side
    hip_twist: float
    hip_twist_at: float  # phase at which the left hip leads most
    lean: float
    chest_twist: float

    arm_centre: float  # of the upper arm's swing, forwards
    arm_swing: float  # to each side of that
    arm_at: float  # phase at which the left arm is furthest back
    arm_out: float  # from the body
    arm_inward: float  # its turn about its own length, which brings a bent forearm across the body
    elbow: float  # mean bend
    elbow_swing: float
    grip: float  # from 0 for a flat hand to 1 for a fist

    @property
    def duty(self) -> float:
        """The share of a cycle for which one foot is down. Under a half, there is a flight."""
        return self.contact / self.stride


@dataclass(frozen=True)
class Gait:
    """The styles of one gait: a row for each field of `Style`, with a value for each of `speeds` or one for all."""

    name: str
    speeds: Sequence[float]
    longest_stride: float
    rows: Mapping[str, Sequence[float] | float]

    def usual_stride(self, speed: float) -> float:
        """What a person would choose at `speed`."""
        return float(np.interp(speed, self.speeds, self._row("stride")))

    def strides(self, speed: float) -> tuple[float, float]:
        """The shortest and the longest that are possible at `speed`, to the centimetre."""
        usual = self.usual_stride(speed)
        shortest = max(0.6 * usual, self._row("stride")[0])
        return round(shortest, 2), round(min(1.3 * usual, self.longest_stride), 2)

    def style(self, stride: float) -> Style:
        """The shape of a step follows from its length, whatever its tempo."""
        values = {name: float(np.interp(stride, self._row("stride"), self._row(name))) for name in self.rows}
        return Style(**values | {"stride": stride})

    def _row(self, name: str) -> Sequence[float]:
        row = self.rows[name]
        return row if isinstance(row, Sequence) else [row] * len(self.speeds)


# fmt: off
WALK = Gait(
    "walk",
    speeds=              (  0.1,   0.3,   0.8,   1.4,   2.0,   2.5),
    longest_stride=1.85,
    rows={
        "stride":        ( 0.36,  0.66,  1.07,  1.42,  1.66,  1.80),
        "contact":       ( 0.26,  0.46,  0.69,  0.86,  0.95,  1.00),
        "width":         ( 0.16,  0.15,  0.13,  0.11,  0.10,  0.10),
        "toe_out":       6,
        "strike":        (    4,     8,    15,    20,    24,    25),
        "flat_at":       0.2,
        "heel_off_at":   ( 0.72,  0.68,  0.60,  0.52,  0.46,  0.42),
        "push":          (   16,    30,    48,    59,    64,    66),
        "push_power":    (  2.6,   2.6,   2.6,   2.5,   2.4,   2.3),
        "landing_knee":  (    9,     9,     8,     8,     9,    10),
        "pushing_knee":  7,
        "swing_knee":    (   44,    52,    61,    66,    68,    70),
        "swing_knee_at": 0.36,
        "trail":         0.06,
        "thigh_lift":    (   20,    23,    27,    30,    34,    37),
        "rise":          (0.003, 0.007, 0.018, 0.031, 0.042, 0.048),
        "surge":         (0.003, 0.006, 0.010, 0.011, 0.011, 0.010),
        "sway":          (0.040, 0.036, 0.027, 0.020, 0.016, 0.014),
        "hip_drop":      (  1.5,     2,     3,   3.5,     4,     4),
        "hip_twist":     (    2,     3,     4,     5,     8,    10),
        "hip_twist_at":  0.02,
        "lean":          (    1,     1,     2,     3,     5,     7),
        "chest_twist":   (    1,     2,     3,     4,     5,     6),
        "arm_centre":    (   -1,    -2,    -4,    -6,    -7,    -8),
        "arm_swing":     (    2,     4,    10,    16,    22,    26),
        "arm_at":        0.01,
        "arm_out":       (   11,    11,    11,    11,    13,    14),
        "arm_inward":    8,
        "elbow":         (   15,    16,    20,    26,    38,    58),
        "elbow_swing":   (    1,     3,     7,    12,    16,    17),
        "grip":          ( 0.28,  0.28,  0.30,  0.32,  0.40,  0.50),
    },
)
RUN = Gait(
    "run",
    speeds=              (  1.5,     2,     3,     4,     6,     8,    10),
    longest_stride=5.0,
    rows={
        "stride":        ( 1.15,  1.52,  2.20,  2.80,  3.72,  4.20,  4.50),
        "contact":       ( 0.47,  0.58,  0.72,  0.81,  0.90,  0.93,  0.95),
        "width":         ( 0.10,  0.09,  0.08,  0.07,  0.07,  0.07,  0.07),
        "toe_out":       4,
        "strike":        (    6,     8,    10,    10,     7,     5,     4),
        "flat_at":       0.2,
        "heel_off_at":   ( 0.50,  0.48,  0.42,  0.38,  0.33,  0.30,  0.30),
        "push":          (   36,    43,    53,    59,    64,    66,    67),
        "push_power":    2.0,
        "landing_knee":  (   18,    19,    20,    21,    25,    28,    29),
        "pushing_knee":  (   20,    19,    18,    17,    17,    17,    17),
        "swing_knee":    (   70,    83,   103,   115,   127,   133,   136),
        "swing_knee_at": 0.47,
        "trail":         ( 0.17,  0.19,  0.23,  0.25,  0.23,  0.20,  0.19),
        "thigh_lift":    (   29,    32,    39,    46,    58,    69,    74),
        "rise":          0,
        "surge":         0,
        "sway":          (0.014, 0.012, 0.009, 0.007, 0.005, 0.004, 0.004),
        "hip_drop":      3.5,
        "hip_twist":     (    3,     4,     5,     6,     8,     9,     9),
        "hip_twist_at":  -0.16,
        "lean":          (    5,     6,     8,    10,    12,    13,    13),
        "chest_twist":   (    6,     7,     9,    10,    11,    11,    11),
        "arm_centre":    (  -19,   -20,   -21,   -20,   -15,   -10,    -8),
        "arm_swing":     (   13,    17,    24,    31,    43,    51,    54),
        "arm_at":        -0.13,
        "arm_out":       17,
        "arm_inward":    (   12,    12,    11,     9,     6,     4,     4),
        "elbow":         (   92,    96,    99,    99,    95,    91,    90),
        "elbow_swing":   (    6,     8,    11,    14,    20,    24,    25),
        "grip":          0.72,
    },
)
# fmt: on
