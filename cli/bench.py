"""run cocotb tests, ours or your own, on the console, a chip or your own Verilog"""

import argparse
import importlib.util
import re
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from studio2.files.reading import read_limited
from studio2.files.writing import Outputs
from studio2.hdl.spec import CONSOLES, DEFAULT_CONSOLE
from studio2.sim import SimulationError
from studio2.sim.bench.card import card_rom
from studio2.sim.bench.tops import EXPORTS, PARTS, SIMULATORS, verilog_of

from .arguments import UsageError, add_cartridge_option, add_system_rom, check_slot, console, roms
from .messages import say

if TYPE_CHECKING:
    from studio2.sim.bench.runner import Job, Results

_SUITE = "studio2.sim.bench.suite"
_LARGEST_FILE = 64 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE.py", nargs="?", type=Path, help="your tests (default: ours)")
    add(
        "--top",
        metavar="NAME",
        help=f"what to test: {', '.join(EXPORTS + PARTS)}; or the top module of --verilog "
        "(default: console for your tests, and each in turn for ours)",
    )
    add(
        "--verilog",
        metavar="FILE.v",
        type=Path,
        action="append",
        default=[],
        help="a file of your own design, in place of ours; repeat it for more; "
        "with no FILE.py, it must be an 1802 with our pins",
    )
    add(
        "--simulator",
        type=str.lower,
        choices=SIMULATORS,
        default="icarus",
        help="what runs the Verilog (default: icarus)",
    )
    add("--waves", action="store_true", help="keep a waveform even if every test passes")
    add(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        default=Path("build/bench"),
        help="where waveforms go (default: build/bench)",
    )
    add_cartridge_option(parser)
    add_system_rom(parser)


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.bench import runner

    tops, module = _choose_tops(arguments), arguments.file and _module_name(arguments.file)
    for path in arguments.verilog:
        read_limited(path, _LARGEST_FILE, "Verilog file")
    runner.check_tools(arguments.simulator)
    seed = runner.choose_seed()

    passed = failed = 0
    for top, kind in tops:
        # Our system ROM does not run on the Visicom, and no game shows every colour.
        shows_card = kind != DEFAULT_CONSOLE and not arguments.file
        system_rom, pages = (card_rom(), {}) if shows_card else roms(arguments)
        with tempfile.TemporaryDirectory(prefix="studio2-") as name:
            sources = [path.absolute() for path in arguments.verilog]
            if not sources:
                sources = [Path(name, f"{top}.v")]
                sources[0].write_text(verilog_of(top, system_rom, pages, kind))
            ours = "lockstep" if arguments.verilog else "colour_consoles" if shows_card else top
            job = runner.Job(
                top=top,
                sources=sources,
                module=module or f"{_SUITE}.{ours}",
                search=arguments.file and arguments.file.absolute().parent,
                simulator=arguments.simulator,
                folder=Path(name),
                seed=seed,
            )
            results = _run(job, top if kind == DEFAULT_CONSOLE else kind, arguments)
        passed, failed = passed + results.passed, failed + len(results.failures)
    if failed:
        raise SimulationError(
            f"{failed} of {passed + failed} tests failed; COCOTB_RANDOM_SEED={seed} repeats the run"
        )
    say(f"{passed} {'test' if passed == 1 else 'tests'} passed")


def _choose_tops(arguments: argparse.Namespace) -> list[tuple[str, str]]:
    """Each with its console, which only the top `console` heeds."""
    top, ours = arguments.top, EXPORTS + PARTS
    if arguments.verilog and not re.fullmatch(r"[A-Za-z_]\w*", top or "", re.ASCII):
        raise UsageError("--verilog needs --top; give the name of your top module")
    if not arguments.verilog and top not in (None, *ours):
        raise UsageError(f"there is no top {top[:40]!r}; use {', '.join(ours)}, or add --verilog")
    is_console = not arguments.verilog and top in (None, "console")
    if arguments.console and not is_console:
        what = "your own Verilog" if arguments.verilog else top
        raise UsageError(f"--console chooses our top `console`, not {what}; leave it out")
    if (arguments.cartridge or arguments.system_rom) and not (arguments.file and is_console):
        raise UsageError(
            "--cartridge and --system-rom are for your own FILE.py on the console; leave them out"
        )
    check_slot(arguments)
    if top or arguments.file or arguments.console:
        return [(top or "console", console(arguments))]
    return [
        (top, kind)
        for top in ours
        for kind in (CONSOLES if top == "console" else [DEFAULT_CONSOLE])
    ]


def _module_name(path: Path) -> str:
    """cocotb imports tests by name. Some mistakes are better found here than in its log."""
    source = read_limited(path, _LARGEST_FILE, "file of tests")
    if path.suffix != ".py" or not re.fullmatch(r"[\w-]+", path.stem):
        raise UsageError(f"cocotb cannot import {path}; give it a name like bench_keys.py")
    if _is_taken(path):
        raise UsageError(f"there is a Python module called {path.stem} already; rename {path}")
    try:
        compile(source, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, text = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise SimulationError(f"{path}:{line}: {text}; correct it") from None
    return path.stem


def _is_taken(path: Path) -> bool:
    try:
        spec = importlib.util.find_spec(path.stem)
    except ValueError:  # a module that is loaded but has no spec, such as __main__
        return True
    return spec is not None and not (spec.has_location and path.samefile(spec.origin or ""))


def _run(job: "Job", name: str, arguments: argparse.Namespace) -> "Results":
    from studio2.sim.bench import runner
    from studio2.sim.bench.layout import layout
    from studio2.sim.trace.layout import open_layout

    results = runner.run(job, waves=arguments.waves)
    if not (results.passed or results.failures):
        raise SimulationError(
            f"no test ran on {name}; see the log above, and mark each with @cocotb.test()"
        )
    for failure in results.failures:
        say(f"{failure.test} failed on {name} at {failure.message}")
    if results.failures and not arguments.waves:  # recording is slow, so a first run does without
        say("Running again, to record a waveform...")
        if runner.run(job, waves=True, quietly=True) != results:
            say("That run went differently: the tests depend on more than cocotb's seed.")
    if (results.failures or arguments.waves) and job.waveform.exists():
        path = arguments.output / f"{name}{job.waveform.suffix}"
        try:
            arguments.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SimulationError(
                f"cannot make {arguments.output}: {error.strerror}; choose another folder with -o"
            ) from None
        with Outputs() as outputs, job.waveform.open("rb") as recorded:
            shutil.copyfileobj(recorded, outputs.open(path))
            if file := open_layout(outputs, path):
                time = results.failures[0].time if results.failures else 0
                file.write(layout(path, job.top, job.sources, time))
        say(f"Wrote {path}, with a layout for GTKWave")
    return results
