"""Reads a game's lettering and cards from the picture, by the shapes in the game's own source."""

from collections.abc import Iterable, Iterator, Mapping

from studio2.firmware.images.builtin_roms import builtin_program

from ...picture import WIDTH

Shape = tuple[str, ...]  # rows of "#" and ".", as a picture gives them

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_PIXELS = str.maketrans("01", ".#")


class Glyphs:
    def __init__(self, game: str) -> None:
        program = builtin_program(game)
        self._memory = program.memory
        self.symbols = {name.lower(): value for name, value in program.symbols.items()}

    def rows(self, address: int, width: int, height: int) -> Shape:
        rows = (self._memory[address + row] for row in range(height))
        return tuple(f"{row:08b}"[:width].translate(_PIXELS) for row in rows)

    def glyph(self, label: str) -> Shape:
        """One that begins with its `size`."""
        height, width = divmod(self._memory[address := self.symbols[label]], 16)
        return self.rows(address + 1, width, height)

    def letters(self, text: Iterable[str]) -> dict[str, Shape]:
        return {letter: self.glyph(f"_{letter.lower()}") for letter in text}


def matches_at(rows: list[str], x: int, y: int, shape: Shape) -> bool:
    return all(rows[y + down].startswith(row, x) for down, row in enumerate(shape))


def find_shapes(rows: list[str], y: int, span: range, shapes: Mapping[str, Shape]) -> Iterator[str]:
    """The names of the shapes that stand in a row, from the left."""
    x = span.start
    while x < min(span.stop, WIDTH):
        name = next((name for name, shape in shapes.items() if matches_at(rows, x, y, shape)), None)
        x += len(shapes[name][0]) if name else 1
        yield from filter(None, [name])


def _hard_total(cards: list[str]) -> int:
    return sum(min(10, RANKS.index(card) + 1) for card in cards)


def total(cards: list[str]) -> int:
    return _hard_total(cards) + 10 * ("A" in cards and _hard_total(cards) < 12)


def describe_hand(cards: list[str]) -> str:
    """As a player would say it."""
    count = total(cards)
    if count > 21:
        return f"{count}, bust"
    is_soft = count > _hard_total(cards)
    return "blackjack" if (count, len(cards)) == (21, 2) else "soft " * is_soft + str(count)
