"""What to call each action, for the keyboard or gamepad that is in use."""

import re
from collections.abc import Callable, Mapping

from studio2.hdl.spec import KEYS

from .keymap import DIRECTIONS, KEYPAD_SELECTORS, MOVES, KeyMap

#: In a card's text, such as {fire}. A and B are whole keypads.
PLACEHOLDER = re.compile(rf"\{{({'|'.join([*KEYS, *MOVES, 'arrows', 'A', 'B'])})\}}")

_KEYBOARD = {"return": "Enter", "escape": "Esc", **{f"kp{n}": f"Num {n}" for n in range(10)}}
_GAMEPAD = {"leftshoulder": "LB", "rightshoulder": "RB", "lefttrigger": "LT", "righttrigger": "RT"}
_DEFAULT_KEYMAP = KeyMap()
# The front panel's actions take the first of their keys that the key map leaves free.
_PANEL_KEYS = {
    "focus": ("f4", "f10", "insert", "home", "end"),
    "page up": ("pageup",),
    "page down": ("pagedown",),
}
#: The actions that type into a wide switch.
HEX_DIGITS = {f"hex {value:x}": value for value in range(16)}


class KeyLabels:
    def __init__(self, keymap: KeyMap, is_typing_hex: Callable[[], bool] = lambda: False) -> None:
        """`is_typing_hex` says whether the front panel has taken the keys 0 to F."""
        self.keymap, self._is_typing_hex = keymap, is_typing_hex
        self.legends: Mapping[str, str] = {}  #: What this keyboard has in each of `KEY_POSITIONS`.
        self.unavailable_keys: frozenset[str] = frozenset()  #: Keys that the screen cannot report.
        self.has_window = self.on_gamepad = False
        self._actions = dict(keymap.keyboard)
        for action, names in _PANEL_KEYS.items():
            free = [name for name in names if name not in keymap.keyboard]
            self._actions |= dict.fromkeys(free[:1], action)

    def action_of(self, name: str) -> str | None:
        """What a key on the keyboard does now. A command that the user put on it stays."""
        action = self._actions.get(name)
        if self._is_typing_hex() and action in (_DEFAULT_KEYMAP.keyboard.get(name), *KEYS):
            legend = self.legends.get(name, name)
            legend = legend if not name.isdigit() and legend.isascii() else name
            if (typed := f"hex {legend.lower().removeprefix('kp')}") in HEX_DIGITS:
                return typed
        return action

    def key(self, action: str) -> str:
        """On the keyboard, or nothing if no key does it."""
        names = (name for name, each in self._actions.items() if each == action)
        names = (name for name in names if name not in self.unavailable_keys)
        name = next((name for name in names if self.action_of(name) == action), "")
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
        return (
            words
            if is_usual and not (self.on_gamepad or self._is_typing_hex())
            else f"keypad {pad}"
        )
