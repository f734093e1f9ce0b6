import os
import re
import signal
from pathlib import Path

import pytest

from studio2.cli import main
from studio2.sim import Machine
from studio2.sim.config import make_config
from studio2.sim.trace.probed_simulation import ProbedSimulation
from tests.installed import ROOT
from tests.terminal import Terminal

from .reading import clock
from .waves import Waves


def test_each_unit_of_stepping_has_the_datasheets_length(debug):
    commands = ["frame 9", "frame 2", "line", "line 3", "step", "step 2", "cycle 3", "clock 5"]
    clocks = list(map(clock, debug(*commands)))
    lengths = [clocks[n] - clocks[n - 1] for n in (1, 3, 5, 6, 7)]
    assert lengths == [2 * 29344, 3 * 112, 2 * 16, 3 * 8, 5]


def test_breakpoints_and_watchpoints(debug):
    out = debug(
        "b beep", "c", "m count 1", "list", "delete 1", "watch count", "c", "r", "delete", "c 3"
    )
    assert "breakpoint 1, beep\n" in out[1] and "seq" in out[1]
    assert out[2] == "0810  05\n"
    assert re.search(r"^> +\d+  beep: +seq$", out[3], re.MULTILINE)
    assert "write:count: 06 at 0C10" in out[6]
    assert out[7].startswith("D=06") and "R4=0C10" in out[7]
    assert out[9].startswith("no breakpoint was hit in 3 frames")


def test_keys_and_the_screen_are_those_of_an_ordinary_run(debug):
    *_, screen = debug(
        "frame 30", "press a1", "frame 6", "release", "frame 20", "screen", cartridge="blackjack"
    )
    machine = Machine(keys="A1@30")
    machine.run_frames(56)
    assert screen.split() == machine.picture.rows()


def test_a_saved_wave_has_what_was_done_by_hand(debug):
    out = debug(
        "b tick",
        "c",
        "poke count 41",
        "clock 3",
        "press B2",
        "step 2",
        "wave 'a b.vcd' 40",
        "p d keys_b",
    )
    waves, end = Waves("a b.vcd"), clock(out[5])
    assert waves.clocks_of("clk", 1) == list(range(end - 40, end))
    assert waves.clocks_of("keys_b", 4) == [clock(out[3])]
    assert waves.at("cpu.d", end - 1) == 0x41
    assert out[7] == "cpu.d = 42\nkeys_b = 004\n"


def test_stepping_a_cpu_held_in_reset_gives_up(debug):
    assert "no instruction has begun" in debug("press clear", "step")[1]


@pytest.mark.parametrize("cartridge", ["none", "blackjack"])
def test_memory_is_shown_as_the_gateware_reads_it(source, cartridge):
    code = " org 0\n dis\n db 0\nloop: ghi r4\n plo r4\n lda r4\n"
    rom = source(code + " ghi r4\n adi 1\n phi r4\n br loop")
    bench = ProbedSimulation(make_config(cartridge, rom))
    bench.poke(0x800, bytes(range(1, 256)) * 2)
    pages = set()
    while len(pages) < 256:
        bench.advance(1)
        if bench.cpu("tpb") and bench.cpu("opcode") == 0x44 and bench.state == "EXECUTE":
            address, byte = bench.values([bench.signals["cpu.address"], bench.signals["bus"]])
            assert bench.peek(address, 1)[0] == byte
            pages.add(address >> 8)
        assert bench.clocks < 50_000


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("jump", "no command 'jump'"),
        ("step -1", "not a whole number"),
        ("memory", "usage: memory ADDRESS [LENGTH]"),
        ("poke 0400 1", "in RAM"),
        ("poke count 100", "00 to FF"),
        ("press C1", "no key 'C1'"),
        ("delete 4", "no breakpoint 4"),
        ("print ²", "is no register"),
        ("wave 'x", "never ends"),
        ("wave x.vcd", "nothing has run"),
    ],
)
def test_a_script_stops_at_a_mistake(counter, command, message, capsys):
    Path("script").write_text(f"# a comment\n{command}\nframe", "utf-8")
    assert main(["debug", counter, "--script", "script"]) == 1
    out, err = capsys.readouterr()
    assert "script:2: " in err and message in err and "frame 1" not in out


def test_the_manuals_session(debug):
    session = (ROOT / "docs/debugging.md").read_text().split("```text\n")[1].partition("```")[0]
    parts = [part.partition("\n") for part in session.split("(studio2) ")[1:]]
    assert debug(*(part[0] for part in parts), cartridge="blackjack") == [part[2] for part in parts]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_prompt_survives_mistakes_and_ctrl_c():
    with Terminal("debug") as terminal:
        terminal.until("(studio2)")
        terminal.type("jump\nframe 2\n\n")
        terminal.until("frame 4, line 0")
        terminal.process.send_signal(signal.SIGINT)
        terminal.type("clock\nquit\n")
        assert terminal.finish() == 0
