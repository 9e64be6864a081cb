"""What frames are compared by. Each feature is in the character's own axes; pairs on the ground are (x, z)."""

import numpy as np

from supple.graph.motion import Motion
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Trajectory
from supple.model.stance import pair

HORIZONS = (0.25, 0.5, 0.8)  # seconds ahead
FEET, FOOT_VELOCITIES, HIP_VELOCITY, PLACES, FACINGS, LEAP, WIDTH = 0, 6, 12, 15, 21, 27, 28
GROUPS = {
    "feet": slice(FEET, FOOT_VELOCITIES),
    "foot_velocities": slice(FOOT_VELOCITIES, HIP_VELOCITY),
    "hip_velocity": slice(HIP_VELOCITY, PLACES),
    "places": slice(PLACES, FACINGS),
    "facings": slice(FACINGS, LEAP),
    "leap": slice(LEAP, WIDTH),
}
WEIGHTS = {"feet": 1.0, "foot_velocities": 1.0, "hip_velocity": 0.7, "places": 1.5, "facings": 1.0, "leap": 1.0}
FAINT = 0.1  # how much all but the places count in a search for a change of gait

_GLIMPSE = 1 / 60  # seconds to either side, over which a velocity is taken
_COASTING = 0.25  # a take is taken to go on at the velocity of so many of its last seconds
_BOB = 0.1  # legs by which a gait's hips may rise and fall
# In legs and seconds. Clips that hardly differ in a group would otherwise have their noise made much of.
_LEAST_SPREADS = {"feet": 0.1, "foot_velocities": 0.5, "hip_velocity": 0.3, "places": 0.2}
_FIXED_SPREADS = {"facings": 0.3, "leap": 0.05}


def measure(motion: Motion, times: Floats) -> Floats:
    """(time, WIDTH) in metres and seconds. In place of the leap is the hips' height."""
    skeleton, own = motion.poses.skeleton, np.linspace(0, motion.duration, len(motion.poses))
    points = motion.poses.positions(pair(skeleton, "Foot") + pair(skeleton, "UpperLeg")).astype(np.float64)
    points = np.concatenate([points[:, :2], points[:, 2:].mean(1, keepdims=True)], axis=1)
    world, path = motion.travel[:, None].to_world(points), _continued(motion, own)

    def sampled(values: Floats, when: Floats) -> Floats:
        columns = [np.interp(when, own, column) for column in values.reshape(len(own), -1).T]
        return np.stack(columns, axis=1).reshape(len(when), -1, 3)

    before, after = np.maximum(times - _GLIMPSE, 0), np.minimum(times + _GLIMPSE, motion.duration)
    home, places = path.sample(times[:, None]).inverse(), sampled(points, times)
    velocities = (sampled(world, after) - sampled(world, before)) / (after - before)[:, None, None]
    future = home @ path.sample(times[:, None] + HORIZONS)
    groups = (
        places[:, :2],
        quaternion.rotate(home.rotation, velocities),
        future.translation[..., ::2],
        vector.stack(np.sin(future.heading), np.cos(future.heading)),
        places[:, 2, 1],
    )
    return np.concatenate([group.reshape(len(times), -1) for group in groups], axis=1)


def leaps(heights: Floats, usual: float, leg: float, rate: float) -> Floats:
    """(time,): the most, in legs, by which the hips' `heights` will soon be further from `usual` than in a gait.

    Nobody steers for this, so it keeps a character that is told to stand from jumping on the spot.
    """
    beyond = np.maximum(np.abs(heights - usual) / leg - _BOB, 0)
    ahead = round(HORIZONS[0] * rate)
    soon = np.lib.stride_tricks.sliding_window_view(np.pad(beyond, (0, ahead)), ahead + 1).max(1)
    return curves.smooth(soon, 0.05 * rate)


def spreads(features: Floats, leg: float) -> dict[str, float]:
    """For each group, the difference that counts as 1."""
    return _FIXED_SPREADS | {
        name: max(float(np.sqrt(features[:, GROUPS[name]].var(0).mean())), least * leg)
        for name, least in _LEAST_SPREADS.items()
    }


def _continued(motion: Motion, times: Floats) -> Trajectory:
    """The travel, going straight on past the end, so that a short take's last frames have a future."""
    places, headings = motion.travel.translation, motion.travel.heading
    since = min(int(np.searchsorted(times, motion.duration - _COASTING)), len(times) - 2)
    onward = places[-1] + (places[-1] - places[since]) / (times[-1] - times[since]) * HORIZONS[-1]
    return Trajectory([*times, times[-1] + HORIZONS[-1]], [*places, onward], [*headings, headings[-1]])
