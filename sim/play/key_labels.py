"""What to call each action, for the keyboard or gamepad that is in the player's hands."""

import re
from collections.abc import Mapping

from studio2.hdl.spec import KEYS

from .keymap import DIRECTIONS, KEYPAD_SELECTORS, MOVES, KeyMap

#: In a card's text, such as {fire}. A and B are whole keypads.
PLACEHOLDER = re.compile(rf"\{{({'|'.join([*KEYS, *MOVES, 'arrows', 'A', 'B'])})\}}")

_KEYBOARD = {"return": "Enter", "escape": "Esc", **{f"kp{n}": f"Num {n}" for n in range(10)}}
_GAMEPAD = {"leftshoulder": "LB", "rightshoulder": "RB", "lefttrigger": "LT", "righttrigger": "RT"}
_DEFAULT_KEYMAP = KeyMap()


class KeyLabels:
    def __init__(self, keymap: KeyMap) -> None:
        self.keymap = keymap
        self.legends: Mapping[str, str] = {}  #: What this keyboard has in each of `KEY_POSITIONS`.
        self.unavailable_keys: frozenset[str] = frozenset()  #: Keys that the screen cannot report.
        self.has_window = self.on_gamepad = False

    def key(self, action: str) -> str:
        """On the keyboard, or nothing if no key does it."""
        table = self.keymap.keyboard
        name = next(
            (name for name in table if table[name] == action and name not in self.unavailable_keys),
            "",
        )
        # Digits keep their names: a French keyboard prints them too, for use with Shift.
        legend = name if name.isdigit() else self.legends.get(name, name)
        return _KEYBOARD.get(name) or (
            legend.title() if len(legend.title()) == len(legend) else legend
        )

    def button(self, action: str) -> str:
        """Likewise on a gamepad."""
        name = next((name for name, each in self.keymap.gamepad.items() if each == action), "")
        return _GAMEPAD.get(name, name.title())

    def name_of(self, action: str) -> str:
        """On whichever was last used. A gamepad reaches the console's keys by their own names."""
        if action in KEYPAD_SELECTORS.values():
            return self._keypad(action)
        if action == "arrows":
            names = [self.name_of(direction) for direction in DIRECTIONS]
            default = "the cross" if self.on_gamepad else "the arrows"
            return default if names == [name.title() for name in DIRECTIONS] else "/".join(names)
        if self.on_gamepad:
            return self.button(action) or (f"key {action}" if action in KEYS else self.key(action))
        return self.key(action) or action

    def fill(self, text: str) -> str:
        filled = PLACEHOLDER.sub(lambda match: self.name_of(match[1]), text)
        return re.sub(r"(^|[.?!] )(the|key)", lambda match: match[1] + match[2].title(), filled)

    def _keypad(self, pad: str) -> str:
        keys = [f"{pad}{number}" for number in range(10)]
        table, default = self.keymap.keyboard, _DEFAULT_KEYMAP.keyboard
        is_usual = all(table[name] == key for name, key in default.items() if key in keys)
        words = "the letters" if pad == "A" else "the digits"
        return words if is_usual and not self.on_gamepad else f"keypad {pad}"
