"""Runs little bytecode cartridges on the gateware."""

from studio2.firmware import Cartridge, load_system_rom
from studio2.firmware.cartridge import paginate
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.sim.config import make_config
from studio2.sim.engine.ports import Event
from studio2.sim.trace.probed_simulation import ProbedSimulation

V, POSITIONS, HEIGHTS, DIRECTIONS, Y_COUNTS, X_COUNTS = 0xC0, 0xD0, 0xD8, 0xE0, 0xE8, 0xF0
STACK = slice(0xA0, 0xC0)
TIMERS = slice(0xCD, 0xD0)
START = 0x410
_NAMES = SymbolTable("none", None)


class Run:
    """A console about to run `code`, which is hex, from 0410.

    Each 0mmm in the code to an address in page 07 ends the run, and says where it got to.
    """

    def __init__(self, rom, code, *, data=None, keys=()):
        memory = dict.fromkeys(range(0x700, 0x800), 0xD4)  # SEP R4
        # Silence the start-up beep, set I, and pause twice to time an empty run.
        pieces = {0x400: "6D00 A600 0700 0701 1410", START: f"{code} 0702", **(data or {})}
        for address, text in pieces.items():
            memory |= dict(enumerate(bytes.fromhex(text), address))
        config = make_config(Cartridge(paginate(memory)), load_system_rom(rom))
        self.bench = ProbedSimulation(config, _NAMES)
        self.bench.hold(keys)
        stop_at = memoryview(self.bench.shared.stop_at).cast("B")
        stop_at[0x700:0x7F0] = bytes([Event.FETCH]) * 0xF0
        self.bench.shared.stop_anywhere = Event.INTERRUPT
        self.go()
        self.go()
        self.empty_cycles = self.cycles

    def go(self, frames=600):
        """Runs to the next stop, and returns its number; None if there is none in time."""
        bench, shared = self.bench, self.bench.shared
        start, first_frame, in_interrupts = bench.clocks, bench.frame, 0
        self.beeping = 0
        while bench.frame - first_frame < frames:
            events = bench.advance()
            if events & Event.INTERRUPT:
                entered, shared.stop_anywhere = bench.clocks, Event.FETCH
                while not (events & Event.FETCH and bench.cpu("ie")):
                    events = bench.advance()
                shared.stop_anywhere = Event.INTERRUPT
                in_interrupts += bench.clocks - entered
                self.beeping += bench.cpu("q")
            if events & Event.FETCH and shared.fetched >> 8 == 7:
                self.cycles = (bench.clocks - start - in_interrupts) // 8
                self.frames = bench.frame - first_frame
                return shared.fetched & 0xFF
        return None

    @property
    def ram(self):
        return bytearray(self.bench.read_ram())

    @property
    def index(self):
        return self.bench.registers.r[10]

    def put(self, offset, *data):
        self.bench.write_ram(0x800 + offset, bytes(data))
        return self

    def let(self, **variables):
        for name, value in variables.items():
            self.put(V + int(name[1], 16), value)
        return self

    def lit(self):
        screen = self.ram[0x100:]
        return {
            (x, y) for y in range(32) for x in range(64) if screen[8 * y + x // 8] << x % 8 & 128
        }
