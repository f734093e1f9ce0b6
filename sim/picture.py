"""What comes out of the television and the loudspeaker."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from studio2.hdl.facts import PICTURE_BYTES, PICTURE_LINES, PIXEL_CLOCKS

if TYPE_CHECKING:
    from PIL.Image import Image

WIDTH, LINES = len(PIXEL_CLOCKS), len(PICTURE_LINES)
LINES_A_ROW = 4  # as the system ROM shows its 32 rows
SAMPLE_RATE = 48_000
VOLUME = 12_000  # the height of the speaker pin, in samples


@dataclass(frozen=True)
class Picture:
    """128 scan lines of 64 pixels."""

    data: bytes = field(repr=False)  #: 8 bytes a line, leftmost pixel in bit 7.

    def pixel(self, x: int, line: int) -> bool:
        """Whether the pixel is lit."""
        if not (0 <= x < WIDTH and 0 <= line < LINES):
            raise IndexError(f"({x}, {line}) is outside the {WIDTH} by {LINES} picture")
        return bool(self.data[line * WIDTH // 8 + x // 8] << x % 8 & 0x80)

    def rows(self) -> list[str]:
        """32 rows of `#` and `.`. A pixel is lit if it is in any of the row's four lines."""
        lines = [int.from_bytes(self.data[i : i + 8], "big") for i in range(0, PICTURE_BYTES, 8)]
        merged = (a | b | c | d for a, b, c, d in zip(*[iter(lines)] * LINES_A_ROW, strict=True))
        return [f"{row:064b}".replace("0", ".").replace("1", "#") for row in merged]

    def to_image(self) -> "Image":
        """A black and white Pillow image of 512 by 256 pixels, which keeps every scan line."""
        from PIL import Image

        image = Image.frombytes("1", (WIDTH, LINES), self.data)
        return image.resize((8 * WIDTH, 2 * LINES), Image.Resampling.NEAREST)

    def __str__(self) -> str:
        """16 lines of block characters."""
        rows = self.rows()
        blocks = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
        return "\n".join(
            "".join(blocks[above + below] for above, below in zip(upper, lower, strict=True))
            for upper, lower in zip(rows[::2], rows[1::2], strict=True)
        )


@dataclass(frozen=True, kw_only=True)
class Frame:
    """One frame's output."""

    number: int  #: From 0 at power-on.
    picture: Picture
    sound: bytes = field(repr=False)  #: 48 kHz mono, signed 16 bits, in the host's byte order.
