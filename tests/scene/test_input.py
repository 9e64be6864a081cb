import math

import pytest

from supple import SuppleError
from supple.scene import Input, Keys, Scene, World, load_scene


def started(**fields):
    world, heard = World(Scene([Input(**fields)])), []
    world.events.subscribe(lambda message: heard.append((message.name, message.value)), "input")
    return world, world["input"], heard


def test_keys_of_one_action_do_not_add_up_and_opposites_cancel():
    world, controls, _ = started()
    controls.press("w")
    controls.press("up")
    assert world.actions == {"forward": 1, "right": 0, "run": 0, "jump": 0}
    controls.press("s")
    assert world.actions["forward"] == 0
    controls.release("w", "up")
    assert world.actions["forward"] == -1
    controls.release()
    assert not any(world.actions.values())


def test_a_tap_between_two_frames_is_heard():
    world, controls, heard = started(actions={"wave": "e"})
    for amount in 1, 1, 0:
        controls.press("e", amount)
    world.advance(0.02)
    assert heard == [("wave", 1), ("wave", 0)]


def test_a_trembling_trigger_is_pressed_once():
    world, controls, heard = started(dead_zone=0)
    for amount in 0.49, 0.51, 0.49, 0.52, 0.48:
        controls.press("right_trigger", amount)
    world.advance(0.02)
    assert heard == [("run", 1)]


@pytest.mark.parametrize("angle", [0.05, 0.8, 2.5, -2.0])
@pytest.mark.parametrize(("reach", "felt"), [(0.19, 0), (0.6, 0.5), (1, 1)])
def test_a_stick_keeps_its_direction_past_a_round_dead_zone(angle, reach, felt):
    world, controls, _ = started()
    controls.press("left_x", reach * math.cos(angle))
    controls.press("left_y", reach * math.sin(angle))
    found = world.actions["right"], world.actions["forward"]
    assert found == pytest.approx((felt * math.cos(angle), felt * math.sin(angle)))


def test_a_script_plays_until_the_player_does():
    world, controls, heard = started(script={"forward": Keys([(0, 0), (1, 1)])})
    controls.press("left_x", 0.05)  # a stick at rest is no player
    world.run_to(1.0)
    assert world.actions["forward"] == pytest.approx(1)
    controls.press("d")
    world.run_to(2.0)
    assert (world.actions["forward"], world.actions["right"]) == (0, 1)
    assert heard == [("forward", 1), ("forward", 0), ("right", 1)]


def test_a_file_replaces_and_removes_usual_controls(tmp_path):
    text = 'version = 1\n[input]\nactions = { forward = ["i", "-k"], jump = [] }\nscript = { run = 1 }'
    (path := tmp_path / "scene.toml").write_text(text)
    world = World(load_scene(path))
    assert world.actions["run"] == 1
    for key in "w", "k", "space":
        world["input"].press(key)
    assert world.actions == {"forward": -1, "right": 0, "run": 0, "jump": 0}


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"actions": {"wave": ["spcae"]}}, "actions.wave: .*did you mean 'space'"),
        ({"actions": {"wave": ["e"] * 33}}, "up to 32"),
        ({"actions": ["wave"]}, "must be a table"),
        ({"script": {"froward": 1}}, "did you mean 'forward'"),
        ({"dead_zone": 1}, "from 0 to 0.9"),
    ],
)
def test_mistakes_are_named(fields, said):
    with pytest.raises(SuppleError, match=said):
        Input(**fields)


def test_wrong_use_is_refused():
    with pytest.raises(SuppleError, match="one input"):
        World(Scene([Input(), Input()]))
    with pytest.raises(SuppleError, match="did you mean 'shift'"):
        started()[1].press("Shift")
    with pytest.raises(SuppleError, match="amount"):
        started()[1].press("left_x", math.nan)
