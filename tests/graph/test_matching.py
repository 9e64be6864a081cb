import functools

import numpy as np
import pytest

import supple
from supple import motion
from supple.graph import Animator, FootLock, MotionDatabase, MotionMatching, StateMachine
from supple.rig import mannequin
from support import eight
from support.graphs import held
from support.outside import corpus

HERO = mannequin()


@functools.cache
def gaits():
    return MotionDatabase([motion.idle(), motion.walk(speed=1.3), motion.run(speed=3)])


@functools.cache
def captured(retargeted=True):
    clips = [supple.load(path).clips[0] for path in sorted(corpus("asf/16").glob("*.amc"))]
    return MotionDatabase([supple.retarget(clip, HERO) for clip in clips] if retargeted else clips)


@functools.cache
def loops():
    """A game's cycles, made on the spot, with no starts, stops or turns."""
    clips = supple.load(corpus("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")).clips
    return MotionDatabase([clips[f"{name}_Loop"] for name in ("Idle", "Walk", "Jog_Fwd", "Sprint")])


def matched(database, **options):
    return Animator(database.skeleton, MotionMatching(database), **options)


def brute_force(database, queries):
    features = database.features.astype(np.float64)
    return [np.square(features - query).sum(1).argmin() for query in queries.astype(np.float32)]


def run(animator, seconds):
    for _ in range(round(seconds * 60)):
        frame = animator.step(1 / 60)
    return frame


@pytest.mark.parametrize("noise", [0, 1e-6, 0.3, 3, 1e4])
@pytest.mark.parametrize("database", [gaits, captured])
def test_search_gives_what_brute_force_does(database, noise):
    database, rng = database(), np.random.default_rng(1)
    ends = database.features[rng.integers(len(database), size=(2, 200))]
    halfway = (database.features[:100] + database.features[1:101]) / 2
    queries = np.concatenate([ends[0], ends.mean(0), halfway]) + rng.normal(0, noise, (500, 28))
    assert database.search(queries, threads=2).tolist() == brute_force(database, queries)


def test_of_equal_frames_the_first_is_found():
    database = MotionDatabase([motion.walk()] * 11, mirror=False)
    queries = database.features + np.random.default_rng(2).normal(0, 0.2, database.features.shape)
    found = database.search(queries)
    assert found.tolist() == brute_force(database, queries)
    assert not database.clip_indices[found].any()


@pytest.mark.parametrize("speed", [1.1, 1.5, 2.7])
def test_it_follows_a_figure_of_eight_with_its_feet_planted(speed):
    clip, covered = eight.follow(Animator(HERO, MotionMatching(captured()), modifiers=[FootLock()]), speed)
    slides = eight.slides(HERO, clip)
    assert covered == pytest.approx(1, abs=0.05)
    assert eight.farthest(clip) < 0.5
    assert slides.mean() < 0.03
    assert len(slides) > 0.5 * 30 * clip.duration
    assert not {finding.kind for finding in supple.check(clip, HERO).findings} & {"slide", "hover", "sink"}


def test_the_feet_slide_without_the_lock():
    clip, _ = eight.follow(Animator(HERO, MotionMatching(captured())), 2.7)
    assert eight.slides(HERO, clip).mean() > 0.1


@pytest.mark.parametrize("speed", [1.3, 2.7])
def test_the_captured_skeleton_follows_it_too(speed):
    database = captured(retargeted=False)
    clip, covered = eight.follow(matched(database, modifiers=[FootLock()]), speed)
    assert covered == pytest.approx(1, abs=0.05)
    assert eight.farthest(clip) < 0.5
    assert supple.check(clip).slide < 0.03


@pytest.mark.parametrize("database", [gaits, loops, captured])
def test_it_stops_and_stands_without_jumping(database):
    animator = matched(database())
    animator.params["velocity_z"] = 1.3
    assert run(animator, 3).placement.translation[0, 2] == pytest.approx(3.9, rel=0.15)
    animator.params["velocity_z"] = 0
    run(animator, 3)
    hips = animator.bake(8).sample(np.linspace(0, 8, 100)).positions(["hips"])[:, 0]
    assert np.ptp(hips[:, 1]) < 0.1
    assert np.ptp(hips, axis=0).max() < 0.4


@pytest.mark.parametrize("database", [gaits, loops, captured])
def test_from_a_stand_it_sets_off_in_any_direction(database):
    headings = np.linspace(-3.1, 3.1, 9)
    animator = matched(database(), count=9)
    run(animator, 1)
    animator.params["velocity_x"], animator.params["velocity_z"] = 1.3 * np.sin(headings), 1.3 * np.cos(headings)
    start = run(animator, 5).placement.translation.copy()
    velocities = (run(animator, 2).placement.translation - start)[:, ::2] / 2
    assert velocities == pytest.approx(1.3 * np.stack([np.sin(headings), np.cos(headings)], 1), abs=0.2)


@pytest.mark.parametrize(("database", "speeds"), [(gaits, [0, 1.3, 3]), (loops, [0, 1, 5, 8])])
def test_it_goes_from_any_gait_to_any_other_within_two_seconds(database, speeds):
    before, after = np.reshape(np.meshgrid(speeds, speeds), (2, -1))
    animator = matched(database(), count=len(before))
    for wanted in (before, after):
        animator.params["velocity_z"] = wanted
        start = run(animator, 2).placement.translation.copy()
        assert (run(animator, 1).placement.translation - start)[:, 2] == pytest.approx(wanted, rel=0.1, abs=0.02)


@pytest.mark.parametrize("database", [gaits, loops])
def test_told_only_to_face_elsewhere_it_turns_on_the_spot(database):
    animator = matched(database())
    animator.params["facing_x"], animator.params["facing_z"] = 1, -1
    placement = run(animator, 2).placement
    assert placement.heading[0] == pytest.approx(0.75 * np.pi, abs=0.05)
    assert np.abs(placement.translation).max() < 0.02


def test_a_facing_turns_it_from_the_way_it_goes():
    animator = Animator(HERO, MotionMatching(gaits()))
    animator.params["velocity_z"], animator.params["facing_x"], animator.params["facing_z"] = 1.3, 0.2, 1
    assert run(animator, 3).placement.heading[0] == pytest.approx(np.arctan(0.2), abs=0.03)


def test_a_crowd_on_threads_does_what_each_does_alone():
    velocities = np.random.default_rng(3).uniform(-2, 2, (2, 300))

    def matrices(velocities, threads):
        graph = StateMachine({"go": MotionMatching(gaits())})
        animator = Animator(HERO, graph, count=velocities.shape[1], threads=threads, modifiers=[FootLock()])
        animator.params["velocity_x"], animator.params["velocity_z"] = velocities
        return run(animator, 1).matrices

    assert np.array_equal(matrices(velocities, 2)[257], matrices(velocities[:, 257:258], 1)[0])


def test_a_scrap_is_left_out_with_a_warning():
    with pytest.warns(supple.SuppleWarning, match="scrap"):
        database = MotionDatabase([motion.walk(), motion.trim(motion.walk(), 0, 0.2).renamed("scrap")])
    assert len(database.names) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MotionDatabase([]), "one clip"),
        (lambda: MotionDatabase("walk"), "Clips"),
        (lambda: MotionDatabase([held(0)]), "humanoid"),
        (lambda: MotionDatabase([motion.walk(), held(0)]), "another skeleton"),
        (lambda: MotionDatabase([motion.walk()], weights={"hands": 1}), "feet"),
        (lambda: gaits().search(np.zeros(5)), "shape"),
        (lambda: gaits().search(np.full(28, np.nan)), "finite"),
        (lambda: MotionMatching([motion.walk()]), "MotionDatabase"),
        (lambda: MotionMatching(gaits(), velocity="xz"), "two parameters"),
        (lambda: Animator(held(0).skeleton, MotionMatching(gaits())), "another skeleton"),
        (lambda: Animator(HERO, MotionMatching(gaits()), root_motion=["x"]), "root_motion"),
    ],
)
def test_mistakes_are_refused(call, message):
    with pytest.raises(supple.SuppleError, match=message):
        call()
