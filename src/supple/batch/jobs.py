"""What a worker is asked to do, and what it answers. Both are plain data, since they travel between processes."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from supple.pipeline.animation import Options


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """All that decides what comes of a pair, apart from its files.

    Attributes:
        release: the version of Supple.
        suffix: of the outputs, such as ".glb".
        view: as for `render`, if they are pictures.
        size: the same.
    """

    release: str
    options: Options
    suffix: str
    view: str
    size: tuple[int, int] | None


@dataclass(frozen=True, kw_only=True)
class Job:
    """One motion on one character, or converted if there is none. Each is an absolute path or a built-in name.

    Attributes:
        output: where the result belongs, from the batch's folder, with forward slashes.
        drafts: the folder that workers write in. It is new in every run, and so also tells one run from the next.
        found: whether the motion was come upon in a folder, and not asked for by name.
    """

    character: str | None
    motion: str
    output: str
    recipe: Recipe
    drafts: Path
    found: bool


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What came of a job.

    Attributes:
        figures: by the report's columns.
        error: why it failed, or was skipped.
        reads: the digest of each file that went into it, by absolute path.
        draft: the folder that holds what was written, until it is moved into place.
        output: that place, afterwards.
    """

    status: Literal["ok", "failed", "skipped"]
    figures: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    reads: dict[str, str] = field(default_factory=dict)
    draft: Path | None = None
    output: str = ""


class Pool(Protocol):
    """Workers, on this machine or on a cluster."""

    def width(self) -> int:
        """How many jobs can run at once."""

    def submit(self, job: Job) -> Future[Outcome]:
        """Start a job, or queue it."""

    def outcome(self, job: Job, future: Future[Outcome]) -> Outcome:
        """What came of one that has ended. A job that kills every worker which takes it has failed."""
