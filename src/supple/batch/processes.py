"""Workers on this machine.

Each is a process of its own with a thread to wait on it, where one of `multiprocessing`'s pools would fall with its
first worker, outlive a parent that is killed, and run the caller's script again.
"""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, cast

from supple.batch.jobs import Job, Outcome, Pool
from supple.errors import SuppleError, file_error

_ATTEMPTS = 2  # since a worker may have been killed for no fault of its job
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_COMMAND = "from supple.batch.processes import serve; serve()"


class _Processes:
    """Up to `count` workers, each started when there is first a job for it."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count, "supple-batch")
        self._workers: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that waits on each
        self._guard, self._closed = threading.Lock(), False

    def width(self) -> int:
        return self._count

    def submit(self, job: Job) -> Future[Outcome]:
        return self._threads.submit(self._perform, job)

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        """Stop at once. Workers hold nothing but drafts."""
        with self._guard:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _bury(worker)

    def _perform(self, job: Job) -> Outcome:
        for _ in range(_ATTEMPTS):
            worker = self._worker()
            try:
                _send(cast(IO[bytes], worker.stdin), job)
                answer: Outcome | SuppleError = pickle.load(cast(IO[bytes], worker.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                status = _bury(worker)
                continue
            if isinstance(answer, SuppleError):
                raise answer
            return answer
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        problem = f"{_ATTEMPTS} workers died on it, the last {how}; if memory ran out, try fewer jobs at once"
        return Outcome(status="failed", error=str(file_error(job.motion, problem)))

    def _worker(self) -> subprocess.Popen[bytes]:
        with self._guard:
            if self._closed:
                raise SuppleError("the batch was stopped")
            worker = self._workers.get(thread := threading.get_ident())
            if worker is None or worker.returncode is not None:
                worker = self._workers[thread] = _start()
            return worker


@contextlib.contextmanager
def processes(count: int) -> Iterator[Pool]:
    """A pool of `count` workers, none of which outlives the block."""
    with contextlib.closing(_Processes(count)) as pool:
        yield pool


def serve() -> None:
    """A worker's life: jobs come on standard input and answers go on standard output, until the input ends."""
    from supple.batch.work import perform

    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints is no answer
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(os.dup(0), "rb"), jobs), daemon=True).start()
    gc.set_threshold(20_000)
    with contextlib.suppress(BrokenPipeError):
        while True:
            try:
                _send(answers, perform(jobs.get()))
            except SuppleError as error:
                _send(answers, error)
    os._exit(0)


def _listen(stream: IO[bytes], jobs: queue.SimpleQueue[Job]) -> None:
    try:
        while True:
            jobs.put(pickle.load(stream))
    finally:
        os._exit(0)  # the batch is gone, perhaps killed, and its next run may begin at any moment


def _start() -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches only the batch, which ends its workers itself."""
    environment = _ONE_THREAD | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
    except OSError as error:
        raise SuppleError(f"a worker cannot be started ({error.strerror}); try fewer jobs at once") from None


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _bury(worker: subprocess.Popen[bytes]) -> int:
    """End it if it lives, close its pipes, and give its exit status."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        worker.wait(1)
    with contextlib.suppress(OSError), worker:
        worker.kill()
    return worker.wait()
