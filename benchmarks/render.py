"""A character to MP4 at 960x540, from opening OpenGL to closing the file; and peak memory against the video's length.

LIBGL_ALWAYS_SOFTWARE=1 uv run python benchmarks/render.py
"""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import corpus, machine

import supple
from supple.render import Renderer, render


def film(fps: float) -> tuple[int, float, float, float]:
    """Frames, seconds, processor seconds and peak megabytes. A higher rate makes a longer video of the same walk."""
    hero = supple.animate(corpus("characters/gdquest_mannequiny.glb")[0], corpus("bvh/cmu_12_01_walk.bvh")[0])
    with tempfile.TemporaryDirectory() as folder:
        render(hero, Path(folder, "warm.png"))
        start, used = time.perf_counter(), time.process_time()
        frames = render(hero, Path(folder, "out.mp4"), size=(960, 540), fps=fps).frames
        seconds, used = time.perf_counter() - start, time.process_time() - used
    return frames, seconds, used, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    with Renderer((1, 1)) as renderer:
        print(f"{machine()}, {renderer.device}")
    for fps in (30, 240):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            frames, seconds, used, peak = fresh.submit(film, fps).result()
        speed = f"{frames / seconds:5.1f} frames/s (target 20), {1000 * used / frames:.0f} ms of processor a frame"
        print(f"{frames:5} frames  {speed}, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
