import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from studio2.cli import main
from studio2.files.writing import Outputs
from studio2.firmware import assemble
from studio2.sim import KeyScript, Machine
from studio2.sim.config import make_config
from studio2.sim.design import open_design
from studio2.sim.engine.probe import Probe
from studio2.sim.trace.formats import TraceWriter
from studio2.sim.trace.probed_simulation import ProbedSimulation
from studio2.sim.trace.window import TraceWindow
from tests.installed import ROOT
from tests.terminal import hear_ctrl_c, wait_for_output

from .waves import Waves

FRAME = 29_344
FORMATS = [".fst", ".vcd"]
KEYS = "A1@30,B0@50,B5@70"


def trace(*words, suffix=".vcd"):
    assert main(["trace", *map(str, words), "-o", f"t{suffix}"]) == 0
    return Waves(f"t{suffix}")


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_frame_has_the_datasheets_counts(suffix):
    waves = trace("--keys", KEYS, "--from-frame", 90, "--frames", 2, suffix=suffix)
    cycles = waves.clocks_of("cpu.tpa", 1)
    for frame in (90, 91):
        states = [
            (waves.at("cpu.sc", at), waves.at("cpu.state", at))
            for at in cycles
            if waves.at("frame", at) == frame
        ]
        assert len(states) == 3668
        assert (states.count((2, "DMA_OUT")), states.count((3, "INTERRUPT"))) == (1024, 1)
    assert len(waves.clocks_of("clk", 1)) == 2 * FRAME
    assert [line for _, line in waves.changes("line")] == [*range(262)] * 2 + [0]
    first, second = (time for time, _ in waves.changes("frame"))
    assert abs(second - first - 1e9 / 60) <= 1
    assert {f"cpu.{name}" for name in "r0 r9 ra rf d df x p t ie tpb mrd_n".split()} <= waves.names  # noqa: SIM905
    assert suffix != ".fst" or Path("t.fst").stat().st_size < 2 * 100_000


def test_the_trace_is_the_pins_and_registers_of_an_ordinary_run():
    waves, machine = trace("--keys", KEYS, "--from-frame", 71, "--before", 500), Machine(keys=KEYS)
    machine.run_clocks(waves.clocks_of("clk", 1)[0])
    for clock in waves.clocks_of("clk", 1):
        if clock % 37 == 0:
            assert tuple(waves.at(f"cpu.r{n:x}", clock) for n in range(16)) == machine.registers.r
            assert waves.at("cpu.d", clock) == machine.registers.d
        machine.run_clocks(1)
        assert machine.simulation.model.pins() == {
            p: waves.at(p, clock) for p in ("video", "sync_n", "speaker")
        }


@pytest.mark.parametrize("suffix", [*FORMATS, ".txt", ".svg"])
def test_tracing_does_not_change_a_run(suffix):
    bench, machine = (
        ProbedSimulation(make_config("blackjack", keys=KeyScript(KEYS))),
        Machine(keys=KEYS),
    )
    bench.run_frames(69)
    end = bench.clocks + (2000 if suffix == ".svg" else 4 * FRAME)
    with Outputs() as outputs:
        trace = TraceWriter(outputs, Path(f"t{suffix}"), end - bench.clocks, bytecode=False)
        trace.record(TraceWindow(bench, bench.clocks, end), list(bench.signals))
    for each in (bench, machine):
        while each.frame < 150:
            last = each.run_frame()
        each.end = last, each.clocks, each.registers, each.read_ram()
    assert bench.end == machine.end


def test_instructions_and_labels_are_named(counter):
    waves = trace(counter, "--trigger", "beep", "--before", 80, "--clocks", 32)
    assert [text for _, text in waves.changes("cpu.label")] == ["tick", "beep"]
    texts = ["ldn_r4", "adi_$01", "str_r4", "xri_$05", "bnz_frame", "seq", "br_frame"]
    assert [text for _, text in waves.changes("cpu.instruction")] == texts


def test_code_in_ram_is_read_afresh(source):
    code = " dw go\ngo: ldi 8\n phi r4\nagain: ldi 1\n plo r4\n ldi $D3\n str r4\n dec r4\n"
    code += " inc r5\n glo r5\n ani 1\n ori $E2\n str r4\n sep r4\n br again"
    waves = trace(source(code), "--trigger", "0800", "--clocks", 800)
    assert {"sex_r2", "sex_r3"} <= {text for _, text in waves.changes("cpu.instruction")}


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        ("TICK", {"cpu.state": "FETCH", "cpu.label": "tick", "cpu.clock": 0}),
        ("$0404", {"cpu.instruction": "phi_r4"}),
        ("at:interrupt", {"cpu.instruction": "nop"}),
        ("interrupt", {"cpu.state": "INTERRUPT", "line": 78}),
        ("dma", {"cpu.state": "DMA_OUT", "line": 80}),
        ("write:count --from-frame 4", {"cpu.mwr_n": 0, "cpu.address": 0x0C10, "frame": 4}),
        ("read:0810", {"cpu.mrd_n": 0, "cpu.address": 0x0C10, "cpu.instruction": "ldn_r4"}),
        ("q:rise --from-frame 4", {"cpu.q": 1, "cpu.instruction": "seq"}),
        ("q:fall --from-frame 4", {"cpu.q": 0, "cpu.instruction": "req"}),
        ("key:b3 --keys A1@4,B3@9", {"keys_b": 8, "frame": 9}),
        ("key --keys A1@4,B3@9", {"keys_a": 2, "frame": 4}),
    ],
)
def test_triggers(counter, trigger, expected):
    waves = trace(
        counter, "--trigger", *trigger.split(), "--before", 10, "--clocks", 5, "--signals", "*"
    )
    clocks = waves.clocks_of("clk", 1)
    assert len(clocks) == 15
    assert {name: waves.at(name, clocks[10]) for name in expected} == expected
    assert {name: waves.at(name, clocks[0]) for name in expected} != expected


@pytest.mark.parametrize("suffix", FORMATS)
def test_time_runs_on_through_clear(suffix):
    waves = trace("--keys", "CLEAR@1:1", "--frames", 3, "--signals", "clk,state", suffix=suffix)
    clocks = waves.clocks_of("clk", 1)
    assert clocks == list(range(len(clocks))) and len(waves.clocks_of("cpu.state", "RESET")) == 2


def test_presets_and_patterns_choose_the_signals_and_the_layout_has_them():
    waves = trace("--clocks", 9, "--signals", "keypad, TPA,cpu.r[01],display.raster.v*")
    assert {
        name for name in waves.names if name.startswith(("cpu.r", "cpu.t", "disp", "keys"))
    } == {*("cpu.r0", "cpu.r1", "cpu.tpa", "display.raster.vsync", "keys_a", "keys_b")}
    layout = Path("t.gtkw").read_text()
    assert set(re.findall(r"^console\.([\w.]+)", layout, re.MULTILINE)) == waves.names


def test_the_log_accounts_for_every_cycle(counter):
    assert main(["trace", counter, "--trigger", "tick", "--frames", "1", "-o", "t.txt"]) == 0
    heading, *lines = Path("t.txt").read_text().splitlines()
    cycles = [int(line[heading.index("cycles") :][:6]) for line in lines]
    assert sum(cycles) == 3668
    assert sum(n for n, line in zip(cycles, lines, strict=True) if "(DMA)" in line) == 1024
    address = assemble(counter).symbols["tick"] + 1
    assert lines[1].split()[3:11] == [f"{address:04X}", "FC", "01", "tick", "adi", "$01", "2", "01"]


def test_the_tours_diagrams_are_up_to_date():
    Path("docs/tour").mkdir(parents=True)
    commands = re.findall("^studio2 (.*)", (ROOT / "docs/tour.md").read_text(), re.MULTILINE)
    assert len(commands) == 4
    for words in map(shlex.split, commands):
        assert main(words) == 0
        assert Path(words[-1]).read_text("utf-8") == (ROOT / words[-1]).read_text("utf-8")
    texts = [e.text for e in ElementTree.parse("docs/tour/interrupt.svg").iter() if e.text]
    assert texts[texts.index("S3") :].index("S2") == 1 + 29


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--trigger never --timeout 20", "never did not happen in frames 0 to 19"),
        ("--trigger tock", "did you mean tick?"),
        ("--trigger poke:1", "is no trigger"),
        ("--trigger key:B1", "never presses B1"),
        ("--signals tpc", "no signal matches 'tpc'"),
        ("-o t.pdf", ".fst, .vcd, .svg, .txt"),
        ("-o t.svg --frames 1", "at most 2000 clocks"),
        ("-o t.txt --open", "--open shows"),
        ("-o missing/t.vcd", "cannot write"),
        ("--frames 1 --clocks 8", "not allowed with"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_old_files(counter, options, message, capsys):
    ProbedSimulation(make_config("none"))  # any build's message comes now
    Path("t.vcd").write_text("old")
    capsys.readouterr()
    assert main(["trace", counter, "-o", "t.vcd", *options.split()])
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert Path("t.vcd").read_text() == "old" and len(list(Path().iterdir())) == 2


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("suffix", FORMATS)
def test_an_interrupted_trace_is_readable(suffix):
    command = [
        sys.executable,
        "-m",
        "studio2.cli",
        "trace",
        "--frames",
        "99999",
        "--signals",
        "tpa",
    ]
    process = subprocess.Popen([*command, "-o", f"t{suffix}"], preexec_fn=hear_ctrl_c)
    try:
        wait_for_output(process, 2000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
    assert len(Waves(f"t{suffix}").clocks_of("cpu.tpa", 1)) > 100
    assert sorted(path.name for path in Path().iterdir()) == sorted([f"t{suffix}", "t.gtkw"])


@pytest.mark.parametrize("console", ["studio2", "studio3", "visicom"])
def test_a_waveforms_time_is_exact_after_a_hundred_hours(console):
    probe, seconds = Probe(open_design(console).compiled), 100 * 3600
    probe._c.s2_finish_recording(probe._handle, seconds * probe.compiled.spec.clock_hz)
    assert probe.take_vcd().decode() == f"#{seconds * 10**9}\n"


@pytest.mark.parametrize("console", ["studio2", "studio3"])
def test_every_signal_of_ours_has_a_name(console):
    """Amaranth cannot tell that of one that is assigned in a tuple."""
    names = Machine(console=console).simulation.model.compiled.signals
    assert [name for name in names if re.search(r"(^|\.)(signal|like)(_\d+)?$", name)] == []
