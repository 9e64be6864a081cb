import json
from dataclasses import replace

import numpy as np
import pytest

import supple
from supple.maths import spring
from supple.model import Event, Placement, Trajectory
from supple.model.modifier import baked
from supple.motion import walk
from support import random_rigs, remodel


def test_placements_compose_invert_and_carry_as_their_matrices_do():
    rng = np.random.default_rng(0)
    a, b = (Placement(rng.normal(size=(5, 3)), rng.normal(size=5)) for _ in range(2))
    np.testing.assert_allclose((a @ b).matrices(), a.matrices() @ b.matrices(), atol=1e-12)
    np.testing.assert_allclose(a.inverse().matrices(), np.linalg.inv(a.matrices()), atol=1e-12)
    pose = random_rigs.pose(rng, random_rigs.skeleton(rng), ())
    np.testing.assert_allclose(a.carry(pose).matrices(), a.matrices()[:, None] @ pose.matrices(), atol=1e-5)
    np.testing.assert_allclose(Placement(heading=np.pi / 2).to_world((0, 0, 1)), (1, 0, 0), atol=1e-12)


@pytest.fixture
def on_the_spot():
    source = walk(speed=1.5)
    path = Trajectory([0, source.duration], [(0, 0, 0), (0, 0, 1.5 * source.duration)])
    clip = remodel.moved(source, source.times[:, None] * (0, 0, -1.5))
    return replace(clip, root_motion=path).with_event("step", 0.5, 0.25)


def test_events_and_root_motion_survive_retargeting_and_a_file(on_the_spot, tmp_path):
    giant = remodel.wrapped(supple.load("mannequin"), scale=2)
    supple.save(supple.animate(giant, on_the_spot), tmp_path / "giant.glb")
    clip = supple.load(tmp_path / "giant.glb").clips[0]
    assert clip.events == (Event(0.25, "step"), Event(0.5, "step"))
    np.testing.assert_allclose(clip.root_motion.sample(0.5).translation, (0, 0, 1.5), atol=1e-5)
    assert np.ptp(clip.sample(clip.times).positions(["hips"])[..., 2]) < 0.1


def test_extras_of_a_later_version_ride_along(on_the_spot, tmp_path):
    supple.save(on_the_spot, tmp_path / "a.gltf")
    document = json.loads((tmp_path / "a.gltf").read_text())
    extras = document["animations"][0]["extras"] = {"supple": {"version": 2, "events": "new"}}
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    with pytest.warns(supple.SuppleWarning, match="version 2"):
        supple.save(supple.load(tmp_path / "a.gltf"), tmp_path / "b.gltf")
    assert json.loads((tmp_path / "b.gltf").read_text())["animations"][0]["extras"] == extras


class Lag:
    """The root trails the origin on a spring, from one metre up."""

    def bind(self, skeleton, count):
        return {"weight": np.ones(count), "offset": np.ones(count), "velocity": np.zeros(count)}

    def apply(self, state, buffers, context):
        state["offset"][:], state["velocity"][:] = spring.decay(state["offset"], state["velocity"], 0.25, context.dt)
        buffers.translations[:, 0, 1] += state["weight"] * state["offset"]


@pytest.mark.parametrize("fps", [20, 200])
def test_a_baked_spring_is_half_way_home_after_its_half_life_at_any_rate(fps):
    rig = supple.Skeleton(["a"], [-1], [(0, 0, 0)])
    clip = baked(supple.Clip.from_poses({0: rig.rest, 1: rig.rest}), [Lag()], fps)
    np.testing.assert_allclose(clip.sample([0, 0.25]).positions()[:, 0, 1], [1, 0.5], atol=1e-6)


def test_what_a_spring_sweeps_is_the_integral_of_its_offset():
    times, start = np.linspace(0, 0.7, 2001), (np.array(2.0), np.array(-3.0))
    offsets, velocities = spring.decay(*start, 0.2, times)
    np.testing.assert_allclose(np.gradient(offsets, times)[1:-1], velocities[1:-1], atol=1e-4)
    assert spring.swept(*start, 0.2, 0.7) == pytest.approx(np.trapezoid(offsets, times), abs=1e-6)
