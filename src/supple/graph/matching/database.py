"""The frames that motion matching chooses among."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from supple import motion
from supple.errors import InvalidValueError, NotHumanoidError, unknown_name, warn
from supple.graph.matching import features, tree
from supple.graph.matching.takes import RATE, SHORTEST, Take
from supple.maths import workers
from supple.maths.arrays import Floats, Ints, checked, finite, frozen
from supple.model import Clip
from supple.model.anatomy import Anatomy
from supple.model.pose import require_fit
from supple.model.roles import is_humanoid
from supple.model.stance import standing_pose

_LARGEST = 1e12  # the square of a feature must fit float32
_QUERIES_A_THREAD = 32


class Frames(NamedTuple):
    """A database as kernels read it. Rows are all frames, and targets those to which a jump may go."""

    rows: Floats  # (row, feature)
    first_rows: Ints  # (take + 1,)
    durations: Floats  # (take,)
    takes: Ints  # (target,)
    times: Floats  # (target,)
    mean: Floats  # (feature,) a feature is its measure less this,
    scale: Floats  # times this
    leg: float


class MotionDatabase:
    """Clips of one humanoid skeleton, described 60 times a second by their pose and by where they go next.

    Args:
        clips: takes or cycles, travelling or made on the spot. If their skeleton does not stand on y = 0 at rest, as a
            capture's does not, their feet are planted there first.
        mirror: add each clip's mirror image.
        weights: how much some of these groups of features count: "feet", "foot_velocities", "hip_velocity", the
            future "places" and "facings", and "leap", which is how far the hips will leave their usual height.

    Attributes:
        names: of the clips, the mirrored ones last.
        features: (frame, 28) float32, normalised and weighted, of the frames to which a jump may go.
        clip_indices: (frame,) into `names`.
        times: (frame,) seconds into that clip.
    """

    def __init__(
        self, clips: Iterable[Clip], *, mirror: bool = True, weights: Mapping[str, float] | None = None
    ) -> None:
        group_weights, clips = _weights(weights or {}), _checked_clips(clips)
        self.skeleton = clips[0].skeleton
        anatomy = Anatomy(standing_pose(self.skeleton, clips[0]))
        if anatomy.ankle_height() is None:  # a capture's own skeleton, and each take has a floor of its own
            clips = [motion.foot_lock(clip) for clip in clips]
        self._takes, leg = _takes(clips, mirror), anatomy.leg
        self.names = tuple(take.name for take in self._takes)

        measures, times = _measures(self._takes, leg), [take.times for take in self._takes]
        takes = np.repeat(np.arange(len(times)), [len(own) for own in times])
        targets = np.concatenate([(t.start <= t.times) & (t.times < t.end) for t in self._takes])
        mean, scale = measures.mean(0), np.empty(features.WIDTH)
        for name, spread in features.spreads(measures, leg).items():
            scale[features.GROUPS[name]] = group_weights[name] / spread
        rows = frozen((measures - mean) * scale, np.float32)

        self.features = frozen(rows[targets], np.float32)
        self.clip_indices = frozen(takes[targets], np.int64)
        self.times = frozen(np.concatenate(times)[targets], np.float64)
        first_rows = np.searchsorted(takes, np.arange(len(times) + 1))
        durations = np.array([take.motion.duration for take in self._takes])
        self._frames = Frames(rows, first_rows, durations, self.clip_indices, self.times, mean, scale, leg)
        self._tree = tree.build(self.features)
        faint = np.full(features.WIDTH, features.FAINT)
        faint[features.GROUPS["places"]] = 1
        self._by_places = tree.build(frozen(self.features * faint, np.float32))

    def __len__(self) -> int:
        return len(self.features)

    def __repr__(self) -> str:
        return f"<MotionDatabase: {len(self):,} frames of {len(self.names)} clips>"

    def search(self, queries: ArrayLike, *, threads: int = 1) -> Ints:
        """(...): the frame whose `features` are nearest to each of `queries` (..., 28); of equals, the first."""
        from supple.graph.matching import search_kernels

        queries = finite("queries", queries)
        if queries.shape[-1:] != (features.WIDTH,):
            raise InvalidValueError(f"queries must have shape (..., {features.WIDTH}), not {queries.shape}")
        if np.abs(queries).max(initial=0) > _LARGEST:
            raise InvalidValueError(f"queries must be within {_LARGEST:g} of zero, as features are")
        flat = queries.reshape(-1, features.WIDTH)
        found = np.empty(len(flat), np.int64)

        def job(_: int, first: int, end: int) -> None:
            search_kernels.search(self._tree, flat, tree.Scratch.of(self._tree), found, first, end)

        workers.share(job, len(flat), threads, _QUERIES_A_THREAD)
        return found.reshape(queries.shape[:-1])


def _checked_clips(given: Iterable[Clip]) -> list[Clip]:
    clips = list(given) if isinstance(given, Iterable) else [given]
    if not clips:
        raise InvalidValueError("a motion database needs one clip or more")
    for clip in clips:
        if not isinstance(clip, Clip):
            raise InvalidValueError(f"a motion database is made of Clips, such as character.clips, not {clip!r}")
        require_fit(clip.skeleton, clips[0].skeleton, f"clip {clip.name!r}")
        if not is_humanoid(clip.skeleton.humanoid):
            raise NotHumanoidError(
                f"motion matching needs a humanoid, which clip {clip.name!r} is not; give a bone map"
            )
    return clips


def _weights(given: Mapping[str, float]) -> dict[str, float]:
    for name, weight in given.items():
        if name not in features.WEIGHTS:
            raise unknown_name("group of features", name, features.WEIGHTS)
        if not 1e-6 <= checked(f"the weight of {name!r}", weight, ()) <= 1e6:
            raise InvalidValueError(f"the weight of {name!r} must be from 1e-6 to 1e6, not {weight:g}")
    return features.WEIGHTS | dict(given)


def _takes(clips: list[Clip], mirror: bool) -> list[Take]:
    takes = [(clip, Take.of(clip)) for clip in clips]
    if not any(take for _, take in takes):
        raise InvalidValueError(f"a motion database needs a cycle, or a clip of {SHORTEST} s or more")
    if short := [repr(clip.name) for clip, take in takes if not take]:
        warn(f"left out of the motion database for being under {SHORTEST} s: {', '.join(short)}")
    if mirror:
        takes += [(clip, Take.of(motion.mirror(clip).renamed(f"{clip.name} mirrored"))) for clip, t in takes if t]
    return [take for _, take in takes if take]


def _measures(takes: list[Take], leg: float) -> Floats:
    """(row, feature), not yet normalised."""
    measures = [features.measure(take.motion, take.times) for take in takes]
    usual = float(np.median(np.concatenate([own[:, features.LEAP] for own in measures])))
    for own in measures:
        own[:, features.LEAP] = features.leaps(own[:, features.LEAP], usual, leg, RATE)
    return np.concatenate(measures)
