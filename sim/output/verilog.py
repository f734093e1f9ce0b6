"""The gateware as Verilog, for projects and simulators that do not use Amaranth."""

from collections.abc import Mapping

from amaranth.hdl import Elaboratable, EnableInserter, Signal, Value
from amaranth.lib import wiring

from studio2.hdl import CDP1802, CDP1861, Console

from .yosys import run_yosys, to_rtlil

CHIPS = {"cdp1802": CDP1802, "cdp1861": CDP1861}


def to_verilog(part: wiring.Component, name: str) -> str:
    """A top module with the part's ports, and `clk`, `rst` and `ce`."""
    ports = {
        "_".join(map(str, path)): Value.cast(value)
        for path, _, value in part.signature.flatten(part)
    }
    design: Elaboratable = part
    if "ce" not in ports:
        ports["ce"] = Signal(name="ce")
        design = EnableInserter(ports["ce"])(part)
    directed = {port: (value, None) for port, value in ports.items()}
    netlist = to_rtlil(design, name, directed)
    # Without `proc`, outputs stay X in event-driven simulators until an input changes.
    return run_yosys(netlist, "proc", "memory_collect", "opt_clean", "write_verilog -noattr")


def chip_verilog(name: str) -> str:
    return to_verilog(CHIPS[name](), name)


def console_verilog(system_rom: bytes, cartridge: Mapping[int, bytes]) -> str:
    return to_verilog(Console(system_rom=system_rom, cartridge=cartridge), "console")
