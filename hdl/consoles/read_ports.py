"""Two ways to read a ROM or RAM. Both give the byte in the enabled clock after its address."""

from collections.abc import Callable
from typing import Any, NamedTuple

from amaranth.hdl import Module, Signal, Value
from amaranth.lib.memory import Memory

#: A domain that the console's clock enable leaves alone. A board renames it to `sync`.
UNGATED = "ungated"


class RomReadPort(NamedTuple):
    addr: Any
    data: Value


ReadPortFactory = Callable[[Module, Memory], RomReadPort]


def read_when_enabled(m: Module, memory: Memory) -> RomReadPort:
    port = memory.read_port(src_loc_at=1)
    return RomReadPort(port.addr, port.data)


def read_always(m: Module, memory: Memory) -> RomReadPort:
    """Needs a clock enable that is never high twice running.

    Gowin's block RAM skips and repeats reads when its own enable switches (nextpnr PR 1278).
    """
    port = memory.read_port(domain=UNGATED, src_loc_at=1)
    held = Signal.like(port.data, name_suffix="_held")
    m.d.sync += held.eq(port.data)
    return RomReadPort(port.addr, held)
