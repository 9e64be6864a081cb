"""The graph of an animator that was given none: a state machine that gains a state for each thing that is played."""

from dataclasses import dataclass, field, replace

from supple.errors import InvalidValueError
from supple.graph.library import Library
from supple.graph.nodes import Node, Play, StateMachine
from supple.graph.values import OwnSpeed, bounded
from supple.model import Clip
from supple.model.fields import unique_names


@dataclass(frozen=True, eq=False)
class Playlist:
    """Its states, and their names by what was asked for. It begins with one, of no name, that rests."""

    states: dict[str, Node] = field(default_factory=lambda: {"": None})
    names: dict[object, str] = field(default_factory=lambda: {None: ""})

    @property
    def graph(self) -> StateMachine:
        return StateMachine(self.states)

    def with_state(self, what: Node, library: Library) -> tuple["Playlist", str]:
        """A playlist that has a state for `what`, which is this one if it had it already; and that state's name.

        A clip has one state for all its speeds, which are then set through `speed_of` that state.
        """
        key: object = what
        name = type(what).__name__
        if isinstance(what, Play):
            if not isinstance(what.speed, str):
                backwards = what.backwards != (bounded("speed", what.speed) < 0)
                what = replace(what, speed=1.0, backwards=backwards)
            clip = library.clip(what.clip)
            key, name = (clip, what.speed, what.mode, what.backwards, library.markers(what)), clip.name
        elif type(what).__hash__ is None:
            raise InvalidValueError(f"play takes one clip, its name or a node, not {what!r}")
        if key in self.names:
            return self, self.names[key]
        name = unique_names([*self.states, name], "state")[-1]
        if isinstance(what, Play) and not isinstance(what.speed, str):
            what = replace(what, speed=speed_of(name))
        return Playlist(self.states | {name: what}, self.names | {key: name}), name


def as_node(what: Node, loop: bool, speed: float) -> Node:
    """What `Animator.play` was asked for, with a clip as a `Play`."""
    if isinstance(what, Clip | str):
        return Play(what, speed=speed, mode="loop" if loop else "once")
    if speed != 1:
        raise InvalidValueError("speed is for a clip; give a node's clips theirs with Play")
    return what


def speed_of(state: str) -> OwnSpeed:
    """The parameter that holds a clip's speed."""
    return OwnSpeed(f"the speed of {state}")
