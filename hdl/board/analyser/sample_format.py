"""What the logic analyser records in a clock, for the gateware and the host.

A sample is four words of 16 bits. Each table gives names and widths, from bit 0 up.
Signals have the names that a trace gives them.
"""

from ...spec import STUDIO3

#: The first three words.
EVERY_CLOCK = {
    "cpu.clock": 3,
    "cpu.state": 4,
    "cpu.sc": 2,
    "cpu.n": 3,
    "cpu.tpa": 1,
    "cpu.tpb": 1,
    "cpu.mrd_n": 1,
    "cpu.mwr_n": 1,
    "cpu.ma": 8,
    "cpu.bus": 8,
    "cpu.ef_n": 4,
    "cpu.q": 1,
    "cpu.ie": 1,
    "display.efx_n": 1,
    "display.int_n": 1,
    "display.dmao_n": 1,
    "sync_n": 1,
    "video": 1,
    "speaker": 1,
    "clear": 1,
    "keypads.strobe": 1,
    "odd_frame": 1,
}

#: The Studio III's colours take the room of two signals that are only wired from others.
COLOUR_EVERY_CLOCK = {
    name.replace("efx_n", "ef_n"): width
    for name, width in EVERY_CLOCK.items()
    if name not in ("video", "cpu.sc", "keypads.strobe")
} | dict.fromkeys(STUDIO3.raster.pixel_ports, 1)

#: By the console's name.
CLOCK_TABLES = {"studio2": EVERY_CLOCK, "studio3": COLOUR_EVERY_CLOCK}

#: The fourth word, in each clock of a machine cycle. All but T hold still through the cycle.
EVERY_CYCLE = (
    {"cpu.address": 16},
    {"cpu.d": 8, "cpu.t": 8},
    {"cpu.x": 4, "cpu.p": 4, "cpu.df": 1, "keypads.selected": 4},
    {"line": 9, "display.raster.cycle": 4},
    {"keys_a": 10, "addressed": 4},  # the register that gives the address
    {"keys_b": 10, "visited": 4},  # each register in turn, so that all come to be known
    {"visited_value": 16},
    {"written_back": 16},  # the addressed register, as the cycle leaves it
)
