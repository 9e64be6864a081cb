"""From keys, buttons and sticks to named actions. It knows no window, so any engine may feed it."""

from __future__ import annotations

import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np

from supple.errors import InvalidValueError, unknown_name
from supple.maths.arrays import checked
from supple.scene.clock import Tick
from supple.scene.events import Message
from supple.scene.fields import Numbers, VaryingNumber
from supple.scene.system import INPUT, Part, System
from supple.scene.varying import function_of_time

if TYPE_CHECKING:
    from supple.scene.world import World

MAX_ACTIONS, MAX_CONTROLS = 256, 32  # in a scene; for an action

KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *("up", "down", "left", "right", "space", "enter", "backspace", "shift", "ctrl", "alt"),
)
BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_start", "pad_up", "pad_down", "pad_left", "pad_right"),
    *("left_shoulder", "right_shoulder", "left_stick", "right_stick"),
)
AXES = ("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger")  # right and up are positive
CONTROLS = (*KEYS, *BUTTONS, *AXES)

_USUAL = {
    "forward": ("w", "-s", "up", "-down", "left_y"),
    "right": ("d", "-a", "right", "-left", "left_x"),
    "run": ("shift", "right_trigger"),
    "jump": ("space", "pad_a"),
}
_OTHER_AXIS = {"left_x": "left_y", "left_y": "left_x", "right_x": "right_y", "right_y": "right_x"}
_PRESSED, _RELEASED = 0.5, 0.4  # apart, so that a trigger held halfway does not chatter


@dataclass(frozen=True, eq=False, kw_only=True)
class Input(Part):
    """Named actions, each from -1 to 1. "forward", "right", "run" and "jump" are there from the start.

    Attributes:
        actions: the controls of each; one with a "-" before it counts backwards. They replace that action's usual ones.
        dead_zone: how far a stick or a trigger may move with no effect.
        script: values for actions, which stand in for a player until a control is first pressed, as in a video.
    """

    stage: ClassVar[int] = INPUT
    actions: Mapping[str, Sequence[str] | str] = field(default_factory=dict)
    dead_zone: Annotated[float, Numbers(0, 0.9)] = 0.2
    script: Mapping[str, VaryingNumber] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, given in ("actions", self.actions), ("script", self.script):
            if not isinstance(given, Mapping) or len(given) > MAX_ACTIONS:
                raise InvalidValueError(f"{name} must be a table of up to {MAX_ACTIONS} actions, not {given!r:.60}")
        known = self.bindings()
        for action, value in self.script.items():
            if action not in known:
                raise unknown_name("action", action, known)
            function_of_time(f"script.{action}", value, ())

    def bindings(self) -> dict[str, dict[str, float]]:
        """For each action, the usual ones too: its controls, and the sign of each."""
        return {action: _signed(action, controls) for action, controls in {**_USUAL, **self.actions}.items()}

    def start(self, world: World) -> Controls:
        """See `Part`."""
        return Controls(self, world)


class Controls(System):
    """Keeps `world.actions`, and publishes an "input" message when one is pressed (value 1) or released (value 0)."""

    def __init__(self, part: Input, world: World) -> None:
        if world.systems(Controls):
            raise InvalidValueError("a scene has one input; put all the actions in it")
        self._part, self._world, self._bindings = part, world, part.bindings()
        self._script = {action: function_of_time(action, value, ()) for action, value in part.script.items()}
        self._amounts = dict.fromkeys(CONTROLS, 0.0)
        self._pressed: set[str] = set()
        world.actions.update(dict.fromkeys(self._bindings, 0.0))

    def press(self, control: str, amount: float = 1.0) -> None:
        """Hold a key or a button down, or move an axis to `amount`, from -1 to 1."""
        if not isinstance(control, str) or control not in self._amounts:
            raise unknown_name("control", control, CONTROLS[::-1])
        self._amounts[control] = float(np.clip(checked("amount", amount, (), np.float64), -1, 1))
        actions = [action for action, signs in self._bindings.items() if {control, _OTHER_AXIS.get(control)} & {*signs}]
        if self._script:
            if not (actions and self._felt(control)):
                return
            actions, self._script = list(self._bindings), {}
        for action in actions:
            pushes = [sign * self._felt(one) for one, sign in self._bindings[action].items()]
            self._set(action, max([0.0, *pushes]) + min([0.0, *pushes]), self._world.clock.time)

    def release(self, *controls: str) -> None:
        """Let these go; or all, as when a window loses the keyboard."""
        for control in controls or [control for control, amount in self._amounts.items() if amount]:
            self.press(control, 0.0)

    def step(self, tick: Tick) -> None:
        """See `System`."""
        for action, value in self._script.items():
            self._set(action, float(np.clip(value(tick.time), -1, 1)), tick.time)

    def _felt(self, control: str) -> float:
        """Its amount past the dead zone. A stick's zone is round, so that it does not snap to the axes."""
        amount, dead = self._amounts[control], self._part.dead_zone
        if control not in AXES:
            return amount
        reach = math.hypot(amount, self._amounts[_OTHER_AXIS[control]] if control in _OTHER_AXIS else 0.0)
        return amount / reach * (min(reach, 1.0) - dead) / (1 - dead) if reach > dead else 0.0

    def _set(self, action: str, value: float, time: float) -> None:
        self._world.actions[action] = value
        was = action in self._pressed
        if (now := abs(value) >= (_RELEASED if was else _PRESSED)) != was:
            self._pressed ^= {action}
            self._world.events.publish(Message("input", action, time, self._part.name, value=float(now)))


def _signed(action: str, controls: Sequence[str] | str) -> dict[str, float]:
    listed = [controls] if isinstance(controls, str) else controls
    if not isinstance(listed, Sequence) or len(listed) > MAX_CONTROLS:
        raise InvalidValueError(f"actions.{action} must list up to {MAX_CONTROLS} controls, not {controls!r:.60}")
    signs = {str(one).removeprefix("-"): -1.0 if str(one).startswith("-") else 1.0 for one in listed}
    if wrong := [control for control in signs if control not in CONTROLS]:
        raise InvalidValueError(f"actions.{action}: {unknown_name('control', wrong[0], CONTROLS[::-1])}")
    return signs
