import numpy as np
import pytest

from supple import Character, Clip, Skeleton, SuppleError, motion
from supple.graph import Animator
from supple.maths import quaternion
from supple.model import Expression
from supple.motion import Corrective, Express

ANGLES = np.linspace(-2.5, 2.5, 11)


def face(scale=(1, 1, 1)):
    turn = quaternion.from_rotation_vector((0.3, -0.8, 0.5))
    skeleton = Skeleton(
        ["arm", "elbow", "hand"],
        [-1, 0, 1],
        [(0, 0, 0), (0, 1, 0), (0.3, 1, 0.2)],
        rotations=[turn] * 3,
        scales=[scale, (1, 1, 1), (1, 1, 1)],
        morph_names=["lips", "cheeks", "lids"],
    )
    blink = Expression({"lids": 1}, fades=["happy"])
    return Character(skeleton).with_expressions({"happy": {"lips": 1, "cheeks": 0.5}, "blink": blink})


def corrected(rig, axis, corrective):
    poses = rig.skeleton.rest.turned("elbow", axis, ANGLES)
    clip = Clip.from_arrays(rig.skeleton, fps=10, rotations=poses.rotations)
    return motion.bake(clip, [corrective], fps=10).sample(np.arange(len(ANGLES)) / 10).weights


def test_each_character_shows_its_own_expressions():
    express = Express({"happy": 0.8})
    crowd = Animator(face(), count=3, modifiers=[express])
    state = crowd.modifier_state(express)
    state["blink"][:], state["weight"][:] = (0, 0.5, 1), (1, 1, 0)
    for _ in range(2):
        assert crowd.step(0.1).pose.weights == pytest.approx(np.array([(0.8, 0.4, 0), (0.4, 0.2, 0.5), (0, 0, 0)]))


def test_keys_and_functions_are_baked_on_top_of_the_clip():
    rest = face().skeleton.rest.with_morph("lips", 0.1)
    express = Express({"happy": {0: 0, 1: 1}, "lids": lambda time: time / 4})
    clip = motion.bake(Clip.from_poses({0: rest, 1: rest}), [express])
    assert clip.sample([0.5, 1]).weights == pytest.approx(np.array([(0.6, 0.25, 0.125), (1.1, 0.5, 0.25)]))


@pytest.mark.parametrize("scale", [(1, 1, 1), (-2, 2, 2)])
def test_a_corrective_follows_the_signed_turn_about_its_axis(scale):
    weights = corrected(face(scale), (1, 2, 0), Corrective("happy", "elbow", (0.5, 2), axis=(1, 2, 0)))
    assert weights == pytest.approx(np.outer(np.clip((ANGLES - 0.5) / 1.5, 0, 1), (1, 0.5, 0)), abs=1e-5)


def test_a_bend_counts_either_way_and_a_twist_does_not():
    rig, corrective = face(), Corrective("lids", "elbow", (0, 2))
    bone = np.diff(rig.skeleton.rest.positions(["elbow", "hand"]), axis=0)[0]
    bent = corrected(rig, np.cross(bone, (1, 0, 0)), corrective)
    assert bent[:, 2] == pytest.approx(np.minimum(np.abs(ANGLES) / 2, 1), abs=1e-5)
    assert corrected(rig, bone, corrective) == pytest.approx(0, abs=1e-5)


def test_a_curve_passes_through_its_keys_and_holds_beyond():
    weights = corrected(face(), (0, 0, 1), Corrective("lips", "elbow", {2: 0.2, -1: 0, 1: 1}, axis=(0, 0, 1)))[:, 0]
    assert weights[[0, 3, 7, 9, 10]] == pytest.approx((0, 0, 1, 0.2, 0.2), abs=1e-5)
    assert weights.max() <= 1


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Express({"hapy": 1}), "did you mean 'happy'"),
        (lambda: Express({"happy": {0: 0, 1: 2}}), "from 0 to 1"),
        (lambda: Express({"happy": [1, 0]}), "has 2 values"),
        (lambda: Express("happy"), "weights by name"),
        (lambda: Corrective("lips", "elbow", (30, 120)), "radians"),
        (lambda: Corrective("lips", "elbow", (1, 1)), "that differ"),
        (lambda: Corrective("lips", "elbow", (0, 1), axis=(0, 0, 0)), "must not be zero"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(SuppleError, match=words):
        Animator(face(), modifiers=[make()]).step(0.1)
