"""Two-bone IK through `ik.solve`, on a leg with anatomical limits. The target is 150 ns a limb."""

import functools

import numpy as np
from timing import corpus, machine, medians

import supple
from supple import ik

COUNT = 10_000


def main() -> None:
    hero = supple.load("mannequin")
    walk = supple.retarget(supple.load(corpus("bvh/cmu_02_01_walk.bvh")[0]).clips[0], hero)
    leg, rng = ik.Chain(hero, "leftFoot", "leftUpperLeg"), np.random.default_rng(0)
    walking = walk.sample(rng.uniform(0, walk.duration, COUNT))
    step = leg.reach * rng.uniform((-0.2, 0.05, -0.3), (0.2, 0.5, 0.3), (COUNT, 3))
    hip, foot = hero.skeleton.rest.positions(["leftUpperLeg", "leftFoot"])
    raised, level = walking.positions(["leftFoot"])[:, 0] + step, walking.orientations(["leftFoot"])[:, 0]

    solve = functools.partial(ik.solve, leg, method="two-bone")
    jobs = {
        "from the rest pose": functools.partial(solve, foot + step),
        "from the rest pose, goals anywhere": functools.partial(solve, rng.normal(hip, leg.reach / 2, (COUNT, 3))),
        "each from its frame of a walk": functools.partial(solve, raised, start=walking),
        "the same, with rotations and poles": functools.partial(solve, raised, level, start=walking, pole=raised + 1),
    }
    posed = {f"{name}, posed": (lambda job=job: job().pose) for name, job in jobs.items()}
    seconds = medians(jobs, 25) | medians(posed, 25)
    print(f"{machine()}; one is used\n{f'ns a limb, in batches of {COUNT:,}':40}{'solved':>8}{'with .pose':>12}")
    for name in jobs:
        print(f"{name:40}{seconds[name] / COUNT * 1e9:8.0f}{seconds[f'{name}, posed'] / COUNT * 1e9:12.0f}")


if __name__ == "__main__":
    main()
