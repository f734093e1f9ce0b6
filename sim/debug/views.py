"""The debugger's displays, as lines of text."""

from collections.abc import Iterator
from itertools import islice

from studio2.firmware.asm.instruction import Instruction
from studio2.firmware.asm.source import Sources
from studio2.hdl.facts import COLOUR_RAM

from ..engine.probe import NOWHERE, Event
from ..errors import SimulationError
from ..picture import look_of, row_codes
from ..trace.bench import Bench

_SOURCE_LINES = 5  # on each side


def position(bench: Bench, in_bytecode: bool) -> Iterator[str]:
    """In the interpreter, it also has the bytecode in hand; and as that begins, only that."""
    yield f"{bench.moment}, clock {bench.clocks}: {bench.state} clock {bench.cpu('clock')}"
    address, bytecode = bench.shared.fetched, bench.interpreter.in_hand()
    if address == NOWHERE:
        yield "The instruction in progress began before this state; `step` goes to the next."
    elif not (in_bytecode and bench.shared.seen & Event.BYTECODE):
        instruction = bench.current()
        yield _line(address, instruction, *bench.describe(address, instruction))
    if bytecode is not None:
        yield from disassembly(bench, bytecode, 1, True)


def variables(bench: Bench) -> Iterator[str]:
    items = [f"{name}={value}" for name, value in bench.interpreter.variables().items()]
    yield from (" ".join(items[:8]), " ".join(items[8:]))


def registers(bench: Bench) -> Iterator[str]:
    now = bench.registers
    yield f"D={now.d:02X} DF={now.df} X={now.x:X} P={now.p:X} T={now.t:02X} IE={now.ie} Q={now.q}"
    for start in (0, 8):
        yield " ".join(f"R{n:X}={now.r[n]:04X}" for n in range(start, start + 8))


def memory(bench: Bench, address: int, length: int) -> Iterator[str]:
    found = bench.probe.read(address, length)
    for start in range(0, length, 16):
        row = " ".join(map(hex_byte, found[start : start + 16]))
        yield f"{address + start & 0xFFFF:04X}  {row}"
    if None in found:
        yield "--: cannot tell, as the CPU is held or has no clock when it reads there"


def hex_byte(byte: int | None) -> str:
    return "--" if byte is None else f"{byte:02X}"


def screen(bench: Bench) -> Iterator[str]:
    """In colour, a lit pixel is its colour's initial, and K is black."""
    marks = look_of(picture := bench.picture).marks
    yield from ("".join(marks[code] for code in row) for row in row_codes(picture))


def colours(bench: Bench) -> Iterator[str]:
    """The cells as they lie on the screen, with the initials that `screen` uses."""
    name = bench.design.colour_ram
    if name is None:
        raise SimulationError("only the Studio III has a colour RAM; use --console studio3")
    look = look_of(bench.picture)
    for start in range(0, len(COLOUR_RAM), 8):
        cells = (bench.probe.row(name, start + column) for column in range(8))
        yield f"{COLOUR_RAM[start]:04X}  {' '.join(look.marks[look.first_lit + c] for c in cells)}"


def disassembly(bench: Bench, address: int, count: int, in_bytecode: bool) -> Iterator[str]:
    reader = bench.interpreter if in_bytecode else bench
    for _ in range(count):
        instruction = reader.instruction(address)
        yield _line(address, instruction, *reader.describe(address, instruction), in_bytecode)
        address = address + len(instruction.code) & 0xFFFF


def source(bench: Bench, address: int, in_bytecode: bool) -> Iterator[str]:
    """Disassembly, where there is no source."""
    sources = bench.setup.names.sources
    if address not in sources:
        yield from disassembly(bench, address, 2 * _SOURCE_LINES, in_bytecode)
        return
    path, number = sources[address]
    yield f"{path.name}:"
    for line in islice(
        Sources().lines(path), max(0, number - 1 - _SOURCE_LINES), number + _SOURCE_LINES
    ):
        text = "".join(filter(str.isprintable, line.text.expandtabs()))
        yield f"{'>' if line.number == number else ' '}{line.number:5}  {text}".rstrip()


def _line(
    address: int, instruction: Instruction | None, text: str, label: str, is_bytecode: bool = False
) -> str:
    note = " ".join(["bytecode"] * is_bytecode + [f"in {label}"] * bool(label))
    code = instruction.code.hex(" ").upper() if instruction else ""
    return f"{address:04X}  {code:8}  {text:24}{note and f'  ; {note}'}".rstrip()
