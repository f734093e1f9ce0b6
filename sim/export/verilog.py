"""The gateware as Verilog, for projects and simulators that do not use Amaranth."""

from collections.abc import Mapping

from amaranth.hdl import Elaboratable, EnableInserter, Fragment, Signal, Value
from amaranth.lib import wiring

from studio2.hdl import CDP1802, CDP1861, CDP1864
from studio2.hdl.board.catalogue import SYSTEMS
from studio2.hdl.consoles.catalogue import CLASSES

from ..design import Design
from ..engine.translate.amaranth_internals import PortDirection, domains_of, elaborate
from .header import Port, header, meanings
from .rtlil import ports_of
from .writer import write_verilog
from .yosys import to_rtlil

CHIPS = {"cdp1802": CDP1802, "cdp1861": CDP1861, "cdp1864": CDP1864}
_BOARD_HZ = 25_200_000  # only the serial port's divisor and the timeouts depend on it
_ADDED_PORTS = {
    "clk": "The clock.",
    "rst": "Reset, active high.",
    "ce": "Clock enable. Tie it high to use every clock.",
}


def to_verilog(part: wiring.Component, name: str, *, add_enable: bool = True) -> str:
    """A top module with the part's ports, and `clk`, `rst` and `ce`."""
    directions = {wiring.In: PortDirection.Input, wiring.Out: PortDirection.Output}
    comments, ports, notes = meanings(part), {}, dict(_ADDED_PORTS)
    for path, member, value in part.signature.flatten(part):
        if isinstance(Value.cast(value), Signal):  # a stream that is always ready has a constant
            port = "_".join(map(str, path))
            ports[port] = (Value.cast(value), directions[member.flow])
            notes[port] = comments.get(str(path[0]), "")
    design: Elaboratable = part
    if add_enable and "ce" not in ports:
        ports["ce"] = (enable := Signal(name="ce"), PortDirection.Input)
        design = EnableInserter(enable)(part)
    fragment = Fragment.get(design, None)  # type: ignore[no-untyped-call]
    netlist = to_rtlil(fragment, name, ports)
    listed = [
        Port(port, direction, width, notes.get(port, ""))
        for port, direction, width in ports_of(netlist, name)
    ]
    order = {port: place for place, port in enumerate(notes)}
    listed.sort(key=lambda port: order.get(port.name, len(order)))
    return header(part, name, listed, fragment) + write_verilog(netlist, name)


def design_verilog(source: str, name: str | None) -> str:
    """The top module is named after the design, unless `name` is given."""
    design = Design(source)
    with design.component() as part:
        fragments = elaborate(part).fragments
        domains = {(d.name, d.clk_edge) for fragment in fragments for d in domains_of(fragment)}
    with design.component() as part:
        # One enable cannot slow other edges and derived clocks in step.
        return to_verilog(part, name or design.name, add_enable=domains == {("sync", "pos")})


def chip_verilog(name: str) -> str:
    return to_verilog(CHIPS[name](), name)


def console_verilog(
    system_rom: bytes, cartridge: Mapping[int, bytes], console: str = "studio2"
) -> str:
    return to_verilog(CLASSES[console](system_rom=system_rom, cartridge=cartridge), "console")


def board_verilog(
    system_rom: bytes, cartridge: Mapping[int, bytes], console: str = "studio2"
) -> str:
    """It makes the console's clock enable itself, and its monitor needs every clock."""
    system = SYSTEMS[console](clock_hz=_BOARD_HZ, system_rom=system_rom, cartridge=cartridge)
    return to_verilog(system, "board", add_enable=False)
