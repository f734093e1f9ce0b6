"""What comes out of the television and the loudspeaker."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from studio2.hdl.spec import PIXEL_CLOCKS, STUDIO2, Colour, Raster

if TYPE_CHECKING:
    from PIL.Image import Image

WIDTH = len(PIXEL_CLOCKS)
ROWS = 32  # as a system ROM shows them, each on four or six lines
SAMPLE_RATE = 48_000
VOLUME = 12_000  # the height of the speaker pin, in samples

_DIGITS_TO_BYTES = bytes.maketrans(b"01", b"\0\1")


@dataclass(frozen=True)
class Picture:
    """Scan lines of 64 pixels: 128 of them, or the Studio III's 192."""

    #: In black and white, 8 bytes a line with the leftmost pixel in bit 7. In colour, 64.
    data: bytes = field(repr=False)
    raster: Raster = field(default=STUDIO2.raster, repr=False)

    @property
    def lines(self) -> int:
        return len(self.raster.picture_lines)

    def pixel(self, x: int, line: int) -> bool:
        """Whether the pixel is lit, and not background."""
        return self._code(x, line) >= self.raster.palette.first_lit

    def colour(self, x: int, line: int) -> Colour:
        return self.raster.palette.colours[self._code(x, line)]

    def _code(self, x: int, line: int) -> int:
        if not (0 <= x < WIDTH and 0 <= line < self.lines):
            raise IndexError(f"({x}, {line}) is outside the {WIDTH} by {self.lines} picture")
        if self.raster.in_colour:
            return self.data[line * WIDTH + x]
        return self.data[line * WIDTH // 8 + x // 8] >> 7 - x % 8 & 1

    def rows(self) -> list[str]:
        """32 rows of `#` and `.`. A pixel is lit if it is in any of the row's lines."""
        marks = (b"." * self.raster.palette.first_lit).ljust(256, b"#")
        return [row.translate(marks).decode() for row in row_codes(self)]

    def to_image(self) -> "Image":
        """A Pillow image, 512 pixels wide with two for each scan line: 1-bit, or else RGB."""
        return indexed_image(self).convert("RGB" if self.raster.in_colour else "1")

    def __str__(self) -> str:
        """16 lines of block characters."""
        rows = self.rows()
        blocks = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
        return "\n".join(
            "".join(blocks[above + below] for above, below in zip(upper, lower, strict=True))
            for upper, lower in zip(rows[::2], rows[1::2], strict=True)
        )


def codes(picture: Picture) -> bytes:
    """A byte for each pixel, in black and white too."""
    if picture.raster.in_colour:
        return picture.data
    digits = f"{int.from_bytes(picture.data, 'big'):0{8 * len(picture.data)}b}"
    return digits.encode().translate(_DIGITS_TO_BYTES)


def row_codes(picture: Picture) -> Iterator[bytes]:
    """The 32 rows. Where a row's lines differ, the highest code wins, and so a lit one."""
    pixels = codes(picture)
    size = len(pixels) // ROWS
    for row in range(0, len(pixels), size):
        lines = {pixels[start : start + WIDTH] for start in range(row, row + size, WIDTH)}
        yield lines.pop() if len(lines) == 1 else bytes(map(max, *lines))


def indexed_image(picture: Picture) -> "Image":
    """As `to_image`, with a palette that is the same for all of a console's pictures."""
    from PIL import Image

    image = Image.frombytes("P", (WIDTH, picture.lines), codes(picture))
    image.putpalette([level for colour in picture.raster.palette.colours for level in colour])
    return image.resize((8 * WIDTH, 2 * picture.lines), Image.Resampling.NEAREST)


@dataclass(frozen=True, kw_only=True)
class Frame:
    """One frame's output."""

    number: int  #: From 0 at power-on.
    picture: Picture
    sound: bytes = field(repr=False)  #: 48 kHz mono, signed 16 bits, in the host's byte order.
