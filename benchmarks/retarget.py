"""Retargeting with foot lock: its speed, and how its cost grows with a take's length.

uv run python benchmarks/retarget.py
"""

import numpy as np
from timing import corpus, machine, medians, peak_bytes

import supple

TARGET = 20_000  # frames a second


def repeated(clip: supple.Clip, times: int) -> supple.Clip:
    """The clip forward and backward, `times` as long."""
    frames = np.arange(1, len(clip.times))
    order = np.concatenate([frames[:: (-1) ** lap] for lap in range(times)])
    pose = clip.sample(clip.times[order])
    return supple.Clip.from_arrays(
        clip.skeleton, fps=clip.fps, translations=pose.translations, rotations=pose.rotations
    )


def main() -> None:
    print(machine())
    hero = supple.load(corpus("characters/m2m_male.glb")[0])
    clips = {path.stem: supple.load(path).clips[0] for path in corpus("bvh/cmu_*.bvh")}
    seconds = medians({name: lambda clip=clip: supple.retarget(clip, hero) for name, clip in clips.items()})
    for name, clip in clips.items():
        print(f"{name:28}{len(clip.times):6} frames {1000 * seconds[name]:6.1f} ms")
    rate = sum(len(clip.times) for clip in clips.values()) / sum(seconds.values())
    print(f"all: {rate:,.0f} source frames/s (target {TARGET:,})")

    takes = {f"{times}x": repeated(clips["cmu_01_01_jumps_turn"], times) for times in (1, 10, 100)}
    jobs = {name: lambda take=take: supple.retarget(take, hero) for name, take in takes.items()}
    for name, taken in medians(jobs, rounds=3).items():
        frames, megabytes = len(takes[name].times), peak_bytes(jobs[name]) / 1e6
        print(f"{name:>5}{frames:9,} frames {taken:7.3f} s {frames / taken:8,.0f} frames/s {megabytes:7.0f} MB")


if __name__ == "__main__":
    main()
