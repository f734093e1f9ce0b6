"""Draws in a layout's own units, scaled to fit a surface and centred on it."""

import functools

import pygame

BACKGROUND, TEXT, FAINT, HIGHLIGHT = "#24211e", "#e6dcc3", "#a39a87", "#f2a93b"
_MIN_TEXT_SIZE = 12


@functools.lru_cache(256)
def render_text(
    text: str, size: int, colour: str, width: int = 0, centred: bool = True
) -> pygame.Surface:
    """Rendering it all afresh at each key press would take half a frame."""
    font = pygame.font.Font(None, size)
    font.align = pygame.FONT_CENTER if centred else pygame.FONT_LEFT
    return font.render(text, True, colour, None, width)


class Canvas:
    def __init__(self, surface: pygame.Surface, layout: tuple[int, int]) -> None:
        self.surface, size = surface, surface.get_size()
        self._scale = min(size[0] / layout[0], size[1] / layout[1])
        self._origin = (pygame.Vector2(size) - pygame.Vector2(layout) * self._scale) / 2

    def to_pixels(self, rect: pygame.Rect) -> pygame.Rect:
        corner = self._origin + pygame.Vector2(rect.topleft) * self._scale
        return pygame.Rect(corner, pygame.Vector2(rect.size) * self._scale)

    def font_size(self, size: int) -> int:
        return max(6, round(size * self._scale))

    def box(self, rect: pygame.Rect, colour: str | pygame.Color, radius: int) -> None:
        pygame.draw.rect(self.surface, colour, self.to_pixels(rect), 0, round(radius * self._scale))

    def text(self, text: str, centre: tuple[int, int], size: int, colour: str) -> None:
        image = render_text(text, self.font_size(size), colour)
        position = self._origin + pygame.Vector2(centre) * self._scale
        self.surface.blit(image, image.get_rect(center=position))

    def label(self, text: str, rect: pygame.Rect, largest: int, colour: str) -> None:
        """One line against the right edge, as large as will fit. Its start may be cut off."""
        area = self.to_pixels(rect)
        for size in range(largest, _MIN_TEXT_SIZE + 1, -2):
            image = render_text(text, self.font_size(size), colour)
            if image.get_width() <= area.width:
                break
        self.surface.set_clip(area)
        self.surface.blit(image, image.get_rect(midright=area.midright))
        self.surface.set_clip(None)

    def paragraphs(
        self, lines: list[str], rect: pygame.Rect, largest: int, colour: str, centred: bool = True
    ) -> None:
        """Wrapped, and as large as will fit."""
        area, text = self.to_pixels(rect), "\n".join(lines)
        for size in range(largest, _MIN_TEXT_SIZE - 1, -2):
            image = render_text(text, self.font_size(size), colour, max(1, area.width), centred)
            if image.get_height() <= area.height:
                break
        self.surface.blit(image, image.get_rect(center=area.center))
