"""From the logic analyser's words back to signals. The words are made as docs/remote.md says."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.constraints.link.samples import CpuStopped, decode, signals
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.sim import KeyScript
from studio2.sim.config import make_config
from studio2.sim.trace.log import log_lines
from studio2.sim.trace.playback import Playback
from studio2.sim.trace.probed_simulation import ProbedSimulation
from studio2.sim.trace.window import TraceWindow

SIGNALS = signals()
EVERY_CLOCK = """cpu.clock:3 cpu.state:4 cpu.sc:2 cpu.n:3 cpu.tpa cpu.tpb cpu.mrd_n cpu.mwr_n
cpu.ma:8 cpu.bus:8 cpu.ef_n:4 cpu.q cpu.ie display.efx_n display.int_n display.dmao_n sync_n video
speaker clear keypads.strobe odd_frame:2"""
EVERY_CYCLE = [
    *("cpu.address:16", "cpu.d:8 cpu.t:8", "cpu.x:4 cpu.p:4 cpu.df keypads.selected:4"),
    *("line:9 display.raster.cycle:4", "keys_a:10 cpu.selected:4", "keys_b:10 visited:4"),
    *("visited_value:16", "written_back:16"),
]


def record(bench, clocks):
    """The words, newest first, and the truth."""
    names = [*(name for name in SIGNALS if name not in ("frame", "line")), "cpu.selected"]
    truth = []
    for number in range(clocks + 1):
        bench.run_to(bench.clocks + bool(number))
        truth.append({name: bench.signal(name) for name in names})
        truth[-1] |= {"frame": bench.frame, "line": bench.line}

    words, visited = [], 5
    for now, then in itertools.pairwise(truth):
        values = now | {"odd_frame": now["frame"] & 1, "visited": visited}
        values["visited_value"] = now[f"cpu.r{visited:x}"]
        values["written_back"] = then[f"cpu.r{now['cpu.selected']:x}"]
        word = shift = 0
        for field in f"{EVERY_CLOCK} {EVERY_CYCLE[now['cpu.clock']]}".split():
            name, _, width = field.partition(":")
            word, shift = word | values[name] << shift, shift + int(width or 1)
        words.append(word.to_bytes(8, "little"))
        visited = (visited + (now["cpu.clock"] == 7)) % 16
    return b"".join(reversed(words)), [{k: now[k] for k in SIGNALS} for now in truth[:-1]]


def machine(cartridge="blackjack", keys=""):
    return ProbedSimulation(make_config(cartridge, keys=KeyScript(keys)))


@settings(max_examples=25)
@given(st.integers(0, 9), st.sampled_from([0, 8700, 23200, 29200]), st.integers(0, 300))
def test_any_window_comes_back_as_it_was(frame, clock, offset):
    bench = machine()
    bench.run_to(29344 * frame + clock + offset + 1)
    data, truth = record(bench, 250)
    samples = decode(data, truth[-1]["frame"])
    assert len(samples) > 242 and samples[:-7] == truth[-len(samples) : -7]


@pytest.mark.parametrize("phase", range(8))
def test_clear_blurs_only_the_cycle_that_it_cuts(phase):
    bench = machine()
    bench.run_frames(5)
    before, truth = record(bench, 200 + phase)
    bench.hold(["CLEAR"])
    held, during = record(bench, 30)
    bench.hold([])
    after, rest = record(bench, 200)
    samples = decode(after + held + before, 5)
    truth = (truth + during + rest)[-len(samples) :]
    cut = len(samples) - 230
    wrong = {at for at, sample in enumerate(samples[:-7]) if sample != truth[at]}
    assert wrong <= set(range(cut - 7, cut + 1))

    with pytest.raises(CpuStopped, match="CLEAR is down"):
        decode(held, 5)


def test_an_instruction_that_was_fetched_earlier_is_not_guessed(source):
    bench = machine(str(source(" dw start\nstart: idl\n br start")))
    bench.run_to(29344 + 8650)  # too soon before the interrupt for R0 to RF all to be seen in IDL
    start, (data, _) = bench.clocks, record(bench, 600)
    samples = decode(data, 1)
    playback = Playback(samples, start + 600 - len(samples), SymbolTable())
    [text] = playback.values(instruction := [playback.signals["cpu.instruction"]])
    assert text == "(not recorded)"
    playback.run_to(start + 500)
    assert playback.values(instruction) != [text]


@pytest.mark.parametrize(("start", "marker"), [(0, 1), (5001, 5201)])
def test_a_log_ends_with_the_idl_that_halted_the_program(source, start, marker):
    config = make_config("none", source(" org 0\n seq\n idl"))
    bench, simulator = ProbedSimulation(config), ProbedSimulation(config)
    bench.run_to(start)
    samples = decode(record(bench, 700)[0], 0)
    playback = Playback(samples, start + 700 - len(samples), bench.symbols)
    simulator.run_to(marker)
    lines = list(log_lines(playback.window(marker, 0, 400)))
    assert lines == list(log_lines(TraceWindow(simulator, marker, end_clock=marker + 400)))
    assert lines[-1].split()[3:6] == ["0001", "00", "idl"]
