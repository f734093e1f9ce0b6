"""The labels and source lines of whatever is running, where we have its source."""

import bisect
import difflib
import os
import re
from pathlib import Path

from ..asm.assemble import assemble
from ..asm.program import Program
from ..errors import FirmwareError
from .cartridge import CARTRIDGE_START
from .load import GAMES, built_in

_ADDRESS = re.compile(r"(?:\$|0x)?([0-9a-f]{1,4})", re.IGNORECASE)


class Names:
    """Takes what `load_cartridge` and `load_system_rom` take. The cartridge's names win."""

    def __init__(self, cartridge: str, system_rom: Path | None) -> None:
        system = built_in("system") if system_rom is None else _program(system_rom)
        game = built_in(cartridge) if cartridge in GAMES else _program(cartridge)
        self._symbols: dict[str, int] = {}
        self._labels: dict[int, str] = {}
        self._filled: set[int] = set()
        self.sources: dict[int, tuple[Path, int]] = {}
        for program in filter(None, (system, game)):
            # A cartridge hides the system ROM's second kilobyte.
            end = CARTRIDGE_START if program is system and cartridge != "none" else 0x10000
            hidden = {name for at, name in program.labels.items() if at >= end}
            self._symbols |= {n.lower(): v for n, v in program.symbols.items() if n not in hidden}
            self._labels |= {at: name for at, name in program.labels.items() if at < end}
            self._filled |= {at for at in program.memory if at < end}
            self.sources |= {at: place for at, place in program.sources.items() if at < end}
        self._starts = sorted(self._labels)

    def label(self, address: int) -> str | None:
        """The label at exactly this address."""
        return self._labels.get(address)

    def owner(self, address: int) -> str:
        """The last label before a byte that the source fills; otherwise nothing."""
        index = bisect.bisect_right(self._starts, address)
        return self._labels[self._starts[index - 1]] if index and address in self._filled else ""

    def address(self, text: str) -> int:
        """The value of a name or of hex digits, and of `+HEX` after either."""
        base, plus, offset = text.lower().partition("+")
        digits, extra = _ADDRESS.fullmatch(base), _ADDRESS.fullmatch(offset if plus else "0")
        if extra and (base in self._symbols or digits):
            value = (
                self._symbols[base] if base in self._symbols else int(base.removeprefix("$"), 16)
            )
            return value + int(extra[1], 16) & 0xFFFF
        close = difflib.get_close_matches(base[:80], self._symbols, n=1, cutoff=0.75)
        advice = (
            f"did you mean {close[0]}?" if close and extra else "give a label, or hex as in 04A0"
        )
        raise FirmwareError(f"{text[:40]!r} is no label or address; {advice}")


def _program(name: str | os.PathLike[str]) -> Program | None:
    return assemble(name) if Path(name).suffix.lower() == ".asm" else None
