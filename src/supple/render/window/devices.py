"""From SDL's events to the controls that `Input` knows."""

from __future__ import annotations

import contextlib

import pygame
from pygame._sdl2 import controller

from supple.scene.parts.input import KEYS, Controls

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "pad_a",
    pygame.CONTROLLER_BUTTON_B: "pad_b",
    pygame.CONTROLLER_BUTTON_X: "pad_x",
    pygame.CONTROLLER_BUTTON_Y: "pad_y",
    pygame.CONTROLLER_BUTTON_BACK: "pad_back",
    pygame.CONTROLLER_BUTTON_START: "pad_start",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "pad_up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "pad_down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "pad_left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "pad_right",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "left_shoulder",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "right_shoulder",
    pygame.CONTROLLER_BUTTON_LEFTSTICK: "left_stick",
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: "right_stick",
}
_AXES = {  # with their signs: SDL's sticks count downward
    pygame.CONTROLLER_AXIS_LEFTX: ("left_x", 1),
    pygame.CONTROLLER_AXIS_LEFTY: ("left_y", -1),
    pygame.CONTROLLER_AXIS_RIGHTX: ("right_x", 1),
    pygame.CONTROLLER_AXIS_RIGHTY: ("right_y", -1),
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: ("left_trigger", 1),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: ("right_trigger", 1),
}
_FULL = 32767


class Devices:
    """The keyboard, and any gamepad, which may be plugged in at any time. Close it."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._held: set[int] = set()
        self._pads: list[controller.Controller] = []  # one sends events only while it is open
        with contextlib.suppress(pygame.error):  # the keyboard works without
            controller.init()

    def take(self, event: pygame.Event) -> None:
        """Pass on an event, if it is one of theirs."""
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP if (name := key_name(event.key)) in KEYS:
                (self._held.add if event.type == pygame.KEYDOWN else self._held.discard)(event.key)
                self._controls.press(name, float(name in map(key_name, self._held)))  # there are two of shift
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button in _BUTTONS:
                self._controls.press(_BUTTONS[event.button], float(event.type == pygame.CONTROLLERBUTTONDOWN))
            case pygame.CONTROLLERAXISMOTION if event.axis in _AXES:
                name, sign = _AXES[event.axis]
                self._controls.press(name, sign * event.value / _FULL)
            case pygame.CONTROLLERDEVICEADDED:
                with contextlib.suppress(pygame.error):  # it has gone again
                    self._pads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERDEVICEREMOVED | pygame.WINDOWFOCUSLOST:
                self._pads = [pad for pad in self._pads if pad.attached()]
                self._held.clear()
                self._controls.release()

    def close(self) -> None:
        """Let the gamepads go."""
        self._pads.clear()
        controller.quit()


def key_name(key: int) -> str:
    """As `Input` has it, where it has it: left and right shift are one."""
    name = pygame.key.name(key).removeprefix("left ").removeprefix("right ")
    return "enter" if name == "return" else name
