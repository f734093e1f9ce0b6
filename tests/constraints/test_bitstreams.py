# amaranth: UnusedElaboratable=no
"""Builds every board, and checks its pins and clocks against the makers' documents."""

import json
import re

import pytest

from studio2.cli import main
from studio2.constraints.boards.catalogue import BOARDS, find_board
from studio2.constraints.toolchain import ToolFailure, summary
from studio2.firmware import load_cartridge, load_system_rom
from studio2.hdl import Console
from studio2.sim.output.yosys import to_rtlil
from tests.hdl.formal.rules import yosys

# From the iCEBreaker's schematic v1.1a, the ULX3S's ulx3s_v20.lpf, and the Tang Nano 9K's
# schematic and Sipeed's examples. docs/boards.md has the same in the boards' own names.
PINS = {
    "icebreaker": {
        "clk12": "35", "button": "10", "led_g": "37", "uart_rx": "6", "uart_tx": "9",
        "vga_colours": "4 2 47 3 48 46", "vga_vsync": "45", "vga_hsync": "44",
        "keypad_rows": "43 38 34 31", "keypad_columns": "19 20 18 42 36 32", "speaker": "28",
        "composite_video": "27", "composite_sync": "25",
    },
    "ulx3s": {
        "clk25": "G2", "led": "B2", "uart_rx": "M1", "uart_tx": "L4", "esp32_gpio0": "L2",
        "button_pwr": "D6", "button_fire": "R1 T1", "button_up": "R18", "button_down": "V1",
        "button_left": "U1", "button_right": "H16",
        "hdmi_d_p": "A16 A14 A12", "hdmi_clk_p": "A17",
        "audio_l": "E4 D3 C3 B3", "audio_r": "A3 B5 D5 C5",
        "keypad_rows": "B11 A10 A9 B9", "keypad_columns": "C11 A11 B10 C10 A8 B8",
        "composite_video": "C8", "composite_sync": "C6",
    },
    "tangnano9k": {
        "clk27": "52", "s2": "4", "led1": "10", "uart_rx": "18", "uart_tx": "17",
        "dvi_p": "71 73 75 69", "dvi_n": "70 72 74 68",
        "keypad_rows": "25 26 27 28", "keypad_columns": "29 30 33 34 40 35", "speaker": "51",
        "composite_video": "41", "composite_sync": "42",
    },
}  # fmt: skip
# Each family's bitstream has its preamble near the start.
PREAMBLES = {".bin": b"\x7e\xaa\x99\x7e", ".bit": b"\xff\xff\xbd\xb3", ".fs": b"1010010111000011"}
LOCATION = re.compile(
    r'^(?:set_io|LOCATE COMP|IO_LOC) "?([^\s"]+)"? (?:SITE )?"?(\w+)', re.MULTILINE
)


def make(name, device=None):
    return find_board(name)(load_system_rom(), {}, device)


def plan(name, device=None):
    board = make(name, device)
    return board.platform.prepare(board, "top").files


def cells(name, kind):
    """The parameters of each vendor cell of this kind."""
    bodies = re.findall(rf"cell \\{kind} .*?\n *end", plan(name)["top.il"], re.DOTALL)
    numbers = (re.findall(r'parameter \\(\w+) "?(\d+)', body) for body in bodies)
    return [{key: int(value) for key, value in found} for found in numbers]


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.slow
def test_a_build(name, tmp_path, report):
    folder = tmp_path / "mes cartes é"
    assert main(["build", "--board", name, "-o", str(folder)]) == 0
    board, figures = find_board(name), json.loads((folder / "report.json").read_text())
    report(f"{name}: {json.dumps(figures)}")
    bitstream = folder / f"studio2{board.family.bitstream}"
    assert PREAMBLES[bitstream.suffix] in bitstream.read_bytes()[:2000]
    assert 1000 < figures["luts"] < 3000 and figures["block_rams"] > 5
    # The Gowin's serial clock reaches only hard serialisers, so it has no path to time.
    assert set(figures["clocks"]) == ({"sync", "serial"} if name == "ulx3s" else {"sync"})
    assert all(c["achieved_mhz"] >= c["required_mhz"] for c in figures["clocks"].values())
    assert "ignoring" not in (folder / "studio2.tim").read_text()

    found = {}
    text = (folder / f"studio2{board.family.constraints}").read_text()
    for port, pin in sorted(LOCATION.findall(text)):
        signal = re.sub(r"_\d+__", "_", port).replace("__", "_").split("[")[0].removesuffix("_io")
        found[signal] = f"{found.get(signal, '')} {pin}".strip()
    assert found == PINS[name]


def test_the_ice40s_pll_is_within_its_datasheet():
    [pll] = cells("icebreaker", "SB_PLL40_PAD")
    detector = 12 / (pll["DIVR"] + 1)
    vco = detector * (pll["DIVF"] + 1)
    assert 10 <= detector < 17 and pll["FILTER_RANGE"] == 1 and 533 <= vco <= 1066
    assert vco / 2 ** pll["DIVQ"] * 1e6 == find_board("icebreaker").clocks_hz["sync"]


def test_the_ecp5s_plls_are_within_its_datasheet():
    reference = 25e6
    for pll in cells("ulx3s", "EHXPLLL"):
        detector = reference / pll["CLKI_DIV"]
        primary = detector * pll["CLKFB_DIV"]
        vco = primary * pll["CLKOP_DIV"]
        assert 10e6 <= detector <= 400e6 and 400e6 <= vco <= 800e6
        reference = vco / pll["CLKOS_DIV"]
    assert {"sync": reference, "serial": primary} == find_board("ulx3s").clocks_hz


def test_the_gowins_pll_is_within_its_datasheet():
    [pll], [divider] = cells("tangnano9k", "rPLL"), cells("tangnano9k", "CLKDIV")
    detector = pll["FCLKIN"] * 1e6 / (pll["IDIV_SEL"] + 1)
    serial = detector * (pll["FBDIV_SEL"] + 1)
    assert 3e6 <= detector <= 400e6 and 400e6 <= serial * pll["ODIV_SEL"] <= 1200e6
    clocks = {"sync": serial / divider["DIV_MODE"], "serial": serial}
    assert clocks == find_board("tangnano9k").clocks_hz


@pytest.mark.parametrize(("device", "flag"), [("12f", "--12k"), ("45F", "--45k"), (None, "--85k")])
def test_the_ulx3s_sizes(device, flag):
    assert flag in plan("ulx3s", device)["build_top.json"]


@pytest.mark.parametrize(
    "timing",
    [
        {"clk": {"constraint": 25.125, "achieved": 25.1}},
        {"clk": {"constraint": 12, "achieved": 40}},
        {},
    ],
)
def test_a_clock_that_is_missed_or_not_timed_is_an_error(timing):
    with pytest.raises(ToolFailure, match="clock"):
        summary(make("icebreaker"), {"fmax": timing})


@pytest.mark.slow
def test_a_build_that_misses_its_clock_fails_and_keeps_the_old_bitstream(
    tmp_path, monkeypatch, capsys
):
    from amaranth.build.res import ResourceManager

    constrain = ResourceManager.add_clock_constraint
    monkeypatch.setattr(
        ResourceManager,
        "add_clock_constraint",
        lambda self, clock, hz: constrain(self, clock, hz * 4),
    )
    (tmp_path / "studio2.bin").write_text("old")
    assert main(["build", "--board", "icebreaker", "-o", str(tmp_path)]) == 1
    assert re.search(
        r"studio2: nextpnr-ice40 failed: .*FAIL at 100.* see .*failed.log", capsys.readouterr().err
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["failed.log", "studio2.bin"]
    assert (tmp_path / "studio2.bin").read_text() == "old"


def test_the_console_alone_fits_its_budget(tmp_path, report):
    console = Console(system_rom=load_system_rom(), cartridge=load_cartridge().pages)
    (tmp_path / "console.il").write_text(to_rtlil(console, "console"))
    log = yosys(tmp_path, "read_rtlil console.il", "synth_ice40 -top console")
    luts, rams = (
        int(re.findall(rf"(\d+) +{cell}\n", log)[-1]) for cell in ("SB_LUT4", "SB_RAM40_4K")
    )
    report(f"console alone: {luts} iCE40 LUT4s, {rams} block RAMs")
    assert 400 < luts <= 850 and rams <= 14
