"""From the logic analyser's words back to signals. The words are made as docs/remote.md says."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.constraints.link.samples import CpuStopped, decode, signals
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.sim import KeyScript
from studio2.sim.config import make_config
from studio2.sim.trace.formats import write_trace
from studio2.sim.trace.log import log_lines
from studio2.sim.trace.playback import Playback
from studio2.sim.trace.probed_simulation import ProbedSimulation
from studio2.sim.trace.window import TraceWindow
from tests.installed import optional_module

SIGNALS = signals()
EVERY_CLOCK = """cpu.clock:3 cpu.state:4 cpu.sc:2 cpu.n:3 cpu.tpa cpu.tpb cpu.mrd_n cpu.mwr_n
cpu.ma:8 cpu.bus:8 cpu.ef_n:4 cpu.q cpu.ie display.efx_n display.int_n display.dmao_n sync_n video
speaker clear keypads.strobe odd_frame:2"""
EVERY_CYCLE = [
    *("cpu.address:16", "cpu.d:8 cpu.t:8", "cpu.x:4 cpu.p:4 cpu.df keypads.selected:4"),
    *("line:9 display.raster.cycle:4", "keys_a:10 cpu.selected:4", "keys_b:10 visited:4"),
    *("visited_value:16", "written_back:16"),
]


def record(simulation, clocks):
    """The words, newest first, and the truth."""
    names = [*(name for name in SIGNALS if name not in ("frame", "line")), "cpu.selected"]
    truth = []
    for number in range(clocks + 1):
        simulation.run_to(simulation.clocks + bool(number))
        truth.append({name: simulation.signal(name) for name in names})
        truth[-1] |= {"frame": simulation.frame, "line": simulation.line, "time": simulation.clocks}

    words = []
    for now, then in itertools.pairwise(truth):
        visited = (now["time"] - now["cpu.clock"]) // 8 % 16
        values = now | {"odd_frame": now["frame"] & 1, "visited": visited}
        values["visited_value"] = now[f"cpu.r{visited:x}"]
        values["written_back"] = then[f"cpu.r{now['cpu.selected']:x}"]
        word = shift = 0
        for field in f"{EVERY_CLOCK} {EVERY_CYCLE[now['cpu.clock']]}".split():
            name, _, width = field.partition(":")
            word, shift = word | values[name] << shift, shift + int(width or 1)
        words.append(word.to_bytes(8, "little"))
    return b"".join(reversed(words)), [{k: now[k] for k in SIGNALS} for now in truth[:-1]]


def machine(cartridge="blackjack", keys=""):
    return ProbedSimulation(make_config(cartridge, keys=KeyScript(keys)))


def wrong_values(samples, truth):
    pairs = enumerate(zip(samples, truth, strict=True))
    return [(at, name) for at, (ours, real) in pairs for name in ours if ours[name] != real[name]]


@settings(max_examples=25)
@given(st.integers(0, 9), st.sampled_from([0, 8700, 23200, 29200]), st.integers(0, 300))
def test_any_window_comes_back_as_it_was(frame, clock, offset):
    simulation = machine()
    simulation.run_to(29344 * frame + clock + offset + 1)
    data, truth = record(simulation, 250)
    samples = decode(data, truth[-1]["frame"])
    truth = truth[-len(samples) :]
    assert len(samples) > 242 and samples[1:-7] == truth[1:-7]
    assert wrong_values(samples, truth) == []


def with_clear(start, held, after):
    """250 clocks from `start` in frame 5, then CLEAR. Returns the samples and the truth."""
    simulation, data, truth = machine(keys="B3@4"), b"", []
    simulation.run_to(5 * 29344 + start)
    for keys, clocks in (([], 250), (["CLEAR"], held), ([], after)):
        simulation.hold(keys)
        words, values = record(simulation, clocks)
        data, truth = words + data, truth + values
    samples = decode(data, truth[-1]["frame"])
    return samples, truth[-len(samples) :]


@settings(max_examples=60)
@given(
    st.sampled_from([0, 8450, 8700, 23200]),
    st.integers(0, 300),
    st.sampled_from([1, 2, 30]),
    st.sampled_from([0, 3, 200]),
)
def test_clear_never_makes_a_wrong_value(clock, offset, held, after):
    samples, truth = with_clear(clock + offset, held, after)
    assert wrong_values(samples, truth) == []


@pytest.mark.parametrize("phase", range(8))
def test_a_cycle_that_clear_cuts_lacks_only_what_was_lost(phase):
    samples, truth = with_clear(phase, 30, 200)
    assert wrong_values(samples, truth) == []
    cut = next(at for at, sample in enumerate(truth) if sample["clear"])
    turns = {"cpu.x": 2, "cpu.p": 2, "line": 3, "display.raster.cycle": 3, "keys_a": 4, "keys_b": 5}
    last = truth[cut]["cpu.clock"]
    for sample in samples[cut - last : cut + 1]:
        assert set(SIGNALS) - set(sample) == {name for name, turn in turns.items() if turn > last}
    for sample in samples[cut + 1 : cut + 30]:
        assert set(SIGNALS) - set(sample) == {"keys_a", "keys_b"}
    assert samples[8 : cut - last] == truth[8 : cut - last]
    assert samples[cut + 30 : -7] == truth[cut + 30 : -7]


def test_a_recording_of_nothing_but_clear_is_refused():
    simulation = machine()
    simulation.hold(["CLEAR"])
    with pytest.raises(CpuStopped, match="CLEAR is down"):
        decode(record(simulation, 30)[0], 0)


@pytest.mark.parametrize("suffix", [".vcd", ".fst", ".svg", ".txt"])
def test_every_format_shows_what_was_not_recorded_as_x(tmp_path, suffix):
    """CLEAR comes in a cycle's first clock and stays, so D, DF, X and P are never seen again."""
    samples, _ = next(
        pair for start in range(8) if "cpu.d" not in (pair := with_clear(start, 30, 0))[0][-1]
    )
    playback, path = Playback(samples, 1000, SymbolTable()), tmp_path / f"t{suffix}"
    chosen = playback.signals.choose(["cpu.d", "cpu.df", "cpu.t"])
    write_trace(playback.window(1000 + len(samples) - 60, 0, 59), chosen, path)
    if suffix == ".txt":
        assert " xx x  x x 1  0" in path.read_text().splitlines()[-1]
    elif suffix == ".svg":
        assert path.read_text().count(">x</text>") == 2
    else:
        waveform = optional_module("pywellen").Waveform(str(path))
        last = {each.name: list(each.tv)[-1][1] for each in waveform.all_vars()}
        assert last == {"d": "x" * 8, "df": "x", "t": samples[-1]["cpu.t"]}


def test_an_instruction_that_was_fetched_earlier_is_not_guessed(source):
    simulation = machine(str(source(" dw start\nstart: idl\n br start")))
    simulation.run_to(
        29344 + 8650
    )  # too soon before the interrupt for R0 to RF all to be seen in IDL
    start, (data, _) = simulation.clocks, record(simulation, 600)
    samples = decode(data, 1)
    playback = Playback(samples, start + 600 - len(samples), SymbolTable())
    [text] = playback.values(instruction := [playback.signals["cpu.instruction"]])
    assert text == "(not recorded)"
    playback.run_to(start + 500)
    assert playback.values(instruction) != [text]


@pytest.mark.parametrize(("start", "marker"), [(0, 1), (5001, 5201)])
def test_a_log_ends_with_the_idl_that_halted_the_program(source, start, marker):
    config = make_config("none", source(" org 0\n seq\n idl"))
    simulation, simulator = ProbedSimulation(config), ProbedSimulation(config)
    simulation.run_to(start)
    samples = decode(record(simulation, 700)[0], 0)
    playback = Playback(samples, start + 700 - len(samples), simulation.symbols)
    simulator.run_to(marker)
    lines = list(log_lines(playback.window(marker, 0, 400)))
    assert lines == list(log_lines(TraceWindow(simulator, marker, end_clock=marker + 400)))
    assert lines[-1].split()[3:6] == ["0001", "00", "idl"]
