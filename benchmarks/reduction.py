"""Key reduction at 1 mm: how much smaller, how far off, and how quick.

uv run python benchmarks/reduction.py
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from retarget import repeated
from timing import corpus, machine, medians

import supple
from supple.motion.reduction import reduce
from supple.motion.reduction.error import errors
from supple.motion.reduction.storage import stored_bytes

TOLERANCE = 1e-3
TARGET = 6.5  # times smaller than ten float32 a joint a frame
CHARACTERS = ("kaykit_knight.glb", "gdquest_mannequiny.glb", "quaternius_robot.glb")


def file_bytes(character: supple.Character) -> int:
    with tempfile.TemporaryDirectory() as folder:
        supple.save(character, path := Path(folder) / "out.glb")
        return path.stat().st_size


def report(name: str, characters: list[supple.Character]) -> int:
    """Prints a line, and returns the bytes of the reduced keys."""
    start = time.process_time()
    small = [replace(c, clips=[reduce(clip, TOLERANCE, c) for clip in c.clips]) for c in characters]
    seconds = time.process_time() - start
    pairs = [
        (*clips, a) for a, b in zip(characters, small, strict=True) for clips in zip(a.clips, b.clips, strict=True)
    ]
    millimetres = 1000 * np.concatenate([errors(*pair) for pair in pairs])
    keys = [sum(stored_bytes(pair[i]) for pair in pairs) for i in (0, 1)]
    files = [sum(map(file_bytes, each)) for each in (characters, small)]
    print(
        f"{name:24}{len(pairs):3} clips {seconds:5.1f} s  keys {keys[0]:9,} -> {keys[1]:9,}  "
        f"files {files[0]:9,} -> {files[1]:9,}  worst {millimetres.max():.3f} mm, "
        f"99th percentile {np.percentile(millimetres, 99):.3f}, median {np.median(millimetres):.3f}"
    )
    return keys[1]


def main() -> None:
    print(machine())
    takes = [supple.load(path) for path in corpus("asf/*/*.amc")]
    walk = supple.load(corpus("asf/16/16_15_walk.amc")[0]).clips[0]
    lengths = {f"{times}x": repeated(walk, times) for times in (1, 10)}
    jobs = {name: lambda take=take: reduce(take, TOLERANCE) for name, take in lengths.items()}
    for name, seconds in medians(jobs, rounds=3).items():
        print(f"{name:>4}{len(lengths[name].times):7,} frames {seconds:6.2f} s")

    reduced = report("AMC takes", takes)
    bones = [sum(not name.endswith("_end") for name in take.skeleton.names) for take in takes]
    raw = sum(40 * count * len(take.clips[0].times) for take, count in zip(takes, bones, strict=True))
    print(f"ten floats for each of {max(bones)} bones: {raw:,} bytes, {raw / reduced:.2f} times more (target {TARGET})")
    for name in CHARACTERS:
        report(name, [supple.load(corpus(f"characters/{name}")[0])])


if __name__ == "__main__":
    main()
