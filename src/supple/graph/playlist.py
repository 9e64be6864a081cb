"""The graph of an animator that was given none: a state machine that gains a state for each thing that is played."""

from dataclasses import dataclass, field

from supple.graph.library import Library
from supple.graph.nodes import Node, Play, StateMachine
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

    def with_state(self, what: Node, loop: bool, speed: float, library: Library) -> tuple["Playlist", str]:
        """A playlist that has a state for `what`, which is this one if it had it already; and that state's name."""
        key: object = what
        name = type(what).__name__
        if isinstance(what, Clip | str):
            clip = library.clip(what)
            key, what, name = (clip, loop, speed), Play(clip, speed=speed, mode="loop" if loop else "once"), clip.name
        if key in self.names:
            return self, self.names[key]
        name = unique_names([*self.states, name], "state")[-1]
        return Playlist(self.states | {name: what}, self.names | {key: name}), name
