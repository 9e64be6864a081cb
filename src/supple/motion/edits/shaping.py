"""Making a motion calmer or larger."""

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, checked, positive
from supple.model import Clip, Placement, Pose
from supple.model.posing import replaced
from supple.motion.edits.frames import changed, difference, edit, frames_of, keys_of, rekeyed
from supple.motion.edits.travel import ground_track, is_cycle, movers
from supple.motion.performance import without_calibration

_COURSE = 0.4  # seconds; slower changes of place and heading are the figure's course, and not its pose


@edit
def smooth(clip: Clip, seconds: float = 0.025) -> Clip:
    """A Gaussian blur in time, with a standard deviation of `seconds`. The default takes out noise above 10 Hz.

    A cycle is blurred across its seam. Any other clip keeps its first and its last pose.
    """
    sigma = positive("the smoothing time", seconds) * clip.fps
    times, poses = frames_of(without_calibration(clip))
    cyclic = len(times) > 2 and is_cycle(poses)

    def blurred(values: Floats) -> Floats:
        if values.size == 0 or not np.ptp(values, axis=0).any():
            return values
        moves = np.ptp(values, axis=0) > 0
        return np.where(moves, _blurred(values.astype(np.float64), sigma, cyclic), values)

    arrays = {name: blurred(getattr(poses, name)) for name in ("translations", "scales", "weights")}
    return rekeyed(
        clip,
        times,
        replaced(poses, None, **arrays, rotations=vector.normalize(blurred(quaternion.continuous(poses.rotations)))),
    )


@edit
def exaggerate(clip: Clip, factor: float) -> Clip:
    """Each joint `factor` times as far from its mean pose: 1 changes nothing, and 0 leaves only that pose.

    The travel grows with the stride, and the figure keeps to its headings.
    """
    if not 0 <= (factor := float(checked("the exaggeration", factor, (), np.float64))) <= 100:
        raise InvalidValueError(f"the exaggeration must be from 0 to 100, not {factor:g}")
    times, poses = keys_of(without_calibration(clip))
    track, carried, cyclic = ground_track(poses), movers(poses), len(times) > 2 and is_cycle(poses)
    course = Placement(*(_blurred(values, _COURSE * clip.fps, cyclic) for values in (track.translation, track.heading)))
    poses = course.inverse().carry(poses, carried)
    mean = _mean(poses)
    least, most = poses.weights.min(0, initial=0), poses.weights.max(0, initial=1)
    poses = changed(mean, factor * difference(mean, poses))
    poses = replaced(poses, None, weights=np.clip(poses.weights, least, most))
    start = course.translation[0]
    poses = Placement(start + factor * (course.translation - start), course.heading).carry(poses, carried)
    return replace(rekeyed(clip, times, poses), root_motion=clip.root_motion and clip.root_motion.scaled(factor))


def _mean(poses: Pose) -> Pose:
    arrays = {name: getattr(poses, name).mean(0, np.float64) for name in ("translations", "scales", "weights")}
    rotations = vector.normalize(quaternion.continuous(poses.rotations).mean(0, np.float64))
    still = (poses.rotations == poses.rotations[0]).all((0, 2))[:, None] | ~rotations.any(-1, keepdims=True)
    return replaced(poses[0], None, **arrays, rotations=np.where(still, poses.rotations[0], rotations))


def _blurred(values: Floats, sigma: float, cyclic: bool) -> Floats:
    return curves.smooth_cycle(values, sigma) if cyclic else curves.smooth(values, sigma)
