"""Sharing a range of characters among threads. Kernels run without the GIL, and characters do not affect each other."""

import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

_CHUNKS_A_THREAD = 8  # so that a thread which is held up leaves its share to the others


def all_cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share(job: Callable[[int, int, int], None], count: int, threads: int, least: int) -> None:
    """Call `job(thread, first, end)` on chunks that cover `range(count)`, none of fewer than `least`."""
    threads = min(threads, count // least)
    if threads <= 1:
        job(0, 0, count)
        return
    size = max(least, -(-count // (threads * _CHUNKS_A_THREAD)))
    starts = itertools.count(0, size)

    def work(thread: int) -> None:
        while (first := next(starts)) < count:
            job(thread, first, min(first + size, count))

    others = [_pool(os.getpid()).submit(work, thread) for thread in range(1, threads)]
    try:
        work(0)
    finally:
        wait(others)  # no thread may go on writing after an interrupt
    for other in others:
        other.result()


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each `process`, since threads do not survive a fork."""
    return ThreadPoolExecutor(max(all_cores(), 32), "supple")
