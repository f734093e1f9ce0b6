"""How a gamepad reaches every key: hold a shoulder button, point at the key, and fire."""

from .key_queue import HeldKey
from .keymap import DIRECTIONS, KEYPAD_SELECTORS

_STEPS = {"up": -3, "down": 3, "left": -1, "right": 1}  # from key 5


class GamepadKeypad:
    def __init__(self) -> None:
        self._held: list[HeldKey] = []

    def hold(self, action: str) -> HeldKey | None:
        """Takes a shoulder button; or a direction, while one of those is held."""
        if action not in KEYPAD_SELECTORS and not (action in DIRECTIONS and self.selected_key):
            return None
        self._held = [
            *(held_key for held_key in self._held if not held_key.released),
            HeldKey(action),
        ]
        return self._held[-1]

    @property
    def selected_key(self) -> str | None:
        held = [held_key.key for held_key in self._held if not held_key.released]
        pads = [KEYPAD_SELECTORS[name] for name in held if name in KEYPAD_SELECTORS]
        return f"{pads[-1]}{5 + sum(_STEPS.get(name, 0) for name in set(held))}" if pads else None

    def key_for(self, action: str) -> str | None:
        key = self.selected_key
        return key and {"fire": key, "fire2": f"{key[0]}0", "choose": "CLEAR"}.get(action)
