"""Characters as a newcomer's scene file has them."""

import subprocess
import sys

import numpy as np
import pytest

import supple
from supple.graph import Animator, StateMachine
from supple.maths import quaternion
from supple.model import Character, Skeleton
from supple.scene import Actor, Scene, World, load_scene

PLATFORM = "\n[terrain]\nsize = [20, 0.8, 20]\n"
WALKER = 'motions = ["walk"]\n'


@pytest.fixture
def world_of(tmp_path):
    def make(text, kind="character", **options):
        (tmp_path / "s.toml").write_text(f'version = 1\n[[{kind}]]\nname = "it"\n{text}')
        return World(load_scene(tmp_path / "s.toml"), **options)

    return make


@pytest.mark.parametrize(
    ("kind", "keys", "height"),
    [
        ("character", "", 0.8),
        ("crowd", "count = 4", 0.8),
        ("character", "on_ground = false", 0),
        ("character", "position = [0, 0.8, 0]", 0.8),
        ("character", "position = [0, 1, 0]\non_ground = true", 1.8),
        ("character", 'root_motion = ["x", "y", "z"]', 0),
    ],
)
def test_it_stands_on_terrain_unless_its_height_is_given(world_of, kind, keys, height):
    world = world_of(keys + PLATFORM, kind)
    np.testing.assert_allclose(world["it"].animator.placement.translation[:, 1], height, atol=1e-6)


def test_feet_are_placed_on_high_ground_from_the_first_frame(world_of):
    world = world_of(WALKER + 'modifiers = ["foot_placement"]\n[terrain]\nsize = [20, 3, 20]')
    for time in (0, 0.1, 1):
        world.run_to(time)
        assert 3 < min(world["it"].matrix(foot)[1, 3] for foot in ("leftFoot", "rightFoot")) < 3.15


@pytest.mark.parametrize("rotation", ["[0, -40, -20]", '"dial"', '{ of = "knob", at = [0, -40, 0] }'])
def test_a_rotation_goal_is_in_degrees_about_x_then_y_then_z(world_of, rotation):
    world = world_of(
        f'modifiers = [{{ kind = "reach", joint = "leftHand", position = [0.4, 1.2, 0.3], rotation = {rotation} }}]\n'
        '[[prop]]\nname = "dial"\nrotation = [0, -40, -20]\nscale = 2\n[[prop]]\nname = "knob"\nrotation = [0, 0, -20]'
    )
    world.run_to(0.5)
    y, z = (quaternion.from_axis_angle(axis, np.radians(by)) for axis, by in (((0, 1, 0), -40), ((0, 0, 1), -20)))
    wanted = quaternion.rotate(z, quaternion.rotate(y, np.eye(3))).T
    np.testing.assert_allclose(world["it"].matrix("leftHand")[:3, :3], wanted, atol=0.02)


def test_an_expression_and_a_corrective_set_morphs():
    offsets = [(0, 0, 0), (0, 1, 0), (0, 1, 0)]
    arm = Skeleton(["top", "elbow", "end"], [-1, 0, 1], offsets, morph_names=["smile", "bulge"])
    bent = supple.Clip.from_poses({0: arm.rest.turned("elbow", (0, 0, 1), np.radians(60))}, name="bent")
    smile = {"kind": "express", "expressions": {"smile": {"keys": [[0, 0], [2, 1]], "ease": "linear"}}}
    bulge = {"kind": "corrective", "morph": "bulge", "joint": "elbow", "angles": [30, 150]}
    world = World(Scene([Actor(name="it", file=Character(arm, clips=[bent]), modifiers=[smile, bulge])]))
    world.run_to(1)
    np.testing.assert_allclose(world["it"].posed()[0].pose.weights, [[0.5, 0.25]], atol=1e-3)


SHOT = WALKER + 'graph = { base = "walk", shot = "walk", trigger = "go" }\n'
BLEND = WALKER + 'graph = { blend = "speed", samples = [[0, "walk"]] }\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('play = "walk"', r'\.play: .*add "walk" to motions'),
        ('graph = { play = "run" }', r'\.graph\.play: .*add "run" to motions'),
        (BLEND + 'params.speed = { action = "foward" }', r"\.params\.speed\.action: .*mean 'forward'"),
        (BLEND + 'steer = { run = "sprnt" }\n[input]\nactions.sprint = "x"', r"\.steer\.run: .*mean 'sprint'"),
        (SHOT + 'triggers.go = { action = "jmp" }', r"\.triggers\.go\.action: .*mean 'jump'"),
        (SHOT + 'triggers.go = { message = "footfal" }', r"\.triggers\.go\.message: .*mean 'footfall'"),
        (SHOT + 'triggers.go = { message = "footfall", name = "leftfoot" }', r"\.go: .*mean 'leftFoot'"),
        ("poses.p.keys = [{ time = 0 }, { time = 1e-300 }]", r"\.poses\.p: .*millisecond"),
        ('[sound]\non = "footfall"\nwhich = "leftfoot"', r"sound\.which: .*mean 'leftFoot'"),
        ('[sound]\non = "footfall"\nsource = "itt"', r"sound\.source: .*mean 'it'"),
        ('[sound]\non = "footfall"\nfile = "gone.wav"', r"sound\.file: .*gone"),
        ('[camera]\nfollow = "itt"', r"camera\.follow: .*mean 'it'"),
        ('[terrain]\nfile = "gone.glb"', r"terrain\.file: .*gone"),
    ],
)
def test_a_slip_gets_its_path_and_its_cure(world_of, text, message):
    with pytest.raises(supple.FileError, match=message):
        world_of(text)


def test_an_action_with_no_controls_is_a_programs_to_set(world_of):
    world = world_of(BLEND + 'params.speed = { action = "lean" }\n[input]\nactions.lean = []')
    world.actions["lean"] = 0.5
    world.run_to(0.1)
    assert world["it"].animator.params["speed"] == 0.5


def test_allow_outside_reaches_a_props_own_files(tmp_path):
    (folder := tmp_path / "scene").mkdir()
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (folder / "bit.obj").write_text("mtllib ../red.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n")
    (folder / "s.toml").write_text('version = 1\n[prop]\nfile = "bit.obj"')
    mesh = World(load_scene(folder / "s.toml", allow_outside=True))["prop"].character.meshes[0]
    assert tuple(mesh.material.color[:3]) == pytest.approx((1, 0, 0))


def test_a_frame_and_an_animator_tell_what_a_scene_asks():
    character = supple.load("walk")
    played, machine = Animator(character), Animator(character, StateMachine({"a": "walk"}))
    played.play("walk")
    assert (played.has_states, machine.has_states) == (False, True)
    kept = (frame := played.step(0.1)).copy()
    assert not frame.is_stale
    played.step(0.1)
    assert (frame.is_stale, kept.is_stale) == (True, False)


def test_importing_scenes_loads_no_numba():
    script = "import sys, supple.scene, supple.render; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
