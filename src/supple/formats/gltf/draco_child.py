"""The program in which DracoPy runs, so that damaged data can crash or hang nothing else. It imports none of Supple.

Its arguments are the bytes and seconds that it may use. It reads frames, each a length of 8 bytes and then a Draco
mesh, and answers each with a frame that holds an .npz: the "faces", and each attribute under its number.
"""

import contextlib
import io
import os
import sys
from typing import Any

import numpy as np


def main() -> None:
    """Answer until the input ends, or a mesh cannot be decoded."""
    import DracoPy

    _limit(int(sys.argv[1]), int(sys.argv[2]))
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # whatever the library prints stays out of the answers
        while header := sys.stdin.buffer.read(8):
            answer = _packed(DracoPy.decode(sys.stdin.buffer.read(int.from_bytes(header, "little"))))
            answers.write(len(answer).to_bytes(8, "little") + answer)
            answers.flush()


def _limit(memory: int, seconds: int) -> None:
    if sys.platform != "win32":
        import resource

        for what, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError, OSError):  # the system has a lower limit, or none of this kind
                resource.setrlimit(what, (most, resource.getrlimit(what)[1]))


def _packed(mesh: Any) -> bytes:
    arrays = {str(part["unique_id"]): part["data"] for part in mesh.attributes if part["data"] is not None}
    if hasattr(mesh, "faces"):  # a cloud of points has none
        arrays["faces"] = np.asarray(mesh.faces, np.uint32)
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


if __name__ == "__main__":
    main()
