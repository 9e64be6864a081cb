"""What a check says of a clip."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    from supple.motion.quality.tread import Tread

Kind: TypeAlias = Literal["slide", "hover", "sink", "pop", "jitter", "stretch", "seam"]

KINDS: tuple[Kind, ...] = ("slide", "hover", "sink", "pop", "jitter", "stretch", "seam")
FIGURES = (*KINDS, "seam_velocity")


@dataclass(frozen=True)
class Finding:
    """One fault, over one stretch of a clip.

    Attributes:
        kind: "slide", "hover", "sink", "pop", "jitter", "stretch" or "seam".
        joint: the name of the joint at fault.
        first: the first of the clip's own frames that shows it, counted from 0.
        last: the last.
        start: the time of the first, in seconds.
        end: that of the last.
        size: how bad it is, in `unit`.
        unit: "m", "m/s", or "share" of a bone's length.
        verdict: the same in plain words.
        mend: the option that mends it, or else what helps.
    """

    kind: Kind
    joint: str
    first: int
    last: int
    start: float
    end: float
    size: float
    unit: str
    verdict: str
    mend: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """A clip's figures, and its findings in order of time. A figure that does not apply is None.

    Attributes:
        clip: its name.
        frames: how many it has, at `fps` a second over `duration` seconds.
        loop: whether it was taken as meant to loop.
        slide: the mean speed of a supporting sole over the ground, in metres a second.
        hover: the greatest height of such a sole, in metres.
        sink: the greatest depth of a sole under the ground, in metres.
        pop: the worst jump out of a joint's path, in metres.
        jitter: the strongest lasting tremor, in metres.
        stretch: the most that a bone is off its length at rest, as a share of that.
        seam: the gap between the last pose and the first, apart from travel and turn, in metres.
        seam_velocity: the same for velocity, in metres a second.
        notes: what was assumed or left unchecked, in plain words.
    """

    clip: str
    frames: int
    fps: float
    duration: float
    loop: bool
    slide: float | None
    hover: float | None
    sink: float | None
    pop: float | None
    jitter: float | None
    stretch: float | None
    seam: float | None
    seam_velocity: float | None
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    _tread: Tread | None = field(default=None, repr=False, compare=False)

    @property
    def passed(self) -> bool:
        """Whether nothing was found."""
        return not self.findings

    @property
    def feet_checked(self) -> bool:
        """Whether slide, hover and sink were looked for; they are only in a humanoid."""
        return self._tread is not None

    def as_dict(self) -> dict[str, Any]:
        """As plain data, which is what `supple check --json` prints for a clip."""
        facts = ("frames", "fps", "duration", "loop", "feet_checked", "passed")
        return {
            "name": self.clip,
            **{name: getattr(self, name) for name in facts},
            "figures": {name: getattr(self, name) for name in FIGURES},
            "findings": [asdict(finding) for finding in self.findings],
            "notes": list(self.notes),
        }


def centimetres(metres: float) -> str:
    """Such as "2.4 cm" or "31 cm"."""
    return f"{100 * metres:,.{int(metres < 0.0995)}f} cm"
