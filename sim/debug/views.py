"""The debugger's displays, as lines of text."""

from collections.abc import Iterator
from itertools import islice

from studio2.firmware.asm.instruction import Instruction
from studio2.firmware.asm.source import SourceFiles
from studio2.hdl.spec import COLOUR_RAM

from ..engine.ports import Event
from ..engine.probe import NO_ADDRESS
from ..errors import SimulationError
from ..picture import row_codes
from ..trace.probed_simulation import ProbedSimulation

_SOURCE_LINES = 5  # on each side


def position(simulation: ProbedSimulation, in_bytecode: bool) -> Iterator[str]:
    """In the interpreter, it also has the bytecode in progress; and as that begins, only that."""
    cycle = f"{simulation.state} clock {simulation.cpu('clock')}"
    yield f"{simulation.moment}, clock {simulation.clocks}: {cycle}"
    address, bytecode = simulation.shared.fetched, simulation.interpreter.current_address()
    if address == NO_ADDRESS:
        yield "The instruction in progress began before this state; `step` goes to the next."
    elif not (in_bytecode and simulation.shared.seen & Event.BYTECODE):
        instruction = simulation.current_instruction()
        yield _line(address, instruction, *simulation.describe(address, instruction))
    if bytecode is not None:
        yield from disassembly(simulation, bytecode, 1, True)


def variables(simulation: ProbedSimulation) -> Iterator[str]:
    items = [f"{name}={value}" for name, value in simulation.interpreter.variables().items()]
    yield from (" ".join(items[:8]), " ".join(items[8:]))


def registers(simulation: ProbedSimulation) -> Iterator[str]:
    now = simulation.registers
    yield f"D={now.d:02X} DF={now.df} X={now.x:X} P={now.p:X} T={now.t:02X} IE={now.ie} Q={now.q}"
    for start in (0, 8):
        yield " ".join(f"R{n:X}={now.r[n]:04X}" for n in range(start, start + 8))


def memory(simulation: ProbedSimulation, address: int, length: int) -> Iterator[str]:
    found = simulation.probe.read(address, length)
    for start in range(0, length, 16):
        row = " ".join(map(hex_byte, found[start : start + 16]))
        yield f"{address + start & 0xFFFF:04X}  {row}"
    if None in found:
        yield "--: cannot tell, as the CPU is held or has no clock when it reads there"


def hex_byte(byte: int | None) -> str:
    return "--" if byte is None else f"{byte:02X}"


def screen(simulation: ProbedSimulation) -> Iterator[str]:
    """In colour, a lit pixel is its colour's initial, and K is black."""
    marks = (picture := simulation.picture).raster.palette.marks
    yield from ("".join(marks[code] for code in row) for row in row_codes(picture))


def colours(simulation: ProbedSimulation) -> Iterator[str]:
    """The cells as they lie on the screen, with the initials that `screen` uses."""
    name = simulation.compiled.colour_ram
    if name is None:
        raise SimulationError("only the Studio III has a colour RAM; use --console studio3")
    look = simulation.picture.raster.palette
    for start in range(0, len(COLOUR_RAM), 8):
        cells = (simulation.probe.row(name, start + column) for column in range(8))
        yield f"{COLOUR_RAM[start]:04X}  {' '.join(look.marks[look.first_lit + c] for c in cells)}"


def disassembly(
    simulation: ProbedSimulation, address: int, count: int, in_bytecode: bool
) -> Iterator[str]:
    reader = simulation.interpreter if in_bytecode else simulation
    for _ in range(count):
        instruction = reader.instruction(address)
        yield _line(address, instruction, *reader.describe(address, instruction), in_bytecode)
        address = address + len(instruction.code) & 0xFFFF


def source(simulation: ProbedSimulation, address: int, in_bytecode: bool) -> Iterator[str]:
    """Disassembly, where there is no source."""
    sources = simulation.symbols.sources
    if address not in sources:
        yield from disassembly(simulation, address, 2 * _SOURCE_LINES, in_bytecode)
        return
    path, number = sources[address]
    yield f"{path.name}:"
    for line in islice(
        SourceFiles().lines(path), max(0, number - 1 - _SOURCE_LINES), number + _SOURCE_LINES
    ):
        text = "".join(filter(str.isprintable, line.text.expandtabs()))
        yield f"{'>' if line.number == number else ' '}{line.number:5}  {text}".rstrip()


def _line(
    address: int, instruction: Instruction | None, text: str, label: str, is_bytecode: bool = False
) -> str:
    note = " ".join(["bytecode"] * is_bytecode + [f"in {label}"] * bool(label))
    code = instruction.code.hex(" ").upper() if instruction else ""
    return f"{address:04X}  {code:8}  {text:24}{note and f'  ; {note}'}".rstrip()
