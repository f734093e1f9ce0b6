"""The system ROM's bytecode interpreter, seen from outside it. native/call_tracker.h follows it."""

import functools

from studio2.firmware.asm import bytecode
from studio2.firmware.asm.assemble import bytecode_names
from studio2.firmware.asm.instruction import Instruction
from studio2.firmware.cartridge import CARTRIDGE_START, Cartridge, split_pages
from studio2.firmware.images.roms import Roms
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.hdl.spec import PAGE_SIZE

from ..engine.model import ADDRESSES, UNLIMITED_CLOCKS, Model
from ..engine.ports import REGISTERS
from ..engine.probe import NO_ADDRESS, Probe
from ..errors import SimulationError

_V0, _VARIABLES = min(bytecode.VARIABLES.values()), len(bytecode.VARIABLES)
_P, _RESUME, _INDEX = (REGISTERS.index(name) for name in ("p", "r4", bytecode.INDEX))
# V3 = 5A, V4 = V3, V4 += V3, and stop. CHIP-8, which has the same registers, leaves 5A in V4.
_TEST_PROGRAM, _TEST_RESULT, _TEST_FRAMES = bytes.fromhex("635A 9341 8434 1406"), b"\x5a\xb4", 10


class BytecodeInterpreter:
    def __init__(self, probe: Probe, system_rom: bytes | None, names: SymbolTable) -> None:
        self._probe, self._system_rom, self._names = probe, system_rom, names

    @functools.cached_property
    def exists(self) -> bool:
        """Whether the system ROM runs a few instructions of bytecode as it should."""
        trial = Cartridge(split_pages(_TEST_PROGRAM, CARTRIDGE_START // PAGE_SIZE))
        try:
            model = Model(self._probe.compiled, Roms(trial, self._system_rom))
            for _ in range(_TEST_FRAMES):
                model.run(UNLIMITED_CLOCKS)
            return model.peek(_V0 + 3, len(_TEST_RESULT)) == _TEST_RESULT
        except SimulationError:  # such as a design with no slot
            return False

    def require(self) -> None:
        if not self.exists:
            raise SimulationError(
                "this machine's system ROM does not run the Studio II's bytecode; use machine code"
            )

    def current_address(self) -> int | None:
        """The address of the instruction that it is working on, if it has the CPU."""
        shared = self._probe.shared
        if shared.bytecode == NO_ADDRESS:
            return None
        # It runs a few instructions from its stack. R1 is the interrupt routine's.
        p = self._probe.registers()[_P]
        is_busy = p == 2 or (p != 1 and shared.fetched < CARTRIDGE_START)
        return int(shared.bytecode) if is_busy and self.exists else None

    def is_resuming(self) -> bool:
        """Whether a SEP has just given it the CPU."""
        registers = self._probe.registers()
        return registers[_P] == _RESUME and registers[_RESUME] < CARTRIDGE_START and self.exists

    def instruction(self, address: int) -> Instruction:
        return bytecode.decode(address, self._probe.peek(address % ADDRESSES, bytecode.LONGEST))

    def describe(self, address: int, instruction: Instruction) -> tuple[str, str]:
        """Its text, and the label that it comes under."""
        return instruction.text(self._label), self._names.enclosing_label(address)

    def variables(self) -> dict[str, str]:
        """V0 to VF and I, in hex."""
        values = zip(bytecode.VARIABLES, self._probe.peek(_V0, _VARIABLES), strict=True)
        index = self._probe.registers()[_INDEX]
        return {**{name: f"{value:02X}" for name, value in values}, "I": f"{index:04X}"}

    def _label(self, address: int) -> str | None:
        return bytecode.entry_points(bytecode_names()).get(address) or self._names.label(address)
