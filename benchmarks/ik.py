"""Each IK method's success and speed on two robot arms, beside ikpy and mink; and full-body IK.

uv run --group peers python benchmarks/ik.py
"""

import time
import warnings
from collections.abc import Callable

import numpy as np
from robot_peers import Ikpy, Mink
from timing import corpus, machine, medians

import supple
from supple import ik
from supple.maths import quaternion, vector

ROBOTS = {"panda": "panda_hand", "ur5": "tool0"}
POSES, SLOW_POSES, PEER_POSES = 10_000, 1000, 200
METRES, RADIANS = 1e-5, np.radians(0.001)

Values = dict[str, np.ndarray]


def end(arm: ik.Chain, values: Values) -> tuple[np.ndarray, np.ndarray]:
    pose = arm.pose(values)  # this clamps, so an answer that breaks a limit misses
    return tuple(
        array[:, 0].astype(float) for array in (pose.positions(arm.joints[-1:]), pose.orientations(arm.joints[-1:]))
    )


def row(
    name: str, arm: ik.Chain, solver: Callable[..., Values], positions: np.ndarray, rotations: np.ndarray | None
) -> None:
    """Every solver's joint values are judged alike, by forward kinematics."""
    solver(positions[:2], None if rotations is None else rotations[:2])
    start = time.perf_counter()
    values = solver(positions, rotations)
    seconds, (places, turns) = time.perf_counter() - start, end(arm, values)
    solved = vector.length(places - positions) <= METRES
    if rotations is not None:
        solved &= quaternion.angle(quaternion.relative(turns, rotations)) <= RADIANS
    goal = "position" if rotations is None else "pose"
    print(f"  {name:24}{goal:10}{len(positions):7,}{solved.mean():9.2%}{len(positions) / seconds:11,.0f} a second")


def robot(name: str, tip: str) -> None:
    path, rng = corpus(f"urdf/{name}.urdf")[0], np.random.default_rng(0)
    with warnings.catch_warnings(action="ignore"):
        arm = ik.Chain(supple.load(path), tip)
        peers = {"ikpy": Ikpy(path, arm), "mink": Mink(path, arm)}
    positions, rotations = end(arm, {joint: rng.uniform(*span, POSES) for joint, span in arm.ranges.items()})

    def method(**options: object) -> Callable[..., Values]:
        return lambda *goals: ik.solve(arm, *goals, threads=1, **options).values

    print(f"{name}, from mid-range, on one core")
    row("dls", arm, method(), positions, rotations)
    row("dls", arm, method(), positions, None)
    row("dls, no restarts", arm, method(restarts=0), positions, rotations)
    for other in ("ccd", "fabrik", "torque"):
        for turns in [rotations[:SLOW_POSES]] * (other != "torque") + [None]:
            row(other, arm, method(method=other), positions[:SLOW_POSES], turns)
    for peer, solver in peers.items():
        row(peer, arm, solver, positions[:PEER_POSES], rotations[:PEER_POSES])


def body() -> None:
    """Hands, feet and head of a captured walk at 60 frames a second, each frame from the answer to the one before."""
    hero = supple.load(corpus("characters/m2m_male.glb")[0])
    clip = supple.retarget(supple.load(corpus("bvh/cmu_12_01_walk.bvh")[0]).clips[0], hero)
    poses, joints = (
        clip.sample(np.arange(0, clip.duration, 1 / 60)),
        ["leftHand", "rightHand", "leftFoot", "rightFoot", "head"],
    )
    figure, places, turns = ik.Body(hero), poses.positions(joints), poses.orientations(joints)

    def solve(frames: slice | int, **options: object) -> ik.Result:
        goals = {joint: ik.Goal(places[frames, i], turns[frames, i]) for i, joint in enumerate(joints)}
        return ik.solve_body(figure, goals, balance=False, threads=1, **options)

    def one_by_one() -> ik.Result:
        result = poses[0]
        for frame in range(len(poses)):
            result = solve(frame, start=result)
        return result

    before = solve(slice(-1), start=poses[0], follow=True)
    jobs = {
        "a crowd, warm": lambda: solve(slice(1, None), start=before),
        "one character a call, warm": one_by_one,
        "a crowd, from the rest pose": lambda: solve(slice(1, None)),
    }
    print("full body, five goals with rotations, on one core (target when warm: 300)")
    for name, seconds in medians(jobs, 5).items():
        print(
            f"  {name:34}{seconds / (len(poses) - 1) * 1e6:7.0f} microseconds{jobs[name]().reached.mean():9.1%} reached"
        )


if __name__ == "__main__":
    print(machine())
    for robot_name, robot_tip in ROBOTS.items():
        robot(robot_name, robot_tip)
    body()
