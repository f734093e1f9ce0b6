"""What an export says of itself comes back whole."""

import random

from studio2.hdl.spec import CONSOLES, MachineSpec
from studio2.sim.export.metadata import ExportMetadata, exports_in, with_metadata


def test_random_metadata_survives_the_verilog():
    chance = random.Random(1802)
    for _ in range(100):
        raster = chance.choice(list(CONSOLES.values())).raster
        spec = MachineSpec(
            "top", "top", chance.randrange(1, 10**8), chance.randrange(10**6), raster
        )
        ports = [f"port_{number}" for number in range(chance.randrange(30))]
        metadata = ExportMetadata(
            spec=chance.choice([spec, None]),
            clock="clk",
            cpu=chance.choice([None, "cpu", "inner.U$0"]),
            resets=tuple(ports[:2]),
            other_clocks={port: chance.randrange(1, 10**9) for port in ports[2:4]},
            inputs={port: chance.getrandbits(chance.randrange(99)) for port in ports[4:]},
        )
        verilog = "module other(a);\nendmodule\nmodule top(a,\n b);\nendmodule\n"
        assert exports_in(with_metadata(verilog, "top", metadata)) == {"top": metadata}
