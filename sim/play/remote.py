"""A board at the end of a serial cable, in place of a `Machine`."""

from array import array
from typing import Protocol

from ..keys import key_bits, key_name
from ..picture import VOLUME, Frame, Picture


class Link(Protocol):
    """What constraints/link.py offers."""

    picture: bytes

    def send_keys(self, down: int, *, paused: bool = False) -> bytes: ...


class Remote:
    """Its frames are those that it has waited for; the board runs on regardless."""

    def __init__(self, link: Link) -> None:
        self.frame, self._link = 0, link
        self._held: set[str] = set()
        self._level = self._output = 0

    @property
    def picture(self) -> Picture:
        return Picture(self._link.picture)

    def press(self, *keys: str) -> None:
        self._held |= {key_name(key) for key in keys}

    def release(self, *keys: str) -> None:
        self._held -= {key_name(key) for key in keys}

    def run_frame(self) -> Frame:
        bits = self._link.send_keys(key_bits(self._held))
        self.frame += 1
        return Frame(number=self.frame - 1, picture=self.picture, sound=self._samples(bits))

    def hold_frame(self) -> None:
        self._link.send_keys(key_bits(self._held), paused=True)

    def _samples(self, bits: bytes) -> bytes:
        """The speaker's levels, through the same high-pass filter as the simulator's."""
        samples = array("h")
        for byte in bits:
            for shift in range(7, -1, -1):
                level = (byte >> shift & 1) * VOLUME
                self._output = int(self._output * 127 / 128) + level - self._level
                self._level = level
                samples.append(self._output)
        return samples.tobytes()
