"""The console as a Python object."""

import os
from dataclasses import dataclass

from studio2.firmware import Cartridge, load_cartridge, load_system_rom
from studio2.hdl.facts import RAM

from .engine.model import Model
from .errors import SimulationError
from .keys import KeyScript, key_bits, key_name
from .picture import Frame, Picture

_LONGEST_RUN = 1 << 32  # clocks; a frame ends long before
_CLAIMED, _PRESENT = 1, 2  # the bits of an entry in the cartridge's page table


@dataclass(frozen=True, kw_only=True)
class Registers:
    """The 1802's registers, by their datasheet names."""

    r: tuple[int, ...]  #: R0 to RF.
    d: int
    df: int
    x: int
    p: int
    t: int
    ie: int
    q: int


class Machine:
    """A Studio II at power-on. Runs are deterministic, and machines are independent.

    `cartridge` is a `Cartridge` or whatever `load_cartridge` takes. `system_rom` is an image or
    its path; the default is ours. `keys` is a `KeyScript` or its text.
    """

    def __init__(
        self,
        cartridge: Cartridge | str | os.PathLike[str] = "blackjack",
        *,
        system_rom: bytes | str | os.PathLike[str] | None = None,
        keys: KeyScript | str = "",
    ) -> None:
        if not isinstance(cartridge, Cartridge):
            cartridge = load_cartridge(cartridge)
        if not isinstance(system_rom, bytes):
            system_rom = load_system_rom(system_rom)
        if len(system_rom) not in (1024, 2048):
            raise SimulationError(f"a system ROM has 1024 or 2048 bytes, not {len(system_rom)}")
        self._script = keys if isinstance(keys, KeyScript) else KeyScript(keys)
        self._held: set[str] = set()
        self._applied: tuple[int, set[str]] | None = None
        self._frame = 0
        self._sound = b""

        self._model = model = self._make_model()
        self._inputs = [model.find(port) for port in ("keys_a", "keys_b", "clear")]
        self._ram = model.find("memory ram")
        model.find("memory rom")[:] = list(system_rom.ljust(2048, b"\xff"))
        rom, table = model.find("cartridge rom"), model.find("cartridge pages")
        table[:] = [_PRESENT if cartridge.pages else 0] * len(table)
        for page, contents in cartridge.pages.items():
            rom[page << 8 : (page + 1) << 8] = list(contents)
            table[page] |= _CLAIMED

    @property
    def frame(self) -> int:
        """How many frames have ended, which is the number of the one in progress."""
        return self._frame

    @property
    def clocks(self) -> int:
        """Clocks since power-on."""
        return self._model.clocks

    @property
    def picture(self) -> Picture:
        """The last whole picture; black before the first."""
        return Picture(self._model.picture())

    @property
    def registers(self) -> Registers:
        """The CPU's registers now, perhaps in the middle of an instruction."""
        names = ("d", "df", "x", "p", "t", "ie", "q")
        values = {name: self._model.find(f"cpu {name}")[0] for name in names}
        return Registers(r=tuple(self._model.find("cpu r")), **values)

    def press(self, *keys: str) -> None:
        """Holds keys (`A0`-`A9`, `B0`-`B9`, `CLEAR`) from the next clock until `release`."""
        self._held |= {key_name(key) for key in keys}

    def release(self, *keys: str) -> None:
        """Lets go of keys held by `press`. The script's keys are not affected."""
        self._held -= {key_name(key) for key in keys}

    def run_frame(self) -> Frame:
        """Runs to the end of the frame in progress."""
        self._run(_LONGEST_RUN)
        return Frame(number=self._frame - 1, picture=self.picture, sound=self._sound)

    def run_frames(self, count: int) -> None:
        """Runs until `count` more frames have ended."""
        for _ in range(_checked(count)):
            self._run(_LONGEST_RUN)

    def run_clocks(self, count: int) -> None:
        """Runs exactly `count` clocks; a machine cycle has 8."""
        end = self.clocks + _checked(count)
        while self.clocks < end:
            self._run(min(end - self.clocks, _LONGEST_RUN))

    def read_ram(self, address: int = RAM.start, length: int | None = None) -> bytes:
        """Bytes from 0800-09FF; with no `length`, to the end."""
        return bytes(self._ram[_ram_slice(address, length)])

    def write_ram(self, address: int, data: bytes) -> None:
        """Changes bytes in 0800-09FF, between two clocks."""
        self._ram[_ram_slice(address, len(data))] = list(bytes(data))

    def _make_model(self) -> Model:
        return Model()

    def _run(self, limit: int) -> None:
        self._apply_keys()
        if self._model.run(limit):
            self._frame += 1
            self._sound = self._model.take_sound()

    def _apply_keys(self) -> None:
        if self._applied == (self._frame, self._held):
            return
        self._applied = (self._frame, set(self._held))
        down = key_bits(self._held | self._script.keys_at(self._frame))
        for port in self._inputs:
            down, port[0] = divmod(down, 1 << 10)


def _checked(count: int) -> int:
    if count < 0:
        raise ValueError(f"cannot run backwards, by {count}")
    return count


def _ram_slice(address: int, length: int | None) -> slice:
    end = RAM.stop if length is None else address + length
    if not RAM.start <= address <= end <= RAM.stop:
        raise ValueError(f"RAM is 0800-09FF, which does not hold {address:04X}-{end - 1:04X}")
    return slice(address - RAM.start, end - RAM.start)
