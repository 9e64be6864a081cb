"""Cameras that keep a subject in the picture."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.maths.vector import LEVEL, UP
from supple.render.camera import FOV, Camera, bearing
from supple.render.subject import Subject

# Degrees from the subject's front toward its left, and above the ground. From the side it faces the picture's right.
VIEWS = {"three-quarter": (-38, 13), "front": (0, 7), "side": (-90, 7), "top": (0, 90)}

_FILL = 0.84  # of the picture, in whichever direction is tighter
_NEAREST = 2.0  # in the subject's sizes; any nearer, perspective distorts it
_SPRITE_BORDER = 2  # clear pixels round a cell


@dataclass(frozen=True, eq=False)
class Dolly:
    """A camera that moves along a subject's track, at a fixed angle and distance.

    Attributes:
        eye: (3,) from the track.
        target: (3,) likewise.
    """

    subject: Subject
    eye: Floats
    target: Floats
    up: Floats
    orthographic: bool = False

    def at(self, time: float) -> Camera:
        """At `time` in seconds."""
        track = self.subject.track(time)
        return Camera(track + self.eye, track + self.target, up=self.up, orthographic=self.orthographic)


def follow(subject: Subject, view: str, size: tuple[int, int], times: Floats) -> Dolly:
    """The nearest camera, from one of the `VIEWS`, that has the whole subject in a picture of `size` at `times`."""
    axes = _axes(subject, *np.radians(VIEWS[view]))
    slopes = _FILL * math.tan(FOV / 2) * np.array([size[0] / size[1], 1])
    # Each side of the frustum is a plane, which the subject pushes out as far as it reaches along the plane's normal.
    normals = np.concatenate([axes[:2], -axes[:2]]) + np.tile(slopes, 2)[:, None] * axes[2]
    track = subject.track(times)
    reach = (subject.reach(normals, times) - track @ normals.T).max(0)
    if len(near := (heights := track[:, 1] - subject.ground)[heights < 1.5 * subject.size]):
        reach = np.maximum(reach, normals @ (-near.max() * UP))  # its shadow shows how high it is
    onward, backward = reach.reshape(2, 2)
    distance = max(float(((onward + backward) / (2 * slopes)).max()), _NEAREST * subject.size)
    target = (onward - backward) / 2 @ axes[:2]
    return Dolly(subject, target + distance * axes[2], target, axes[1])


def surround(
    subject: Subject, count: int, view: str, size: tuple[int, int], times: Floats
) -> tuple[list[Dolly], tuple[float, float], float]:
    """Cameras without perspective from `count` sides, as high as `view` is, that share one scale and one pivot.

    Returns:
        The cameras; the pivot, as shares of the picture from its top left corner; and the metres in a pixel.
    """
    axes = np.array([_axes(subject, 2 * math.pi * i / count, math.radians(VIEWS[view][1])) for i in range(count)])
    start = subject.track(0.0)
    # A figure that is made at the origin keeps that as its pivot, so that the sheets of its clips line up.
    anchor = start * LEVEL * (vector.length(start * LEVEL) > 0.25 * subject.size) + subject.ground * UP - start
    normals = np.concatenate([axes[:, :2], -axes[:, :2]], axis=1).reshape(-1, 3)
    reach = subject.reach(normals, times) - (subject.track(times) + anchor) @ normals.T
    right, up, left, down = reach.reshape(-1, 4).max(0) + 0.01 * subject.size
    room = np.maximum(np.subtract(size, 2 * _SPRITE_BORDER + 1), 1)
    pixel = float(max(2 * max(left, right) / room[0], (up + down) / room[1]))
    rise = (
        round((up - down) / 2 / pixel + size[1] / 2) - size[1] / 2
    )  # in pixels, so that the pivot lies on a row's edge
    distance = pixel * size[1] / (2 * math.tan(FOV / 2))
    targets = anchor + rise * pixel * axes[:, 1]
    dollies = [Dolly(subject, at + distance * own[2], at, own[1], True) for at, own in zip(targets, axes, strict=True)]
    return dollies, (0.5, 0.5 + rise / size[1]), pixel


def _axes(subject: Subject, azimuth: float, elevation: float) -> Floats:
    """(3, 3): right, up and back."""
    back, right = bearing(subject.facing + azimuth, elevation), bearing(subject.facing + azimuth + math.pi / 2)
    return np.stack([right, vector.cross(back, right), back])
