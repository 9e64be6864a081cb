"""What of `play` needs no window."""

import sys
import time
from dataclasses import replace

import numpy as np
import pygame
import pytest

import supple
from supple.model import Placement
from supple.motion import retime
from supple.motion.edits.frames import keys_of, rekeyed
from supple.render import play
from supple.render.window.devices import Devices
from supple.render.window.pacing import Pacer
from supple.render.window.tour import tour_of
from supple.scene import Input, Scene, World
from support.outside import corpus


def steered(character, *controls):
    """Its velocity, as (away from the camera, to the right)."""
    world = World(tour_of(character))
    for control in controls:
        world["input"].press(control)
    places = []
    for moment in 2, 6:
        world.run_to(moment)
        places.append(world["character"].animator.placement.translation[0].copy())
    away = (world.viewpoint.target - world.viewpoint.eye) * (1, 0, 1)
    return np.array([away, np.cross(away, (0, 1, 0))]) @ (places[1] - places[0]) / 4 / np.linalg.norm(away)


def test_a_humanoid_walks_with_its_own_cycle_and_runs_with_the_built_in_one():
    hero = supple.load("walk")
    hero = replace(hero, clips=[retime(hero.clips[0], 0.5).renamed("Armature|SlowWalk")])
    assert steered(hero, "a") == pytest.approx((0, -0.7), abs=0.05)
    assert steered(hero, "s", "shift") == pytest.approx((-4, 0), abs=0.15)


@pytest.mark.parametrize("heading", [0, 2])
def test_an_animal_on_the_spot_goes_where_it_is_steered_however_it_faces(heading):
    fox = supple.load(corpus("gltf/Fox.glb"))
    times, poses = keys_of(walk := fox.clips["Walk"])
    roots = np.flatnonzero(fox.skeleton.parents < 0).tolist()
    turned = rekeyed(walk, times, Placement(heading=np.full(len(times), heading)).carry(poses, roots), roots)
    away, right = steered(replace(fox, clips=[turned]), "w")
    assert 40 < away < 200  # it is 155 long
    assert abs(right) < 0.05 * away


def test_a_rig_with_no_walk_only_steps_through_its_clips():
    fox = supple.load(corpus("gltf/Fox.glb")).without_clips("Walk")
    assert not steered(fox, "w").any()


def test_gamepad_events_become_actions():
    world = World(Scene([Input()]))
    devices = Devices(world["input"])
    devices.take(pygame.Event(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTY, value=-32768))
    devices.take(pygame.Event(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_A))
    assert world.actions == {"forward": 1, "right": 0, "run": 0, "jump": 1}
    devices.take(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=0))
    devices.close()
    assert not any(world.actions.values())


def test_without_vsync_to_wait_for_the_loop_sleeps():
    began, worked, pacer = time.perf_counter(), time.thread_time(), Pacer(100)
    elapsed = sum(pacer.next_frame(waits=True) for _ in range(20))
    assert 0.19 < elapsed <= time.perf_counter() - began
    assert time.thread_time() - worked < 0.05
    assert 0 < pacer.rate < 104


@pytest.mark.parametrize(
    ("what", "options", "said"),
    [
        (3, {}, "takes a Scene"),
        ("walk", {"clip": "wlak"}, "did you mean 'walk'"),
        (Scene(), {"clip": "walk"}, "clip is for a character"),
        ("walk", {"size": (0, 10)}, "outside the limits"),
        ("walk", {"seconds": -1}, "seconds"),
    ],
)
def test_mistakes_are_refused_before_a_window_opens(what, options, said):
    with pytest.raises(supple.SuppleError, match=said):
        play(what, **options)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(supple.SuppleError, match=r"supple\[play\]"):
        play("walk")
