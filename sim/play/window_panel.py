"""The front panel in the window: a row of lamps or of switches for each port."""

from collections.abc import Iterator

import pygame

from .canvas import BACKGROUND, FAINT, HIGHLIGHT, TEXT, Canvas
from .front_panel import FrontPanel

LAMP_ON, LAMP_OFF = "#ff4a30", "#4d2a24"
_PLATE, _SLOT, _LEVER_DOWN = "#35312c", "#161412", "#7d7566"
_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT, _MAX_PITCH = 32, 52, 40
_MARGIN, _HEX_WIDTH, _NIBBLE_GAP = 20, 60, 8


class WindowPanel:
    """The panel as it is now, laid out in an `area` of the canvas."""

    def __init__(self, panel: FrontPanel, area: pygame.Rect) -> None:
        self.area, inside = area, area.inflate(-_MARGIN, -2 * _MARGIN)
        self.state = state = panel.state(inside.height // _MIN_ROW_HEIGHT)
        self._row_height = min(_MAX_ROW_HEIGHT, inside.height // max(1, len(state.shown)))
        self._top = inside.centery - self._row_height * len(state.shown) // 2
        self._left, self._name_width = inside.left, inside.width // 4
        columns = max((len(row.bits) for row in state.rows), default=1)
        gaps = _NIBBLE_GAP * ((columns + 3) // 4)
        room = inside.width - self._name_width - _HEX_WIDTH - gaps
        self._pitch = min(_MAX_PITCH, room // columns)
        # What the bits do not need is shared between the two sides.
        self._name_width += (room - columns * self._pitch) // 2
        self._right = self._left + self._name_width + gaps + columns * self._pitch

    def cells(self) -> Iterator[tuple[int, int, pygame.Rect]]:
        """Each row's index and bit that is in view, with its place."""
        for index in self.state.shown:
            for column, bit in enumerate(self.state.rows[index].bits):
                left = self._right - (column + 1) * self._pitch - column // 4 * _NIBBLE_GAP
                yield index, bit, pygame.Rect(left, self._y(index), self._pitch, self._row_height)

    def draw(self, canvas: Canvas) -> None:
        state = self.state
        canvas.box(self.area, BACKGROUND, 0)
        canvas.box(self.area, _PLATE, 14)
        for index in state.shown:
            row, y = state.rows[index], self._y(index)
            colour = HIGHLIGHT if state.cursor and state.cursor[0] == index else TEXT
            name = pygame.Rect(self._left, y, self._name_width - _NIBBLE_GAP, self._row_height)
            canvas.label(row.port + row.suffix, name, 26, colour)
            centre = self._right + _HEX_WIDTH // 2 + 4, name.centery
            canvas.text(row.hex(state.values[index]), centre, 28, TEXT)
        for index, bit, cell in self.cells():
            self._draw_bit(canvas, index, bit, cell)
        if len(state.shown) < len(state.rows):
            place = f"Rows {state.shown.start + 1} to {state.shown.stop} of {len(state.rows)}"
            canvas.text(place, (self.area.centerx, self.area.bottom - _MARGIN // 2), 20, FAINT)

    def _draw_bit(self, canvas: Canvas, index: int, bit: int, cell: pygame.Rect) -> None:
        is_set, size = self.state.values[index] >> bit & 1, min(cell.size) * 7 // 10
        if not self.state.rows[index].is_switch:
            lamp = cell.inflate(size - cell.width, size - cell.height)
            canvas.box(lamp, LAMP_ON if is_set else LAMP_OFF, size)
            return
        slot = cell.inflate(size - cell.width, -10)
        if self.state.cursor == (index, bit):
            canvas.box(slot.inflate(6, 6), HIGHLIGHT, 6)
        canvas.box(slot, _SLOT, 4)
        lever = pygame.Rect(slot.left, slot.top if is_set else slot.centery, size, slot.height // 2)
        canvas.box(lever.inflate(-2, -2), TEXT if is_set else _LEVER_DOWN, 3)

    def _y(self, index: int) -> int:
        return self._top + (index - self.state.shown.start) * self._row_height
