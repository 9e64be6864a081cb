"""What the benchmarks share: fair timing on a busy machine, peak memory, and the corpus."""

import gc
import os
import platform
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"

Job = Callable[[], object]


def corpus(pattern: str) -> list[Path]:
    """The corpus files that match a glob `pattern`. With none, the benchmark ends and says so."""
    if not (paths := sorted(CORPUS.glob(pattern))):
        sys.exit(f"this benchmark needs {CORPUS / pattern}")
    return paths


def medians(jobs: Mapping[str, Job], rounds: int = 7) -> dict[str, float]:
    """Each job's median time in seconds, after one run to warm up.

    The jobs take turns in every round, so that whatever else the machine is doing slows them alike.
    """
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        gc.collect()
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}


def peak_bytes(job: Job) -> int:
    """The most memory that Python and NumPy hold at once for `job`."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def machine() -> str:
    """A line that says what the figures were measured on."""
    return f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores"
