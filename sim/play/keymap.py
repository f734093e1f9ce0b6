"""What each key of the computer's keyboard and of a gamepad does. docs/playing.md has the file."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from studio2.files.folders import data_folder
from studio2.hdl.spec import KEYS

from ..errors import SimulationError
from . import toml_file

DIRECTIONS = ("up", "down", "left", "right")
#: What these do depends on the game.
MOVES = (*DIRECTIONS, "fire", "fire2", "fire3", "start", "choose")
KEYPAD_SELECTORS = {"keypad-a": "A", "keypad-b": "B"}
COMMANDS = {
    "help": "this help",
    "pause": "pause",
    "mute": "mute",
    "screenshot": "screenshot",
    "quit": "quit",
}
HISTORY_COMMANDS = {
    "rewind": "rewind",
    "fast": "fast forward",
    "frame": "one frame",
    "save": "quick save",
    "load": "quick load",
    "resume": "saved games",
    "debug": "debugger",
    "wave": "waveform",
}
WINDOW_COMMANDS = {"fullscreen": "full screen", "keypads": "hide keypads", "shape": "TV shape"}
_ACTIONS = (
    *KEYS,
    *MOVES,
    *KEYPAD_SELECTORS,
    *COMMANDS,
    *HISTORY_COMMANDS,
    *WINDOW_COMMANDS,
    "nothing",
)

#: The keys that type something, by what a US keyboard has in their places; and other layouts.
KEY_POSITIONS = "1234567890-=qwertyuiop[]asdfghjkl;'\\zxcvbnm,./`"
LAYOUTS = {
    "qwerty": KEY_POSITIONS,
    "qwertz": "1234567890ß´qwertzuiopü+asdfghjklöä#yxcvbnm,.-^",  # noqa: RUF001
    "azerty": "&é\"'(-è_çà)=azertyuiop^$qsdfghjklmù*wxcvbn,;:!²",
    "russian": "1234567890-=йцукенгшщзхъфывапролджэ\\ячсмитьбю.ё",
}
KEYBOARD = (
    *KEY_POSITIONS,
    *("space", "return", "tab", "backspace", "escape", *DIRECTIONS),
    *("insert", "delete", "home", "end", "pageup", "pagedown"),
    *("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt"),
    *(f"f{number}" for number in range(1, 13)),
    *(f"kp{number}" for number in range(10)),
)
GAMEPAD = (
    *(*DIRECTIONS, "a", "b", "x", "y", "back", "start"),
    *(side + part for side in ("left", "right") for part in ("shoulder", "trigger", "stick")),
)


def _default_keyboard() -> dict[str, str]:
    pairs = """space fire  return start  tab choose  backspace CLEAR  escape quit  f1 help  p pause
        m mute  f12 screenshot  r rewind  f fast  n frame  f5 save  f9 load  f6 resume  f7 debug
        f8 wave  f11 fullscreen  f2 keypads  f3 shape""".split()  # noqa: SIM905
    return {
        **{letter: f"A{number}" for number, letter in enumerate("vqweasdzxc")},
        **{f"{block}{number}": f"B{number}" for block in ("", "kp") for number in range(10)},
        **{name: name for name in DIRECTIONS},
        **dict(zip(pairs[::2], pairs[1::2], strict=True)),
    }


def _default_gamepad() -> dict[str, str]:
    return {
        **{name: name for name in (*DIRECTIONS, "start")},
        "a": "fire",
        "b": "fire2",
        "x": "fire3",
        "y": "help",
        "back": "choose",
        "leftshoulder": "keypad-a",
        "rightshoulder": "keypad-b",
        "lefttrigger": "rewind",
        "righttrigger": "fast",
    }


@dataclass(frozen=True)
class KeyMap:
    """Each table gives an action. Where several keys have one, the hints name the first."""

    keyboard: dict[str, str] = field(default_factory=_default_keyboard)
    gamepad: dict[str, str] = field(default_factory=_default_gamepad)
    layout: str = "qwerty"  #: A terminal reports only letters, and not their places.

    @classmethod
    def read(cls, path: Path | None) -> "KeyMap":
        """With no path, it is the user's usual file, if there is one."""
        default_path, default = data_folder() / "keys.toml", cls()
        if path is None and not default_path.exists():
            return default
        with toml_file.open_table(path or default_path, "key map") as table:
            layout = _choose_name(
                toml_file.pop_entry(table, "layout", default.layout), LAYOUTS, "layout"
            )
            keyboard = _with_overrides(
                default.keyboard, toml_file.pop_entry(table, "keyboard", {}), KEYBOARD
            )
            gamepad = _with_overrides(
                default.gamepad, toml_file.pop_entry(table, "gamepad", {}), GAMEPAD
            )
            toml_file.reject_unknown(table, ("layout", "[keyboard]", "[gamepad]"))
        return cls(keyboard, gamepad, layout)


def _with_overrides(
    default: dict[str, str], table: toml_file.TomlTable, names: Collection[str]
) -> dict[str, str]:
    own = {
        _choose_name(name, names, "key"): _choose_name(
            toml_file.pop_entry(table, name, ""), _ACTIONS, "action"
        )
        for name in list(table)
    }
    return own | {name: action for name, action in default.items() if name not in own}


def _choose_name(text: str, choices: Collection[str], kind: str) -> str:
    """In either case."""
    by_lower = {choice.lower(): choice for choice in choices}
    if text.lower() in by_lower:
        return by_lower[text.lower()]
    close = difflib.get_close_matches(text[:40].lower(), by_lower, n=1, cutoff=0.7)
    advice = f"did you mean {by_lower[close[0]]}?" if close else "docs/playing.md lists them"
    raise SimulationError(f"there is no {kind} {text[:40]!r}; {advice}")
