"""From a graph's nodes to the flat arrays of `layout`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from supple.errors import InvalidValueError, unknown_name
from supple.graph import conditions
from supple.graph import layout as at
from supple.graph.library import Library
from supple.graph.masks import mask_weights
from supple.graph.matching import MotionMatching
from supple.graph.motion import FOOTFALLS
from supple.graph.nodes import Blend1D, Blend2D, Layer, Node, OneShot, Play, StateMachine, Transition
from supple.graph.tables import Tables, padded
from supple.graph.values import OwnSpeed, bounded, listed, seconds
from supple.maths.arrays import Floats, checked
from supple.model import Clip
from supple.motion.edits.travel import body_joint

_MOST_DEPTH = 64


@dataclass(frozen=True)
class _Scope:
    """What a node inherits from those above it.

    Attributes:
        group: the slot of the sync group that its gaits join, or -1 for a group each.
        by_length: whether clips join that group by the share of their lengths, for want of markers.
        blended: whether it is a sample of a blend.
        overlaid: whether there is a base below it, to show where it has no motion.
        once: whether its bare clips play once.
        legless: whether it is in a layer that leaves the legs to the base, and so has no footfalls.
        within: the slot of each machine that it is in, outermost first, and which of its states.
    """

    group: int = -1
    by_length: bool = False
    blended: bool = False
    overlaid: bool = False
    once: bool = False
    legless: bool = False
    additive: Layer | None = None
    within: tuple[tuple[int, int], ...] = ()
    depth: int = 0


class Machine(NamedTuple):
    """A compiled state machine. `within` is as in a scope."""

    node: StateMachine
    slot: int
    within: tuple[tuple[int, int], ...]
    is_shot: bool


@dataclass
class Program:
    """A compiled graph.

    Attributes:
        parameters: their names, in the order of their columns, to the values at which they start.
        machines: the outermost first, and those of one-shots last.
        matchers: each motion matching node, and its slot.
        slots: the width of a character's state.
        most_ops: how many ops a character may need; and `most_depth`, how many poses at once.
    """

    tables: Tables
    nodes: list[dict[str, Any]] = field(default_factory=list)
    links: list[dict[str, Any]] = field(default_factory=list)
    rules: list[dict[str, Any]] = field(default_factory=list)
    conditions: list[dict[str, Any]] = field(default_factory=list)
    masks: list[Floats] = field(default_factory=list)
    travel_masks: list[float] = field(default_factory=list)
    parameters: dict[str, float] = field(default_factory=dict)
    triggers: dict[str, int] = field(default_factory=dict)
    machines: list[Machine] = field(default_factory=list)
    matchers: list[tuple[MotionMatching, int]] = field(default_factory=list)
    slots: int = at.TOP + at.SCOPE_SLOTS
    most_ops: int = 0
    most_depth: int = 1


def compile_graph(graph: Node, library: Library) -> Program:
    """States that are added to the end of an outermost machine leave all other slots and parameters in their places."""
    compiler = _Compiler(library)
    _, compiler.program.most_ops = compiler.node(graph, _Scope(group=compiler.slots(at.GROUP_SLOTS)))
    compiler.program.machines.sort(key=lambda machine: machine.is_shot)
    return compiler.program


class _Compiler:
    """Each method for a kind of node gives its fields, and the most ops that it can emit."""

    def __init__(self, library: Library) -> None:
        self.library, self.skeleton = library, library.character.skeleton
        self.program = Program(Tables(self.skeleton))

    def slots(self, count: int) -> int:
        self.program.slots += count
        return self.program.slots - count

    def node(self, node: Node, scope: _Scope) -> tuple[int, int]:
        """Its index, and the most ops that it can emit."""
        if scope.depth > _MOST_DEPTH:
            raise InvalidValueError(f"the graph is nested more than {_MOST_DEPTH} deep, or holds itself")
        index, scope = len(self.program.nodes), replace(scope, depth=scope.depth + 1)
        self.program.nodes.append({"kind": at.EMPTY, "parameter": -1, "second_parameter": -1, "group": -1})
        match node:
            case None:
                fields, ops = ({}, 0) if scope.overlaid else self._play(Play(self.library.rest), scope)
            case Clip() | str():
                fields, ops = self._play(Play(node, mode="once" if scope.once else "loop"), scope)
            case Play():
                fields, ops = self._play(
                    replace(node, mode="once") if scope.once and node.mode == "loop" else node, scope
                )
            case Blend1D() | Blend2D():
                fields, ops = self._blend(node, scope)
            case Layer():
                fields, ops = self._layer(node, scope)
            case OneShot():
                fields, ops = self._layer(self._as_layer(node), scope, once=True)
            case StateMachine():
                fields, ops = self._machine(node, scope)
            case MotionMatching():
                fields, ops = self._matching(node)
            case _:
                raise InvalidValueError(
                    f"a graph is made of clips, their names and nodes such as Blend1D, not {node!r}"
                )
        self.program.nodes[index] |= fields
        return index, ops

    def _play(self, play: Play, scope: _Scope) -> tuple[dict[str, Any], int]:
        fields = self._value("speed", play.speed, 1.0)
        fields["value"], varies = abs(fields["value"]), isinstance(play.speed, str)
        motion, markers = self.library.motion(play, scope.additive), self.library.markers(play)
        if scope.by_length and play.mode != "once" and motion.duration:
            markers = (0.0,)
        # A lone clip's speed may be negative, which a group's cannot.
        forwards = scope.blended or isinstance(play.speed, OwnSpeed) if varies else fields["value"] > 0
        synced, muted = markers and scope.group >= 0 and forwards, FOOTFALLS if scope.legless else ()
        entry = self.program.tables.add(motion, play.mode != "once", markers if synced else (), muted)
        slot = self.slots(at.PLAY_SLOTS) if varies else 0
        return fields | {"kind": at.PLAY, "index": entry, "slot": slot, "group": scope.group if synced else -1}, 1

    def _blend(self, blend: Blend1D | Blend2D, scope: _Scope) -> tuple[dict[str, Any], int]:
        names = [blend.parameter] if isinstance(blend, Blend1D) else listed("two parameters", blend.parameters)
        if not isinstance(blend.samples, Mapping) or not blend.samples:
            raise InvalidValueError("a blend needs a dictionary of one sample or more, by their places")
        if isinstance(blend, Blend2D) and (isinstance(blend.parameters, str) or len(names) != 2):
            raise InvalidValueError(f'a Blend2D needs two parameters, such as ("x", "z"), not {blend.parameters!r}')
        shape = (None,) if isinstance(blend, Blend1D) else (None, 2)
        places = checked("the places of a blend's samples", [*map(np.asarray, blend.samples)], shape, np.float64)
        places = np.column_stack([places, np.zeros(len(places))])
        if not blend.sync:
            scope = replace(scope, group=-1, by_length=False)
        elif not scope.by_length:
            by_length = not any(self.library.markers(play) for play in self._plays(blend))
            group = self.slots(at.GROUP_SLOTS) if by_length or scope.group < 0 else scope.group
            scope = replace(scope, group=group, by_length=by_length)
        columns = [self._parameter(name) for name in names]
        children = [self.node(sample, replace(scope, blended=True)) for sample in blend.samples.values()]
        links = [{"node": child, "x": x, "y": y} for (child, _), (x, y, *_) in zip(children, places, strict=True)]
        fields = {"kind": at.BLEND, "parameter": columns[0], "second_parameter": [*columns, -1][1]}
        return fields | self._links(links), _most(children, 2 if len(names) == 1 else len(children))

    def _layer(self, layer: Layer, scope: _Scope, once: bool = False) -> tuple[dict[str, Any], int]:
        joints, morphs = mask_weights(layer.mask, self.skeleton, self.library.character.meshes)
        fields = self._value("a layer's weight", layer.weight, 0.0) | {"index": len(self.program.masks)}
        self.program.masks.append(np.concatenate([np.pad(w, (0, padded(len(w)) - len(w))) for w in (joints, morphs)]))
        self.program.travel_masks.append(joints[body_joint(self.skeleton)])
        self.program.most_depth += 2
        base = self.node(layer.base, scope)
        if scope.overlaid and (layer.additive or layer.mask is not None) and _may_be_empty(layer.base):
            raise InvalidValueError(
                "within an overlay, a masked or additive layer needs a base that is never None; "
                "lay it on the outer layer instead"
            )
        above = _Scope(
            overlaid=True,
            once=once,
            legless=scope.legless or layer.additive or joints[body_joint(self.skeleton)] < 0.5,
            additive=layer if layer.additive else scope.additive,
            within=scope.within,
            depth=scope.depth,
        )
        # Gaits above keep step with those below, as an upper body should with its legs.
        overlay = self.node(layer.overlay, replace(above, group=-1 if scope.by_length else scope.group))
        links = self._links([{"node": base[0]}, {"node": overlay[0]}])
        return fields | links | {"kind": at.ADD if layer.additive else at.OVERRIDE}, base[1] + overlay[1] + 4

    def _as_layer(self, shot: OneShot) -> Layer:
        plays = list(self._plays(shot.shot))
        lengths = [
            self.library.motion(p).duration / (1 if isinstance(p.speed, str) else abs(p.speed) or 1) for p in plays
        ]
        fade_out = seconds("fade_out", shot.fade_out)
        leaves = max(1 - fade_out / max(*lengths, 1e-9), 0.5) if lengths else 1.0
        transitions = [
            Transition("*", "on", trigger=shot.trigger, duration=shot.fade_in),
            Transition("on", "off", exit_time=leaves, duration=fade_out),
        ]
        machine = StateMachine({"off": None, "on": shot.shot}, transitions, name=shot.trigger)
        return Layer(shot.base, machine, mask=shot.mask, additive=shot.additive)

    def _machine(self, machine: StateMachine, scope: _Scope) -> tuple[dict[str, Any], int]:
        if not isinstance(machine.states, Mapping) or not machine.states:
            raise InvalidValueError("a state machine needs a dictionary of one state or more, by their names")
        names, slot = list(machine.states), self.slots(at.MACHINE_SLOTS)
        for name in names:
            if not isinstance(name, str) or name == "*":
                raise InvalidValueError(f'a state\'s name must be a string other than "*", not {name!r}')
        self.program.machines.append(Machine(machine, slot, scope.within, scope.once))
        if not machine.sync or scope.by_length:
            scope = replace(scope, group=-1, by_length=False)
        links, children = [], []
        for i, state in enumerate(machine.states.values()):
            first = self.slots(at.SCOPE_SLOTS)
            children.append(self.node(state, replace(scope, blended=False, within=(*scope.within, (slot, i)))))
            restarts = scope.once or any(play.mode == "once" for play in self._plays(state))
            links.append({"node": children[-1][0], "slot": first, "end": self.program.slots, "restarts": restarts})
        transitions = listed("a machine's transitions", machine.transitions)
        for transition in transitions:
            if not isinstance(transition, Transition):
                raise InvalidValueError(f"expected a Transition, not {transition!r}")
        first_rule = len(self.program.rules)
        for transition in sorted(transitions, key=lambda transition: transition.source != "*"):
            self._rules(transition, names)
        fields = {
            "kind": at.MACHINE,
            "slot": slot,
            "index": 0 if machine.start is None else _state(machine.start, names),
        }
        fields |= {"first_rule": first_rule, "rules": len(self.program.rules) - first_rule}
        return fields | self._links(links), _most(children, at.MOST_FADES)

    def _rules(self, transition: Transition, names: list[str]) -> None:
        unconditional = (transition.when, transition.trigger, transition.exit_time) == (None, None, None)
        rule = {
            "source": -1 if transition.source == "*" else _state(transition.source, names),
            "target": _state(transition.target, names),
            "trigger": -1 if transition.trigger is None else self._parameter(transition.trigger, is_trigger=True),
            "exit_time": 1.0 if unconditional else seconds("exit_time", transition.exit_time or 0),
            "duration": seconds("a transition's duration", transition.duration),
            "inertial": transition.inertial,
        }
        for alternative in conditions.parse(transition.when):
            self.program.rules.append(
                rule | {"first_condition": len(self.program.conditions), "conditions": len(alternative)}
            )
            self.program.conditions += [c._asdict() | {"parameter": self._parameter(c.parameter)} for c in alternative]

    def _matching(self, matching: MotionMatching) -> tuple[dict[str, Any], int]:
        for name in matching.parameters:
            self._parameter(name)
        entries = [self.program.tables.add(motion, loops=False) for motion in matching.motions_for(self.library)]
        slot = self.slots(at.MATCH_SLOTS)
        self.program.matchers.append((matching, slot))
        return {"kind": at.MATCH, "index": entries[0], "slot": slot, "value": seconds("blend", matching.blend)}, 1

    def _plays(self, node: Node, depth: int = 0) -> Iterator[Play]:
        """The clips that a node plays itself, or through blends and as the base of layers."""
        if isinstance(node, Clip | str | Play):
            yield node if isinstance(node, Play) else Play(node)
        elif isinstance(node, Layer | OneShot):
            yield from self._plays(node.base, depth + 1)
        elif isinstance(node, Blend1D | Blend2D) and isinstance(node.samples, Mapping) and depth < _MOST_DEPTH:
            for sample in node.samples.values():
                yield from self._plays(sample, depth + 1)

    def _links(self, links: list[dict[str, Any]]) -> dict[str, Any]:
        self.program.links += links
        return {"first_link": len(self.program.links) - len(links), "links": len(links)}

    def _value(self, what: str, value: float | str, start: float) -> dict[str, Any]:
        if isinstance(value, str):
            return {"parameter": self._parameter(value, start), "value": 0.0}
        return {"value": bounded(what, value)}

    def _parameter(self, name: str, start: float = 0.0, is_trigger: bool = False) -> int:
        if not isinstance(name, str):
            raise InvalidValueError(f"a parameter's name must be a string, not {name!r}")
        program = self.program
        if name in program.parameters and is_trigger != (name in program.triggers):
            raise InvalidValueError(f"{name!r} is used both as a trigger and as a parameter; give them two names")
        program.parameters[name] = max(program.parameters.get(name, start), start)
        column = list(program.parameters).index(name)
        if is_trigger:
            program.triggers[name] = column
        return column


def _most(children: Sequence[tuple[int, int]], at_once: int) -> int:
    """One more may pass the threshold of weight, through rounding."""
    return sum(sorted((ops for _, ops in children), reverse=True)[: at_once + 1])


def _state(name: str, names: list[str]) -> int:
    if name not in names:
        raise unknown_name("state", name, names)
    return names.index(name)


def _may_be_empty(node: Node) -> bool:
    match node:
        case Layer() | OneShot():
            return _may_be_empty(node.base)
        case Blend1D(samples=children) | Blend2D(samples=children) | StateMachine(states=children):
            return any(map(_may_be_empty, children.values()))
    return node is None
