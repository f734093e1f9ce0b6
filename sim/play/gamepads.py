"""Turns gamepads' events into named controls going down and up."""

import contextlib
from collections.abc import Iterator

import pygame

_BUTTONS = {**dict.fromkeys(range(4), "space"), 6: "back", 7: "start"}  # as on an Xbox pad
_AXES = (("left", "right"), ("up", "down"))
_PUSHED, _LET_GO = 0.6, 0.4  # apart, so that a stick that trembles presses once

Control = tuple[int, str, int]  # the pad's identity, and the kind and number of a part of it


class Gamepads:
    def __init__(self) -> None:
        pygame.joystick.init()
        # A new pad takes the first empty place, so that unplugging one moves no other.
        self._places: list[int | None] = []
        self._open: dict[int, object] = {}
        self._names: dict[Control, str] = {}

    def changes(self, event: pygame.event.Event) -> Iterator[tuple[Control, int, str]]:
        """Each part that has changed, its pad's place, and its new name: empty when let go."""
        if event.type == pygame.JOYDEVICEADDED:
            with contextlib.suppress(pygame.error):  # it may have gone again
                pad = pygame.joystick.Joystick(event.device_index)
                self._open[pad.get_instance_id()] = pad
                self._place(pad.get_instance_id())
        for control, name in list(self._read(event)):
            if self._names.get(control, "") != name:
                self._names[control] = name
                yield control, self._place(control[0]), name
        if event.type == pygame.JOYDEVICEREMOVED:
            self._places[self._place(event.instance_id)] = None
            self._open.pop(event.instance_id, None)

    def _place(self, pad: int) -> int:
        if pad not in self._places:
            self._places += [None] * (None not in self._places)
            self._places[self._places.index(None)] = pad
        return self._places.index(pad)

    def _read(self, event: pygame.event.Event) -> Iterator[tuple[Control, str]]:
        match event.type:
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                name = _BUTTONS.get(event.button, "") * (event.type == pygame.JOYBUTTONDOWN)
                yield (event.instance_id, "button", event.button), name
            case pygame.JOYHATMOTION:
                for axis, value in enumerate((event.value[0], -event.value[1])):
                    yield (event.instance_id, "hat", axis), _AXES[axis][value > 0] * bool(value)
            case pygame.JOYAXISMOTION if (
                event.axis < 2 and not _LET_GO < abs(event.value) < _PUSHED
            ):
                name = _AXES[event.axis][event.value > 0] * (abs(event.value) >= _PUSHED)
                yield (event.instance_id, "axis", event.axis), name
            case pygame.JOYDEVICEREMOVED:
                yield from (
                    (control, "") for control in self._names if control[0] == event.instance_id
                )
