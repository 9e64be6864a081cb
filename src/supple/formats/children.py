"""Running a C library's decoder in a child process, so that a crash or a hang in it ends as an ordinary error."""

import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

PATIENCE = 6  # a busy machine may take this many times as long by the clock


class Ended(NamedTuple):
    """What a child wrote, and how it ended."""

    output: bytes
    errors: bytes
    failed: bool
    too_slow: bool


def run(arguments: Sequence[object], data: bytes, seconds: int, env: Mapping[str, str] | None = None) -> Ended:
    """Run Python on `data`. The script must limit itself to `seconds` of processor time. It may raise OSError."""
    command = [sys.executable, "-P", *map(str, arguments)]  # -P keeps the script's neighbours from hiding any module
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds * PATIENCE, env=env)
    except subprocess.TimeoutExpired as late:
        return Ended(late.stdout or b"", late.stderr or b"", True, True)
    too_slow = sys.platform != "win32" and done.returncode == -signal.SIGXCPU
    return Ended(done.stdout, done.stderr, done.returncode != 0, too_slow)
