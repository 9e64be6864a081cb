"""A whole batch, from the start of the process to its end; and its memory as the library grows.

uv run python benchmarks/batch.py
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from timing import corpus, machine

SUPPLE = Path(sys.executable).with_name("supple")
CHARACTERS = (
    "characters/gdquest_mannequiny.glb",
    "characters/kaykit_knight.glb",
    "characters/m2m_male.glb",
    "characters/m2m_zombie.glb",
    "vrm/godette_vrm0.vrm",
)


def batch(*arguments: object) -> str:
    """Run one on two cores, and say its seconds and the most memory that it and its largest worker held."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [SUPPLE, "batch", "--jobs", 2, *arguments]
    own = worker = 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                own = max(own, process.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in process.children())])
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{seconds:6.1f} s, {cpu:5.1f} s of CPU; {own / 1e6:4.0f} MB, and {worker / 1e6:4.0f} MB in a worker"


def library(folder: Path, count: int) -> Path:
    """A folder of `count` links to one short take."""
    folder.mkdir()
    for i in range(count):
        (folder / f"{i}.bvh").symlink_to(corpus("bvh/cmu_09_01_run_from_amc.bvh")[0])
    return folder


def main() -> None:
    print(machine())
    clips = corpus("asf/*/*.amc")
    characters = [word for name in CHARACTERS for word in ("--character", corpus(name)[0])]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        batch(*characters, clips[0], "-o", folder / "warm")  # compiles the kernels
        for label in (f"{len(clips)} AMC clips on {len(CHARACTERS)} characters (target 30)", "the same, all done"):
            print(f"{label:44}{batch(*characters, clips[0].parents[1], '-o', folder / 'all')}")
        for count in (20, 200, 2000):
            motions, output = library(folder / f"in{count}", count), folder / f"out{count}"
            figures = batch("--character", corpus("gltf/RiggedFigure.glb")[0], motions, "-o", output, "--trim", ":0.5")
            print(f"{f'{count:,} short takes on one character':44}{figures}")


if __name__ == "__main__":
    main()
