"""The debugger's displays, as lines of text."""

from collections.abc import Iterator
from itertools import islice

from studio2.firmware.asm.disassemble import Instruction
from studio2.firmware.asm.source import Sources

from ..trace.bench import Bench

_SOURCE_LINES = 5  # on each side


def position(bench: Bench) -> Iterator[str]:
    yield f"{bench.moment}, clock {bench.clocks}: {bench.state} clock {bench.cpu('clock')}"
    yield _instruction(bench, bench.shared.fetched, bench.current())


def registers(bench: Bench) -> Iterator[str]:
    now = bench.registers
    yield f"D={now.d:02X} DF={now.df} X={now.x:X} P={now.p:X} T={now.t:02X} IE={now.ie} Q={now.q}"
    for start in (0, 8):
        yield " ".join(f"R{n:X}={now.r[n]:04X}" for n in range(start, start + 8))


def memory(bench: Bench, address: int, length: int) -> Iterator[str]:
    for start in range(address, address + length, 16):
        row = bench.peek(start, min(16, address + length - start))
        yield f"{start & 0xFFFF:04X}  {row.hex(' ').upper()}"


def disassembly(bench: Bench, address: int, count: int) -> Iterator[str]:
    for _ in range(count):
        instruction = bench.instruction(address)
        yield _instruction(bench, address, instruction)
        address = address + len(instruction.code) & 0xFFFF


def source(bench: Bench, address: int) -> Iterator[str]:
    """Disassembly, where there is no source."""
    sources = bench.setup.names.sources
    if address not in sources:
        yield from disassembly(bench, address, 2 * _SOURCE_LINES)
        return
    path, number = sources[address]
    yield f"{path.name}:"
    for line in islice(
        Sources().lines(path), max(0, number - 1 - _SOURCE_LINES), number + _SOURCE_LINES
    ):
        text = "".join(filter(str.isprintable, line.text.expandtabs()))
        yield f"{'>' if line.number == number else ' '}{line.number:5}  {text}".rstrip()


def _instruction(bench: Bench, address: int, instruction: Instruction | None) -> str:
    text, label = bench.describe(address, instruction)
    code = instruction.code.hex(" ").upper() if instruction else ""
    return f"{address:04X}  {code:8}  {text:24}{label and f'  ; in {label}'}".rstrip()
