import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from supple.errors import InvalidValueError, UnknownNameError
from supple.model import Character, Clip, Expression, Gaze, Skeleton

FACE = Skeleton(["head"], [None], [(0, 0, 0)], morph_names=["lids", "lips", "jaw"], morph_weights=[0, 0.1, 0])
FACE = FACE.with_expressions(
    {
        "happy": Expression({"lips": 0.8, "lids": 0.25}, fades=["blink", "wink"]),
        "shout": Expression({"jaw": 1}, blocks=["happy"]),
        "blink": Expression({"lids": 1}),
        "wink": Expression({"lids": 0.5}, binary=True),
    }
)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ({"happy": 0.5}, [0.125, 0.5, 0]),
        ({"happy": 7, "shout": -1}, [0.25, 0.9, 0]),
        ({"wink": 0.5}, [0, 0.1, 0]),
        ({"wink": 0.6, "blink": 0.2}, [0.7, 0.1, 0]),
        ({"happy": 0.4, "blink": 1}, [0.1 + 0.6, 0.42, 0]),
        ({"happy": 0.4, "wink": 1}, [0.1, 0.42, 0]),
        ({"happy": 1, "shout": 0.1}, [0, 0.1, 0.1]),
    ],
)
def test_expressions_add_to_the_morphs_by_vrms_rules(weights, expected):
    assert_allclose(FACE.rest.with_expressions(weights).weights, expected, atol=1e-6)


def test_weights_broadcast_with_the_pose():
    pose = FACE.rest.with_morph("jaw", [0, 1]).with_expression("blink", np.linspace(0, 1, 3)[:, None])
    assert pose.shape == (3, 2)
    assert_allclose(pose.weights[1, 1], [0.5, 0.1, 1])
    with pytest.raises(InvalidValueError, match="do not broadcast"):
        pose.with_expression("blink", np.ones(5))


def test_they_stay_through_edits_and_clips_still_fit():
    character = Character(FACE, clips=[Clip(FACE, [])]).with_expressions({"wink": None, "gape": Expression({"jaw": 2})})
    skeleton = pickle.loads(pickle.dumps(character.clips[0].skeleton.with_new_joint("hat", "head").with_humanoid({})))
    assert list(skeleton.expressions) == ["happy", "shout", "blink", "gape"]
    assert skeleton.expressions["happy"] == FACE.expressions["happy"]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: FACE.rest.with_expression("hapy"), UnknownNameError, "did you mean 'happy'"),
        (lambda: FACE.rest.with_expression("happy", np.nan), InvalidValueError, "finite"),
        (lambda: FACE.with_expressions({"a": Expression({"lip": 1})}), UnknownNameError, "did you mean 'lips'"),
        (lambda: FACE.with_expressions({"a": "lips"}), InvalidValueError, "an Expression"),
        (lambda: Expression({"lips": 1}, blocks="blink"), InvalidValueError, "a list of the names"),
        (lambda: Gaze(inward=(-1, 1), outward=(1, 1), down=(1, 1), up=(1, 1)), InvalidValueError, "inward"),
    ],
)
def test_mistakes_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
