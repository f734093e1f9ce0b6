"""Each export, beside the Verilog that Yosys writes for the same netlist without our edits."""

import functools
import itertools
import operator
import re
from typing import NamedTuple
from unittest import mock

from amaranth.hdl import Cat, Module, signed, unsigned
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from studio2.hdl.consoles.catalogue import CLASSES
from studio2.hdl.spec import CONSOLES
from studio2.sim.bench.card import card_rom
from studio2.sim.config import make_config
from studio2.sim.export import verilog
from studio2.sim.export.design import EXPORT_PLATFORM, VerilogDesign
from studio2.sim.export.yosys import run_yosys
from tests.installed import ROOT

BINARY = [
    getattr(operator, name)
    for name in "add sub mul floordiv mod and_ or_ xor eq ne lt le gt ge".split()  # noqa: SIM905
]


class Operators(wiring.Component):
    """Every operator, on every mixture of widths and signs, with a port for each result."""

    def __init__(self):
        shapes = {"u2": unsigned(2), "u4": unsigned(4), "s1": signed(1), "s3": signed(3)}
        inputs = {name: In(shape) for name, shape in shapes.items()}
        samples = wiring.Signature(inputs).create()
        outputs = {f"y{i}": Out(value.shape()) for i, value in enumerate(self.results(samples))}
        super().__init__(inputs | outputs)

    @staticmethod
    def results(ports):
        values = [ports.u2, ports.u4, ports.s1, ports.s3]
        for a, b in itertools.permutations(values, 2):
            yield from (operation(a, b) for operation in BINARY)
        for a in values:
            yield from (-a, ~a, abs(a), a == 0, a != 0, a + 1, 1 - a, a // -3, a % 3, a.xor())
            yield from (a << ports.u2, a >> ports.u2, a.bit_select(ports.u2, 2))
            yield from (a.bit_select(ports.u4, 6), a.word_select(ports.u2, 3), a[:0] + a)
            yield from (-a >> 2, Cat(~a, ~a[-1]), (a + 1).as_signed().shift_right(1) + a)
            negated = -a
            yield Cat(negated, negated[-1].replicate(2), negated[0])  # a wire that copies itself

    def elaborate(self, platform):
        m = Module()
        m.d.comb += [getattr(self, f"y{i}").eq(y) for i, y in enumerate(self.results(self))]
        return m


def design_verilog(source):
    design = VerilogDesign(source, EXPORT_PLATFORM)
    return verilog.export_machine(make_config(design=design), design.name).verilog


def _example(file, name):
    return lambda: design_verilog(f"{ROOT / 'examples' / file}:{name}")


def _console(*roms, **options):
    return verilog.export_machine(make_config(*roms, **options), "console").verilog


def _visicom():
    """With far pages, which its gateware takes although no cartridge file for it may have them."""
    console = CLASSES["visicom"](system_rom=card_rom(), cartridge=FAR_PAGES)
    return verilog.export_component(console, "console", spec=CONSOLES["visicom"]).verilog


FAR_PAGES = dict.fromkeys((0x08, 0x20, 0x21, 0x40), bytes(range(256)))
EXPORTS = {
    "cdp1802": lambda: verilog.export_chip("cdp1802").verilog,
    "cdp1861": lambda: verilog.export_chip("cdp1861").verilog,
    "cdp1864": lambda: verilog.export_chip("cdp1864").verilog,
    "console": _console,
    "studio3": lambda: _console("none", card_rom(), console="studio3"),
    "visicom": _visicom,
    "board": lambda: verilog.export_board(make_config()).verilog,
    "Elf": _example("elf.py", "Elf"),
    "Vip": _example("vip.py", "Vip"),
    "MultiplyingConsole": _example("multiplier.py", "MultiplyingConsole"),
    "Operators": lambda: verilog.export_component(Operators(), "Operators").verilog,
}


class Export(NamedTuple):
    text: str
    plain: str


@functools.cache
def export(name):
    with mock.patch.object(verilog, "write_verilog", wraps=verilog.write_verilog) as writer:
        text = EXPORTS[name]()
    netlist, _ = writer.call_args.args
    plain = run_yosys(netlist, "proc", "memory_collect", "opt_clean", "write_verilog -noattr")
    return Export(text, plain)


def top_of(name):
    return "console" if name in CONSOLES else name


def ports(text, top):
    """The direction and width of each port that the top module declares."""
    module = re.search(rf"(?ms)^module {top}\(.*?^endmodule", text)[0]
    declared = re.findall(r"(?m)^  (input|output) (?:signed )?(?:\[(\d+):0\] )?(\w+);", module)
    return {name: (direction, int(last or 0) + 1) for direction, last, name in declared}
