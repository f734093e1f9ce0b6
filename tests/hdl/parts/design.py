"""A test module's part, as Yosys is to read it."""

from amaranth.hdl import ClockDomain, Module, Mux, Signal, Value
from amaranth.lib.wiring import In

from studio2.sim.export.yosys import to_rtlil

WORD = 32


def design_of(module):
    """What `module.make` gives, in a domain with no reset.

    The module's `ONLY_WHILE` maps an output to the ports that must be high for it to mean anything.
    At other times it reads as 0. A port wider than a word continues in `name_1`, and so on.
    """
    m = Module()
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.part = part = module.make()
    members = {"_".join(map(str, path)): rest for path, *rest in part.signature.flatten(part)}
    values = {name: Value.cast(value) for name, (_, value) in members.items()}
    ports = {"clk": (domain.clk, None)}
    for name, (member, _) in members.items():
        if not isinstance(value := values[name], Signal):  # a stream that is always ready
            continue
        for condition in getattr(module, "ONLY_WHILE", {}).get(name, ()):
            value = Mux(values[condition], value, 0)
        for start in range(0, len(value), WORD):
            piece = value[start:][:WORD]
            port = Signal(len(piece))
            m.d.comb += piece.eq(port) if member.flow == In else port.eq(piece)
            ports[f"{name}_{start // WORD}" if start else name] = (port, None)
    return to_rtlil(m, "chip", ports)
