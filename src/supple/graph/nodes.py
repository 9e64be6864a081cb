"""The nodes of a graph. They only describe: an `Animator` compiles them, and keeps each character's state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, Union

from supple.model import Clip, Pose

if TYPE_CHECKING:
    from supple.graph.matching import MotionMatching

# A clip, or the name of one of the character's clips, stands for `Play(clip)`. None is no motion at all.
Node: TypeAlias = Union[
    Clip, str, "Play", "Blend1D", "Blend2D", "Layer", "OneShot", "StateMachine", "MotionMatching", None
]
Mask: TypeAlias = str | Sequence[str] | Mapping[str, float] | None
Mode: TypeAlias = Literal["loop", "once", "ping-pong"]


@dataclass(frozen=True, eq=False)
class Play:
    """One clip.

    Attributes:
        speed: how many times as fast, or the name of a parameter that says so, which starts at 1.
        mode: "loop", "once", which holds the last pose, or "ping-pong".
        backwards: start at the end and run to the start.
        markers: the times in the clip, in order round the cycle, by which it keeps step with other clips: its
            footfalls, from a left one. By default they are its "leftFoot" and "rightFoot" events, or are detected.
    """

    clip: Clip | str
    _: KW_ONLY
    speed: float | str = 1.0
    mode: Mode = "loop"
    backwards: bool = False
    markers: Sequence[float] | None = None


@dataclass(frozen=True, eq=False)
class Blend1D:
    """The two `samples` on either side of a `parameter`'s value, mixed. Beyond the ends, the end sample.

    Attributes:
        sync: keep the samples in step by their footfalls; or, if none has any, by the share of their lengths.
    """

    parameter: str
    samples: Mapping[float, Node]
    _: KW_ONLY
    sync: bool = True


@dataclass(frozen=True, eq=False)
class Blend2D:
    """`samples` anywhere in the plane of two `parameters`, mixed by gradient bands. `sync` is as in `Blend1D`."""

    parameters: tuple[str, str]
    samples: Mapping[tuple[float, float], Node]
    _: KW_ONLY
    sync: bool = True


@dataclass(frozen=True, eq=False)
class Layer:
    """`overlay` on top of `base`.

    Attributes:
        mask: where it acts; everywhere by default. A part such as "upper_body", or a joint or role with all below it,
            or a morph; a list of those; or a dictionary that gives each a weight.
        weight: from 0 to 1, or the name of a parameter that says so, which starts at 0.
        additive: add the overlay's difference from `reference`, and do not replace.
        reference: a pose, or a clip that is taken at the same times. By default, each overlaid clip's first pose.
    """

    base: Node
    overlay: Node
    _: KW_ONLY
    mask: Mask = None
    weight: float | str = 1.0
    additive: bool = False
    reference: Pose | Clip | str | None = None


@dataclass(frozen=True, eq=False)
class OneShot:
    """`shot` played once over `base` whenever `trigger` fires. `mask` and `additive` are as in `Layer`.

    Attributes:
        fade_in: seconds.
        fade_out: seconds, which end as the shot does.
    """

    base: Node
    shot: Node
    trigger: str
    _: KW_ONLY
    mask: Mask = None
    additive: bool = False
    fade_in: float = 0.1
    fade_out: float = 0.2


@dataclass(frozen=True)
class Transition:
    """From the state `source`, or from any state if that is "*", to `target`, as soon as all that is given holds.

    Attributes:
        when: comparisons of parameters with numbers, such as "speed > 0.1 and not crouching".
        trigger: the name of a trigger that must fire. One that comes before the exit time waits for it.
        exit_time: how much of the source must have played: 1 is its length, or one lap.
        duration: seconds.
        inertial: switch at once and let the difference in pose and velocity die away; else cross-fade.
    """

    source: str
    target: str
    _: KW_ONLY
    when: str | None = None
    trigger: str | None = None
    exit_time: float | None = None
    duration: float = 0.2
    inertial: bool = False


@dataclass(frozen=True, eq=False)
class StateMachine:
    """Named `states`, of which one plays at a time. Any transition may interrupt another.

    Attributes:
        transitions: those from any state are tried first, and then the others, each in the order given.
        start: the first state by default.
        sync: keep the feet in step from one state's gait into the next.
        name: tells it from other machines in `Animator.state`.
    """

    states: Mapping[str, Node]
    transitions: Sequence[Transition] = ()
    _: KW_ONLY
    start: str | None = None
    sync: bool = True
    name: str | None = None
