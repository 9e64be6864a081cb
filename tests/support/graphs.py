"""Small rigs and clips for graphs, and a plain NumPy evaluation of blends and layers."""

from types import SimpleNamespace

import numpy as np

from supple import Clip, Skeleton
from supple.graph import Blend1D, Layer
from supple.maths import quaternion, vector

# A root that travels, with three limbs.
RIG = Skeleton(
    ["root", "a", "a2", "b", "b2", "c"],
    [None, "root", "a", "root", "b", "root"],
    [(0, 0, 0), (0, 1, 0), (0, 1, 0), (1, 0, 0), (1, 0, 0), (0, 0, 1)],
    morph_names=["smile"],
)


def held(degrees, name="held", joint="a"):
    """One second in one pose: a joint turned about Z."""
    pose = RIG.rest.turned(joint, (0, 0, 1), np.radians(degrees))
    return Clip.from_poses({0: pose, 1: pose}, interpolation="linear", name=name)


def swinging(angle, duration=1.0, name="swing", joint="a", fps=120):
    """A joint turned about Z by `angle(times)` radians."""
    times = np.linspace(0, duration, round(duration * fps) + 1)
    return Clip.from_arrays(
        RIG, times=times, rotations=RIG.rest.turned(joint, (0, 0, 1), angle(times)).rotations, name=name
    )


def wobbling(rng, duration, name="wobble", rig=RIG):
    """A smooth cycle of everything but the root, within 40 degrees of rest."""
    times = np.linspace(0, duration, round(duration * 60) + 1)

    def waves(*shape):
        phases = 2 * np.pi * (times.reshape(-1, *[1] * len(shape)) / duration + rng.random(shape))
        return np.sin(phases) * ((np.arange(shape[0]) > 0)[:, None] if len(shape) > 1 else 1)

    count = len(rig)
    return Clip.from_arrays(
        rig,
        times=times,
        rotations=quaternion.from_rotation_vector(0.4 * waves(count, 3)) * rng.choice([-1, 1], (count, 1)),
        translations=rig.offsets + 0.2 * waves(count, 3),
        scales=1 + 0.2 * waves(count, 3),
        weights=waves(len(rig.morph_names)),
        name=name,
    )


def travelling(duration, speed, turn=0.0, name="travel"):
    """The root goes forward along an arc."""
    times = np.linspace(0, duration, round(duration * 60) + 1)
    angles = turn * times / duration
    radius = speed * duration / turn if turn else 0
    path = (
        radius * vector.stack(1 - np.cos(angles), 0 * times, np.sin(angles)) if turn else times[:, None] * (0, 0, speed)
    )
    pose = RIG.rest.with_joint("root", translation=path, rotation=quaternion.from_axis_angle((0, 1, 0), angles))
    return Clip.from_arrays(RIG, times=times, translations=pose.translations, rotations=pose.rotations, name=name)


def degrees_of(frame, joint="a"):
    """(count,): how far a joint is turned about Z."""
    return np.degrees(quaternion.twist_angle(frame.pose.rotations[:, RIG.index(joint)], vector.FORWARD))


def evaluate(node, time, parameters):
    """The pose of a graph of clips, `Blend1D`s without sync and `Layer`s, whose masks list joints.

    Its quaternions are plain weighted sums, of any length.
    """
    if isinstance(node, Layer):
        base, overlay = (evaluate(child, time, parameters) for child in (node.base, node.overlay))
        mask = np.zeros(len(RIG))
        mask[[joint for name in node.mask for joint in RIG.subtree(name)]] = parameters[node.weight]
        if not node.additive:
            return _mixed([base, overlay], [1 - mask, mask], morph_weights=[1, 0])
        first = node.overlay.sample(0)
        turns = quaternion.relative(first.rotations, overlay.rotations)
        turns = vector.normalize(turns * np.sign(turns[:, 3:]) * mask[:, None] + np.outer(1 - mask, (0, 0, 0, 1)))
        added = {
            n: getattr(base, n) + mask[:, None] * (getattr(overlay, n) - getattr(first, n))
            for n in ("translations", "scales")
        }
        return SimpleNamespace(
            skeleton=RIG, rotations=quaternion.multiply(base.rotations, turns), weights=base.weights, **added
        )
    leaves = list(_leaves(node, parameters, 1.0))
    poses = [
        leaf.sample(time % leaf.duration) if isinstance(leaf, Clip) else evaluate(leaf, time, parameters)
        for leaf, _ in leaves
    ]
    weights = [weight for _, weight in leaves]
    return _mixed(poses, [np.full(len(RIG), weight) for weight in weights], weights)


def _leaves(node, parameters, weight):
    if not isinstance(node, Blend1D):
        yield node, weight
        return
    places = sorted(node.samples)
    for place, hat in zip(places, np.eye(len(places)), strict=True):
        yield from _leaves(node.samples[place], parameters, weight * np.interp(parameters[node.parameter], places, hat))


def _mixed(poses, weights, morph_weights):
    def total(values):
        return sum(weight[:, None] * value for weight, value in zip(weights, values, strict=True))

    rotations = [pose.rotations * np.sign(vector.dot(pose.rotations, poses[0].rotations))[:, None] for pose in poses]
    morphs = sum(weight * pose.weights for weight, pose in zip(morph_weights, poses, strict=True))
    numbers = {name: total(getattr(pose, name) for pose in poses) for name in ("translations", "scales")}
    return SimpleNamespace(skeleton=RIG, rotations=total(rotations), weights=morphs, **numbers)
