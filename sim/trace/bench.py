"""A machine that can stop at events, be looked into, and be run again from power-on."""

from collections.abc import Iterable
from ctypes import c_uint32
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from studio2.firmware import Cartridge, load_cartridge, load_system_rom
from studio2.firmware.asm.disassemble import Instruction, decode
from studio2.firmware.images.names import Names
from studio2.hdl.facts import FRAME_CLOCKS, RAM

from ..keys import KeyScript
from ..machine import Machine
from .probe import Probe
from .signals import STATES, Signal, catalogue


@dataclass(frozen=True)
class Setup:
    """All that decides a run."""

    cartridge: Cartridge
    system_rom: bytes
    keys: KeyScript
    names: Names

    @classmethod
    def load(
        cls, cartridge: str, system_rom: Path | None, keys: KeyScript, layout: str | None = None
    ) -> "Setup":
        roms = load_cartridge(cartridge, layout=layout), load_system_rom(system_rom)
        return cls(*roms, keys, Names(cartridge, system_rom))


class _Change(NamedTuple):
    """Something done by hand, which a replay must do too."""

    clock: int
    held: frozenset[str]
    address: int = RAM.start
    data: bytes = b""


class Bench(Machine):
    def __init__(self, setup: Setup, changes: Iterable[_Change] = ()) -> None:
        self.setup, self.probe = setup, Probe()
        super().__init__(setup.cartridge, system_rom=setup.system_rom, keys=setup.keys)
        self.shared, self.signals = self.probe.shared, catalogue(self.probe)
        self._done: list[_Change] = []
        self._to_do = list(changes)[::-1]
        self._state = self.probe.find("cpu state")

    def _make_model(self) -> Probe:
        return self.probe

    def replay(self) -> "Bench":
        """A bench at power-on that will do all that this one has done."""
        return Bench(self.setup, self._done)

    def hold(self, keys: Iterable[str]) -> None:
        """Sets the keys that are held by hand."""
        self._make(_Change(self.clocks, frozenset(keys)))

    def poke(self, address: int, data: bytes) -> None:
        self._make(_Change(self.clocks, self.held, address, data))

    @property
    def held(self) -> frozenset[str]:
        return frozenset(self._held)

    def advance(self, limit: int = 2 * FRAME_CLOCKS) -> int:
        """Runs to the next stop or the frame's end, or for `limit` clocks. Returns the events."""
        self._catch_up()
        self._run(min(limit, self._to_do[-1].clock - self.clocks) if self._to_do else limit)
        return int(self.shared.seen)

    def run_to(self, clock: int) -> None:
        while self.clocks < clock:
            self.advance(clock - self.clocks)

    def _catch_up(self) -> None:
        while self._to_do and self._to_do[-1].clock <= self.clocks:
            self._make(self._to_do.pop())

    def _make(self, change: _Change) -> None:
        self.write_ram(change.address, change.data)
        self._held = set(change.held)
        self._done.append(change)

    def values(self, signals: Iterable[Signal]) -> list[int | str]:
        """What the signals will be in the coming clock."""
        self._catch_up()
        self._apply_keys()
        self.probe.settle()
        instruction, label = self.describe(self.shared.fetched)
        texts = {"cpu.state": self.state, "cpu.instruction": instruction, "cpu.label": label}
        return [texts[s.name] if not s.width else self.word(s.name) for s in signals]

    def word(self, name: str) -> int:
        """A register's value. Other signals are up to date only through `values`."""
        storage = self.signals[name].storage
        return c_uint32.from_address(storage).value if storage else 1

    @property
    def state(self) -> str:
        return STATES[self._state[0]]

    def describe(self, address: int) -> tuple[str, str]:
        """The instruction at an address, and the label that it comes under."""
        names = self.setup.names
        return self.instruction(address).text(names.label), names.owner(address)

    def instruction(self, address: int) -> Instruction:
        return decode(address, self.peek(address, 3))

    def peek(self, address: int, length: int) -> bytes:
        """What the CPU would read, without a bus cycle."""
        return bytes(self._byte(at & 0xFFFF) for at in range(address, address + length))

    def ram_cell(self, address: int) -> int | None:
        """The address in 0800-09FF that answers for `address`, if one does."""
        is_rom = self._rom_page(address >> 8) is not None
        return None if is_rom or address & 0x200 else RAM.start + address % len(RAM)

    def is_fixed(self, address: int) -> bool:
        """Whether no byte of an instruction here is in RAM, so that its text can be kept."""
        return not (self.ram_cell(address) or self.ram_cell(address + 2 & 0xFFFF))

    def _byte(self, address: int) -> int:
        if cell := self.ram_cell(address):
            return int(self._ram[cell - RAM.start])
        page = self._rom_page(address >> 8)
        return page[address & 0xFF] if page else 0xFF

    def _rom_page(self, page: int) -> bytes | None:
        pages = self.setup.cartridge.pages
        if page < (4 if pages else 8):
            return self.setup.system_rom[page << 8 :][:256]
        return pages.get(page)
