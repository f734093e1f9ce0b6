"""The computer's keyboard in a window: keys by their places, and what is printed on them."""

import pygame

from .keymap import KEY_POSITIONS, KEYBOARD

_SDL_NAMES = dict(
    zip(
        "-=[];'\\,./`",
        """MINUS EQUALS LEFTBRACKET RIGHTBRACKET SEMICOLON APOSTROPHE BACKSLASH COMMA PERIOD SLASH
        GRAVE""".split(),  # noqa: SIM905
        strict=True,
    )
)
_SDL_NAMES |= {f"kp{number}": f"KP_{number}" for number in range(10)}
SCAN_CODES = {
    name: getattr(pygame, f"KSCAN_{_SDL_NAMES.get(name, name.upper())}") for name in KEYBOARD
}
NAMES = {code: name for name, code in SCAN_CODES.items()} | {pygame.KSCAN_KP_ENTER: "return"}

_SCAN_CODE_COUNT = 512
_CHARACTERS = range(0x21, 0x530)  # Latin, Greek and Cyrillic, which our font has


def legends() -> dict[str, str]:
    """What the layout in use types in each of `KEY_POSITIONS`."""
    # pygame does not offer SDL's table, but this is indexed by characters and holds scan codes.
    places = pygame.key.ScancodeWrapper(range(_SCAN_CODE_COUNT))  # type: ignore[arg-type]
    found = {NAMES.get(places[code], ""): chr(code) for code in _CHARACTERS}
    return {name: found[name] for name in KEY_POSITIONS if name in found}
