"""Where things are in the window, and how they look."""

import functools
from dataclasses import dataclass

import pygame

from studio2.hdl.spec import PAD_KEYS, MachineSpec

from ..picture import WIDTH, Picture, codes
from .session import Session

#: The layout's own units, which are pixels at the starting size.
SIZE = (832, 740)

_BACKGROUND, _BLACK, _WHITE = "#24211e", "#000000", "#f2f2ec"
_KEY, _KEY_DOWN, _KEY_TEXT, _TEXT, _FAINT = "#e6dcc3", "#f2a93b", "#24211e", "#e6dcc3", "#a39a87"

_PICTURE = pygame.Rect(32, 32, 12 * WIDTH, 384)
_HINT = pygame.Rect(16, 440, 800, 72)
_WITHOUT_KEYPADS = (SIZE[0], _HINT.bottom + 4)
_PAD_LEFT = {"A": 32, "B": 620}
_PAD_TOP, _KEY_SIZE, _KEY_PITCH = 546, (56, 40), (62, 46)
_MIDDLE = pygame.Rect(226, 546, 380, 120)
_SMALLEST_TEXT = 12
# The part of a line that a television shows, in microseconds, and how many lines, by their number.
_VISIBLE = {262: (52.6, 242), 312: (52.0, 288)}


@dataclass
class WindowStyle:
    """How the user wants the window."""

    full_screen: bool = False
    keypads: bool = True
    television: bool = False  #: The picture has the shape that a television gives it.


def _key_rect(pad: str, number: int) -> pygame.Rect:
    row, column = divmod(number - 1, 3) if number else (3, 1)
    corner = (_PAD_LEFT[pad] + column * _KEY_PITCH[0], _PAD_TOP + row * _KEY_PITCH[1])
    return pygame.Rect(corner, _KEY_SIZE)


KEY_RECTS = {f"{pad}{n}": _key_rect(pad, n) for pad in "AB" for n in range(PAD_KEYS)} | {
    "CLEAR": pygame.Rect(_MIDDLE.centerx - 45, _PAD_TOP + 3 * _KEY_PITCH[1], 90, 40)
}


def television_shape(spec: MachineSpec) -> float:
    """The picture's width over its height, on a tube of 4 by 3."""
    raster = spec.raster
    microseconds, lines = _VISIBLE[raster.frame_lines]
    return (4 * WIDTH * 1e6 / spec.clock_hz / microseconds) / (
        3 * len(raster.picture_lines) / lines
    )


@functools.lru_cache(256)
def _render_text(
    text: str, size: int, colour: str, width: int = 0, centred: bool = True
) -> pygame.Surface:
    """Rendering it all afresh at each key press would take half a frame."""
    font = pygame.font.Font(None, size)
    font.align = pygame.FONT_CENTER if centred else pygame.FONT_LEFT
    return font.render(text, True, colour, None, width)


def _background(picture: Picture) -> int:
    """The commonest code for it, which a television also shows around the picture."""
    return max(range(picture.raster.palette.first_lit), key=picture.data.count)


class WindowView:
    """The layout, scaled to fit `surface` and centred on it."""

    def __init__(self, surface: pygame.Surface, style: WindowStyle) -> None:
        self._surface, self._style = surface, style
        size, layout = surface.get_size(), SIZE if style.keypads else _WITHOUT_KEYPADS
        self._scale = min(size[0] / layout[0], size[1] / layout[1])
        self._origin = (pygame.Vector2(size) - pygame.Vector2(layout) * self._scale) / 2

    def key_at(self, position: pygame.Vector2) -> str | None:
        hits = (key for key, rect in KEY_RECTS.items() if self._fit(rect).collidepoint(position))
        return next(hits, None) if self._style.keypads else None

    def draw_controls(self, session: Session) -> None:
        self._surface.fill(_BACKGROUND)
        self._paragraphs(session.hint(), _HINT, 26, _TEXT)
        if not self._style.keypads:
            return
        for pad in "AB":
            name = f"Keypad {pad}: {session.labels.name_of(pad)}".removesuffix(f": keypad {pad}")
            self._text(name, (KEY_RECTS[f"{pad}2"].centerx, _PAD_TOP - 16), 22, _TEXT)
        for key, rect in KEY_RECTS.items():
            if key in session.selected_key:
                self._box(rect.inflate(8, 8), _KEY_DOWN, 9)
            self._box(rect, _KEY_DOWN if key in session.keys_down else _KEY, 6)
            if caption := session.controls.caption(key):
                self._text(caption, (rect.centerx, rect.bottom - 11), 22, _KEY_TEXT)
                self._text(key[1], (rect.left + 10, rect.top + 11), 19, _KEY_TEXT)
            else:
                self._text(key.lstrip("AB"), rect.center, 28, _KEY_TEXT)
            if key != "CLEAR" and (label := session.labels.key(key)) != key[1]:
                self._text(label[:3], (rect.right - 10, rect.top + 11), 19, _KEY_TEXT)
        # Two spaces part the offers, and a line must not break inside one.
        lines = [
            "  ".join(offer.replace(" ", "\xa0") for offer in line.split("  "))
            if "  " in line
            else line
            for line in session.shortcuts()
        ]
        self._paragraphs(lines, _MIDDLE, 22, _FAINT)

    def draw_picture(self, session: Session) -> None:
        """With the help or any message over it."""
        picture = session.machine.picture
        colours = picture.raster.palette.colours if picture.raster.in_colour else (_BLACK, _WHITE)
        palette = [pygame.Color(colour) for colour in colours]
        image = pygame.image.frombytes(codes(picture), (WIDTH, picture.lines), "P")
        image.set_palette(palette)
        tube = _PICTURE.inflate(32, 32)
        self._box(tube, palette[_background(picture)], 14)
        width = (
            _PICTURE.height * television_shape(session.machine.spec)
            if self._style.television
            else _PICTURE.width
        )
        area = self._fit(_PICTURE.inflate(round(width) - _PICTURE.width, 0))
        self._surface.blit(pygame.transform.scale(image, area.size), area)
        if session.is_helping:
            self._box(tube.inflate(-16, -16), _BACKGROUND, 10)
            self._paragraphs(
                [" \n\n".join(session.help())], _PICTURE.inflate(-16, -8), 26, _TEXT, False
            )
        elif status := session.status():
            self._banner(status, tube)

    def _banner(self, text: str, tube: pygame.Rect) -> None:
        """On the tube's top edge, which a short message does not pass."""
        size, room = self._size(22), self._fit(_PICTURE).width
        image = _render_text(text, size, _KEY_DOWN)
        image = image if image.get_width() <= room else _render_text(text, size, _KEY_DOWN, room)
        place = image.get_rect(midtop=self._fit(tube).midtop)
        self._surface.set_clip(self._fit(tube))
        pygame.draw.rect(self._surface, _BACKGROUND, place.inflate(size // 2, 2))
        self._surface.blit(image, place)
        self._surface.set_clip(None)

    def _paragraphs(
        self, lines: list[str], rect: pygame.Rect, largest: int, colour: str, centred: bool = True
    ) -> None:
        """Wrapped, and as large as will fit."""
        area = self._fit(rect)
        for size in range(largest, _SMALLEST_TEXT - 1, -2):
            image = _render_text(
                "\n".join(lines), self._size(size), colour, max(1, area.width), centred
            )
            if image.get_height() <= area.height:
                break
        self._surface.blit(image, image.get_rect(center=area.center))

    def _size(self, size: int) -> int:
        return max(6, round(size * self._scale))

    def _fit(self, rect: pygame.Rect) -> pygame.Rect:
        corner = self._origin + pygame.Vector2(rect.topleft) * self._scale
        return pygame.Rect(corner, pygame.Vector2(rect.size) * self._scale)

    def _box(self, rect: pygame.Rect, colour: str | pygame.Color, radius: int) -> None:
        pygame.draw.rect(self._surface, colour, self._fit(rect), 0, round(radius * self._scale))

    def _text(self, text: str, centre: tuple[int, int], size: int, colour: str) -> None:
        image = _render_text(text, self._size(size), colour)
        position = self._origin + pygame.Vector2(centre) * self._scale
        self._surface.blit(image, image.get_rect(center=position))
