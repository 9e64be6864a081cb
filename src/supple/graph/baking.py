"""A live run as a clip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from supple.maths.arrays import positive
from supple.model import Clip, Event, Placement, Pose
from supple.model.clip import frame_times, keyed
from supple.motion.edits.travel import movers

if TYPE_CHECKING:
    from supple.graph.animator import Animator


def bake(
    animator: Animator, who: int, duration: float, fps: float, each_step: Callable[[Animator], object] | None, name: str
) -> Clip:
    """See `Animator.bake`."""
    times, start = frame_times(positive("duration", duration), fps), animator.time
    poses, places, headings, events = [], [], [], []
    for dt in np.diff(times, prepend=0).tolist():
        if each_step:
            each_step(animator)
        frame, row = animator.step(dt), animator.rows([who])
        poses.append(frame.pose[row][0])  # indexing with an array copies
        places.append(frame.placement.translation[row][0])
        headings.append(frame.placement.heading[row][0])
        own = frame.events[frame.events["character"] == who]
        events += [Event(max(event["time"] - start, 0), str(event["name"])) for event in own]
    frames = Pose.stack(poses)
    roots = sorted({[joint, *frames.skeleton.ancestors(joint)][-1] for joint in movers(frames)})
    return replace(keyed(times, Placement(places, headings).carry(frames, roots), name), events=events)
