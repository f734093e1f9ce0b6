"""Builds exported Verilog and runs a module of cocotb tests on it."""

import shutil

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from tests.installed import ROOT


class BenchFailure(AssertionError):
    pass


def run_bench(module, top, verilog, folder, *, simulator="icarus", waves=False, env=None):
    """Raises `BenchFailure` unless at least one test ran and all passed."""
    program = {"icarus": "iverilog"}.get(simulator, simulator)
    if not shutil.which(program):
        raise BenchFailure(f"{program} is not installed; `python3 start.py test` installs Icarus")
    source = folder / f"{top}.v"
    source.write_text(verilog)
    runner = get_runner(simulator)
    shared = {"hdl_toplevel": top, "build_dir": folder, "waves": waves, "timescale": ("1ns", "1ps")}
    flags = ["-Wno-fatal", "-Wno-lint"] if simulator == "verilator" else []
    runner.build(sources=[source], build_args=flags, **shared)

    results = folder / "results.xml"
    try:
        runner.test(test_module=module, results_xml=str(results), extra_env=env or {}, **shared)
        ran, failed = get_results(results)
    except (SystemExit, RuntimeError):
        raise BenchFailure(f"{module} failed; its log is above") from None
    finally:
        for path in [*folder.glob("*.fst"), *folder.glob("*.vcd")]:
            (ROOT / "build/waves").mkdir(parents=True, exist_ok=True)
            shutil.copy(path, ROOT / "build/waves" / (module.rpartition(".")[2] + path.suffix))
    if failed or not ran:
        raise BenchFailure(f"{module} ran {ran} tests, of which {failed} failed")
