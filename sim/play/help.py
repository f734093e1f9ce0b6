"""The words around the picture that are not about one game: the shortcuts, and the help."""

from .controls import Controls
from .key_labels import KeyLabels
from .keymap import COMMANDS, HISTORY_COMMANDS, WINDOW_COMMANDS

_USUAL = ("help", "pause", "mute", "CLEAR", "quit")
_HISTORY_SHORTCUTS = ("rewind", "fast", "frame", "save", "load", "debug", "wave")


def shortcuts(labels: KeyLabels, *, can_rewind: bool) -> list[str]:
    lines = [
        _list_keys(labels, {name: name for name in names}, "  ")
        for names in (_USUAL, _HISTORY_SHORTCUTS)
    ]
    if labels.on_gamepad:
        return [_gamepad_keypad_help(labels), f"{labels.name_of('help')} help"]
    return lines[: 1 + can_rewind]


def help_text(labels: KeyLabels, controls: Controls, *, can_rewind: bool) -> list[str]:
    """Paragraphs, which offer only what this screen has."""
    commands = COMMANDS | {"CLEAR": "CLEAR"} | (HISTORY_COMMANDS if can_rewind else {})
    commands |= WINDOW_COMMANDS if labels.has_window else {}
    text = [*map(labels.fill, controls.help_text(labels)), _list_keys(labels, commands, ", ") + "."]
    if labels.has_window:
        clear = f"With either, {labels.button('choose')} is CLEAR."
        text += [f"Gamepad: {_gamepad_keypad_help(labels)} {clear}"]
        text += ["Drop a cartridge or a saved state here to play it."] * can_rewind
    return text


def _list_keys(labels: KeyLabels, meanings: dict[str, str], between: str) -> str:
    pairs = ((labels.key(action), meaning) for action, meaning in meanings.items())
    return between.join(f"{key} {meaning}" for key, meaning in pairs if key)


def _gamepad_keypad_help(labels: KeyLabels) -> str:
    a, b, fire, zero = map(labels.button, ("keypad-a", "keypad-b", "fire", "fire2"))
    return f"Hold {a} or {b} for keypad A or B, point at a key and press {fire}; {zero} is 0."
