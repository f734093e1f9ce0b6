"""Turns gamepads' events into named controls going down and up.

SDL knows where most pads have their buttons. Any other is taken to be laid out as an Xbox pad.
"""

import contextlib
import os
from collections.abc import Iterator

import pygame
from pygame._sdl2 import controller

_BUTTONS = {
    getattr(pygame, f"CONTROLLER_BUTTON_{name.upper()}"): name.removeprefix("dpad_")
    for name in (
        *("a", "b", "x", "y", "back", "start", "leftstick", "rightstick"),
        *("leftshoulder", "rightshoulder", "dpad_up", "dpad_down", "dpad_left", "dpad_right"),
    )
}
_RAW_BUTTONS = dict(
    enumerate(("a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start"))
)
_STICK = {0: ("left", "right"), 1: ("up", "down")}  # what each axis is, below and above 0
_AXES = _STICK | {
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: ("", "lefttrigger"),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: ("", "righttrigger"),
}
_FULL_SCALE = 32767
_PRESS_THRESHOLD, _RELEASE_THRESHOLD = 0.6, 0.4  # apart, so that a stick that trembles presses once

Control = tuple[int, str, int]  # the pad's identity, and the kind and number of a part of it


class Gamepads:
    def __init__(self) -> None:
        # A Switch pad's A is where the others have B. Go by place, as on the keyboard.
        os.environ.setdefault("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0")
        pygame.joystick.init()
        controller.init()
        # A new pad takes the first empty place, so that unplugging one moves no other.
        self._players: list[int | None] = []
        self._joysticks: dict[int, object] = {}
        self._controllers: dict[int, object] = {}  # those that SDL has a layout for
        self._names: dict[Control, str] = {}

    def changes(self, event: pygame.event.Event) -> Iterator[tuple[Control, int, str]]:
        """Each part that has changed, its pad's place, and its new name: empty when let go."""
        if event.type == pygame.JOYDEVICEADDED:
            with contextlib.suppress(pygame.error):  # it may have gone again
                pad = pygame.joystick.Joystick(event.device_index)
                self._joysticks[identity := pad.get_instance_id()] = pad
                self._player_number(identity)
                if controller.is_controller(event.device_index):
                    self._controllers[identity] = controller.Controller(event.device_index)
        is_known = getattr(event, "instance_id", None) in self._controllers
        for control, name in list(self._read(event) if is_known else self._read_raw(event)):
            if self._names.get(control, "") != name:
                self._names[control] = name
                yield control, self._player_number(control[0]), name
        if event.type == pygame.JOYDEVICEREMOVED:
            place = self._player_number(event.instance_id)
            for control in [each for each in self._names if each[0] == event.instance_id]:
                del self._names[control]
                yield control, place, ""
            self._players[place] = None
            self._joysticks.pop(event.instance_id, None)
            self._controllers.pop(event.instance_id, None)

    def _player_number(self, pad: int) -> int:
        if pad not in self._players:
            self._players += [None] * (None not in self._players)
            self._players[self._players.index(None)] = pad
        return self._players.index(pad)

    def _read(self, event: pygame.event.Event) -> Iterator[tuple[Control, str]]:
        match event.type:
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                name = _BUTTONS.get(event.button, "") * (event.type == pygame.CONTROLLERBUTTONDOWN)
                yield (event.instance_id, "button", event.button), name
            case pygame.CONTROLLERAXISMOTION if event.axis in _AXES:
                yield from _axis(event, event.value / _FULL_SCALE)

    def _read_raw(self, event: pygame.event.Event) -> Iterator[tuple[Control, str]]:
        match event.type:
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                name = _RAW_BUTTONS.get(event.button, "") * (event.type == pygame.JOYBUTTONDOWN)
                yield (event.instance_id, "button", event.button), name
            case pygame.JOYHATMOTION:
                for axis, value in enumerate((event.value[0], -event.value[1])):
                    yield (event.instance_id, "hat", axis), _STICK[axis][value > 0] * bool(value)
            case pygame.JOYAXISMOTION if event.axis in _STICK:
                yield from _axis(event, event.value)


def _axis(event: pygame.event.Event, value: float) -> Iterator[tuple[Control, str]]:
    if not _RELEASE_THRESHOLD < abs(value) < _PRESS_THRESHOLD:
        name = _AXES[event.axis][value > 0] * (abs(value) >= _PRESS_THRESHOLD)
        yield (event.instance_id, "axis", event.axis), name
