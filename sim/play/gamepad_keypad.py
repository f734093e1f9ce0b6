"""How a gamepad reaches every key: hold a shoulder button, point at the key, and fire."""

from .key_queue import Touch
from .keymap import DIALS, DIRECTIONS

_STEPS = {"up": -3, "down": 3, "left": -1, "right": 1}  # from key 5


class GamepadKeypad:
    def __init__(self) -> None:
        self._held: list[Touch] = []

    def hold(self, action: str) -> Touch | None:
        """Takes a shoulder button; or a direction, while one of those is held."""
        if action not in DIALS and not (action in DIRECTIONS and self.pointed_at):
            return None
        self._held = [*(touch for touch in self._held if not touch.lifted), Touch(action)]
        return self._held[-1]

    @property
    def pointed_at(self) -> str | None:
        held = [touch.key for touch in self._held if not touch.lifted]
        pads = [DIALS[name] for name in held if name in DIALS]
        return f"{pads[-1]}{5 + sum(_STEPS.get(name, 0) for name in set(held))}" if pads else None

    def key_for(self, action: str) -> str | None:
        key = self.pointed_at
        return key and {"fire": key, "fire2": f"{key[0]}0", "choose": "CLEAR"}.get(action)
