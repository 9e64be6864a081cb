"""What dual-quaternion skinning costs beside linear, for `Character.deform` and for `Frame.skin`.

uv run python benchmarks/dual.py
"""

import sys
from dataclasses import replace

import numpy as np
from crowd import SKINNED, crowd, hero_and_clips, repeated, skinning
from timing import Job, machine, medians

import supple

MOST = 3.0  # times linear


def jobs(hero: supple.Character, clips: list[supple.Clip]) -> dict[str, tuple[Job, int]]:
    """Each job, and the characters that it skins."""
    poses = clips[0].sample(np.linspace(0, clips[0].duration, 60))
    pose, squashed = poses[7], replace(poses, scales=poses.scales * (1.02, 0.96, 1.02))
    return {
        "deform, 1 pose": (repeated(lambda: hero.deform(pose), 30), 30),
        "deform, 60 poses": (lambda: hero.deform(poses), 60),
        "deform, 60 poses, uneven scale": (lambda: hero.deform(squashed), 60),
        "Frame.skin, 1 character": (repeated(skinning(crowd(hero, clips, 1, 1)), 200), 200),
        f"Frame.skin, {SKINNED}, one thread": (skinning(crowd(hero, clips, SKINNED, 1)), SKINNED),
        f"Frame.skin, {SKINNED}, two threads": (skinning(crowd(hero, clips, SKINNED, 2)), SKINNED),
    }


def main() -> int:
    hero, clips = hero_and_clips()
    hero = replace(hero, meshes=hero.meshes[:1])
    linear, dual = jobs(hero, clips), jobs(hero.with_skinning("dual-quaternion"), clips)
    vertices, worst = len(hero.meshes[0].positions), 0.0
    print(f"{machine()}; {vertices:,} vertices\n{'ns a vertex':34}{'linear':>8}{'dual':>8}{'ratio':>8}")
    for name, (job, count) in linear.items():
        before, after = medians({"linear": job, "dual": dual[name][0]}, rounds=21).values()
        per_vertex, worst = 1e9 / (count * vertices), max(worst, after / before)
        print(f"{name:34}{before * per_vertex:8.2f}{after * per_vertex:8.2f}{after / before:8.2f}")
    print(f"at most {MOST:g} times linear: {'met' if worst <= MOST else 'MISSED'}")
    return int(worst > MOST)


if __name__ == "__main__":
    sys.exit(main())
