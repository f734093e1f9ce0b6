"""Runs each cocotb bench on Verilog made as `studio2 export` makes it."""

import pytest

from studio2.firmware import load_cartridge, load_system_rom
from studio2.hdl.consoles.beeper import Beeper
from studio2.hdl.consoles.keypads import Keypads
from studio2.hdl.consoles.memory_map import MemoryMap
from studio2.sim.output.verilog import chip_verilog, console_verilog, to_verilog
from tests.installed import optional_module

optional_module("cocotb")

from .bench_memory_map import ROM  # noqa: E402
from .runner import BenchFailure, run_bench  # noqa: E402

DESIGNS = {
    "console": lambda: console_verilog(load_system_rom(), load_cartridge().pages),
    "cdp1802": lambda: chip_verilog("cdp1802"),
    "cdp1861": lambda: chip_verilog("cdp1861"),
    "keypads": lambda: to_verilog(Keypads(), "keypads"),
    "memory_map": lambda: to_verilog(MemoryMap(ROM), "memory_map"),
    "beeper": lambda: to_verilog(Beeper(), "beeper"),
}


@pytest.mark.parametrize("top", DESIGNS)
def test_bench(top, tmp_path, pytestconfig):
    options = {name: pytestconfig.getoption(name) for name in ("simulator", "waves")}
    run_bench(f"tests.hdl.benches.bench_{top}", top, DESIGNS[top](), tmp_path, **options)


@pytest.mark.parametrize("module", ["bench_failing", "pins", "no_such_module"])
def test_a_failing_or_empty_bench_fails(module, tmp_path, pytestconfig):
    simulator = pytestconfig.getoption("simulator")
    with pytest.raises(BenchFailure, match=module):
        verilog = DESIGNS["keypads"]()
        run_bench(f"tests.hdl.benches.{module}", "keypads", verilog, tmp_path, simulator=simulator)
