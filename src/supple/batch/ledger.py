"""What a batch remembers between runs, in a hidden folder beside its outputs.

Workers write only drafts. They are moved into place here, and only then is a record made, so a run may be killed at any
moment: what has no record is done again. Each output has a record of its own, so none need be held in memory. Paths
are kept as seen from the batch's folder, and files are known by their contents, so a project may be moved or copied.
"""

import contextlib
import functools
import hashlib
import json
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from supple.batch.jobs import Job, Outcome
from supple.batch.names import Claim, assigned
from supple.batch.reads import digest
from supple.errors import file_error
from supple.pipeline.files import BUILT_IN

STATE = ".supple-batch"
VERSION = 1

_DIGESTS_KEPT = 1024
_REPORTED = ("status", "figures", "warnings", "error")


class Ledger:
    """The state of the batch in `folder`, which is resolved. `opened` makes one.

    Attributes:
        drafts: where this run's workers write.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self._state = folder, folder / STATE
        self.drafts = self._state / "drafts" / secrets.token_hex(8)
        self._digest = functools.lru_cache(_DIGESTS_KEPT)(digest)

    def names(self, kind: str, claims: Sequence[Claim], joiner: str, reserved: str) -> list[str]:
        """As `assigned`. A source keeps its name from run to run, for as long as its file is there."""
        file = self._state / f"{kind}.json"
        stored = self._read(file) or {"names": []}
        given = {(self._absolute(path), wanted): name for path, wanted, name in stored["names"]}
        asked = set(claims)
        given = {claim: name for claim, name in given.items() if claim in asked or _is_there(claim[0])}
        names = assigned(claims, given, joiner, reserved)
        self._write(file, names=sorted((self._relative(path), wanted, name) for (path, wanted), name in names.items()))
        return [names[claim] for claim in claims]

    def is_done(self, job: Job) -> bool:
        """Whether its output is there, and was made in the same way from the same files."""
        record = self._read(self._record(job))
        if not record or record["status"] != "ok" or record["recipe"] != self._recipe(job):
            return False
        return all(_size(file) == size for file, size in self._placed(job, record["wrote"]).items()) and all(
            self._digest(self._absolute(path)) == known for path, known in record["reads"].items()
        )

    def enter(self, job: Job, outcome: Outcome) -> None:
        """Move the job's files into place, and record what came of it. If it failed, older files are untouched."""
        wrote = (self._read(self._record(job)) or {}).get("wrote", {})
        if outcome.status == "ok" and outcome.draft:
            try:
                wrote = self._deliver(job, outcome.draft, wrote)
            except OSError as error:
                problem = file_error(job.output, f"cannot be written: {str(error.strerror).lower()}")
                outcome = Outcome(status="failed", error=str(problem), draft=outcome.draft)
        if outcome.draft:
            shutil.rmtree(outcome.draft, ignore_errors=True)
        self._write(
            self._record(job),
            **{name: getattr(outcome, name) for name in _REPORTED},
            recipe=self._recipe(job),
            reads={self._relative(path): known for path, known in outcome.reads.items()},
            wrote=wrote,
        )

    def outcome(self, job: Job) -> Outcome:
        """What came of a job that was entered, in this run or before."""
        if not (record := self._read(self._record(job))):
            return Outcome(status="failed", error=f"{job.output}: its record is gone; run this again")
        output = _place(job, record["wrote"]) if record["status"] == "ok" else ""
        return Outcome(output=output, **{name: record[name] for name in _REPORTED})

    def _deliver(self, job: Job, draft: Path, before: dict[str, int]) -> dict[str, int]:
        """Put the files in `draft` in place of those that the job wrote `before`, and give their sizes by name."""
        files = sorted(draft.iterdir(), key=lambda file: (file.name == Path(job.output).name, file.name))
        wrote = {file.name: file.stat().st_size for file in files}
        places = self._placed(job, wrote)
        for old in self._placed(job, before).keys() - places.keys():
            old.unlink(missing_ok=True)
        self._record(job).unlink(missing_ok=True)
        for file, place in zip(files, places, strict=True):
            place.parent.mkdir(parents=True, exist_ok=True)
            file.replace(place)
        return wrote

    def _placed(self, job: Job, wrote: dict[str, int]) -> dict[Path, int]:
        folder = self.folder / _place(job, wrote).rpartition("/")[0]
        return {folder / Path(name).name: size for name, size in wrote.items()}

    def _record(self, job: Job) -> Path:
        return self._state / "records" / f"{_hashed(job.output)}.json"

    def _recipe(self, job: Job) -> str:
        return _hashed((job.character and self._relative(job.character), self._relative(job.motion), job.recipe))

    def _relative(self, path: str) -> str:
        try:
            return path if path in BUILT_IN else f"./{os.path.relpath(path, self.folder)}"
        except ValueError:  # it is on another drive
            return path

    def _absolute(self, path: str) -> str:
        return path if path in BUILT_IN else os.path.normpath(self.folder / path)

    def _read(self, file: Path) -> dict[str, Any] | None:
        """None if it is missing or damaged, since all that it says can be worked out again."""
        try:
            document = json.loads(file.read_bytes())
            version, contents = document["version"], document.get("contents")
        except (OSError, ValueError, TypeError, KeyError):
            return None
        if version != VERSION:
            problem = f"it has version {version!r:.20}, and this release of Supple reads version {VERSION}"
            raise file_error(self._state, f"{problem}; delete it to have everything done again")
        return contents if document.get("digest") == _hashed(json.dumps(contents)) else None

    def _write(self, file: Path, **contents: object) -> None:
        document = {"version": VERSION, "digest": _hashed(json.dumps(contents)), "contents": contents}
        draft = self.drafts / file.name
        draft.write_text(json.dumps(document))
        draft.replace(file)


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[Ledger]:
    """The ledger of `folder`, which is made if need be. No other batch can use it meanwhile, and no draft is left."""
    ledger = Ledger(folder.resolve())
    state = ledger.folder / STATE
    try:
        (state / "records").mkdir(parents=True, exist_ok=True)
        with (state / "lock").open("ab") as lock:
            _lock(lock.fileno(), folder)
            shutil.rmtree(ledger.drafts.parent, ignore_errors=True)
            try:
                ledger.drafts.mkdir(parents=True)
                yield ledger
            finally:
                shutil.rmtree(ledger.drafts.parent, ignore_errors=True)
    except OSError as error:
        raise file_error(folder, f"cannot be written in: {str(error.strerror or error).lower()}") from None


def _lock(descriptor: int, folder: Path) -> None:
    """The system lets go when the process ends, however it does."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise file_error(folder, "another batch is writing here; wait for it, or choose another folder") from None
    except OSError:
        pass  # some network disks have no locks


def _place(job: Job, wrote: dict[str, int]) -> str:
    """Its output; or, for a file a clip or a frame, a folder of that name, lest they meet another motion's."""
    return job.output if Path(job.output).name in wrote else f"{job.output.removesuffix(job.recipe.suffix)}/"


def _size(file: Path) -> int | None:
    try:
        return file.stat().st_size
    except OSError:
        return None


def _is_there(path: str) -> bool:
    return path in BUILT_IN or os.path.lexists(path)


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
