"""What of the user's a published site holds."""

import base64
import json
import random
import re

import pytest
from amaranth.hdl import Array, Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.cli import main
from studio2.firmware import load_cartridge, load_system_rom
from studio2.hdl import CDP1802
from studio2.sim import Machine
from studio2.sim.design import Design
from studio2.sim.web.design_contents import foreign_roms, holds_only
from studio2.sim.web.server import Server
from tests.installed import ROOT, optional_module

ROM = random.Random(1).randbytes(512)
GAME = """\
        dw covert_label     ; covert comment
covert_constant equ 7
covert_label:
        include "covert_part.inc"
"""


def everything(site):
    """Every byte, with the base 64 in site.json decoded too."""
    data = b"".join(path.read_bytes() for path in site.rglob("*") if path.is_file())
    encoded = re.findall(rb'"((?:[A-Za-z0-9+/=]{4}){16,})"', (site / "site.json").read_bytes())
    return data + b"".join(map(base64.b64decode, encoded))


@pytest.fixture
def web(tmp_path, capsys):
    """Builds in tmp_path/site, and returns the status and what was said."""
    optional_module("ziglang")

    def web(*arguments):
        status = main(["web", *map(str, arguments), "-o", str(tmp_path / "site")])
        return status, capsys.readouterr().err

    return web


@pytest.fixture
def game(source):
    source("covert_loop: br covert_loop ; covert remark", "covert_folder/covert_part.inc")
    source("# covert note\n[[game]]\nhelp = 'Just watch.'", "covert_folder/covert_game.card")
    return source(GAME, "covert_folder/covert_game.asm")


@settings(max_examples=25)
@given(st.data())
def test_a_memory_may_hold_a_program_anywhere_but_not_one_byte_more(data):
    depth = data.draw(st.sampled_from([64, 256, 768, 4096]))
    start = data.draw(st.sampled_from([0, 0x300, 0x8000]))
    offset, blank = data.draw(st.integers(0, depth - 40)), data.draw(st.sampled_from([0, 255]))
    program = dict(enumerate(ROM[:32], start + offset))
    rows = [program.get(start + row, blank) for row in range(depth)]
    assert holds_only(rows, [program]) and not holds_only(rows, [])
    row = data.draw(st.integers(0, depth - 1))
    rows[row] ^= 0x5A
    assert not holds_only(rows, [program])


@pytest.mark.parametrize("rows", [[0, 1] * 8, [0, 255] * 8, [1] * 256 + [0] * 256, [0x1234, 0, 7]])
def test_data_that_is_made_of_blank_values_is_still_data(rows):
    assert not holds_only(rows, [])


def memory(m, address):
    m.submodules.boot = boot = Memory(shape=8, depth=32, init=ROM[:32])
    port = boot.read_port()
    m.d.comb += port.addr.eq(address)
    return port.data


def switch(m, address):
    byte = Signal(8)
    with m.Switch(address):
        for number, value in enumerate(ROM[:32]):
            with m.Case(number):
                m.d.comb += byte.eq(value)
    return byte


@pytest.mark.parametrize(
    ("rom", "name"),
    [
        (memory, "the memory boot"),
        (switch, "the table at test_selection.py"),
        (lambda m, address: Array(ROM[:32])[address], "the table at test_selection.py"),
        (
            lambda m, address: Const(int.from_bytes(ROM[:32], "little"), 256).word_select(
                address, 8
            ),
            "the table at",
        ),
    ],
)
def test_a_rom_is_found_however_it_is_written(rom, name):
    class Computer(wiring.Component):
        q: wiring.Out(1)

        def elaborate(self, platform):
            m = Module()
            m.submodules.cpu = cpu = CDP1802()
            m.d.comb += [cpu.data_in.eq(rom(m, cpu.ma)), self.q.eq(cpu.q)]
            return m

    info = Design(Computer).info
    [found] = foreign_roms(info, [])
    assert found.startswith(name)
    assert not foreign_roms(info, [dict(enumerate(ROM[:32]))])


@pytest.mark.slow
def test_a_games_source_is_published_only_when_asked_for(web, game, tmp_path):
    status, said = web(game, "--publish", "source")
    assert status == 0 and "covert_game.asm, with" in said and "covert_part.inc, with" in said
    data = everything(tmp_path / "site")
    assert all(word in data for word in (b"covert comment", b"covert remark", b"covert_constant"))
    assert b"covert_folder" not in data

    for flags in ([], ["--publish", "roms"]):
        status, said = web(game, *flags)
        assert status == 0 and "the cartridge" in said and "card" in said and "labels" not in said
        data = everything(tmp_path / "site")
        assert b"covert" not in data.lower() and str(ROOT).encode() not in data
        assert load_cartridge(game).pages[4] in data and b"Just watch." in data


@pytest.mark.slow
def test_the_page_that_is_served_has_everything(game, source, monkeypatch):
    optional_module("ziglang")
    served = {}
    monkeypatch.setattr(Server, "serve_forever", lambda server: served.update(server.files))
    rom = source(other := load_system_rom()[:-1] + b"1", "other.rom")
    assert main(["web", str(game), f"--system-rom={rom}", "--no-browser", "--http-port=0"]) == 0
    assert b"covert comment" in served["site.json"]
    assert base64.b64encode(other) in served["site.json"]


@pytest.mark.slow
@pytest.mark.parametrize("is_inside_cartridge", [False, True])
def test_another_system_rom_needs_the_flag(web, source, tmp_path, is_inside_cartridge):
    other = load_system_rom()[:1000] + ROM[:24]
    if is_inside_cartridge:
        arguments = [source((other + load_cartridge().pages[4]).ljust(4096, b"\xff"), "other.bin")]
    else:
        arguments = ["--system-rom", source(other, "other.bin")]
    status, said = web(*arguments, "--publish", "source")
    assert status == 1 and not (tmp_path / "site").exists()
    assert re.search("not ours.*other.bin.*--publish roms$", said)
    status, said = web(*arguments, "--publish", "roms")
    assert status == 0 and "other.bin" in said and other in everything(tmp_path / "site")


@pytest.mark.slow
def test_a_designs_rom_needs_the_flag_and_goes_with_its_site(web, source, tmp_path):
    design = ["--design", ROOT / "examples/vip.py:Vip", "--load", f"rom={source(ROM, 'x.rom')}"]
    site = tmp_path / "site"
    status, said = web(*design)
    assert status == 1 and re.search("`program`: what --load puts in rom;.*--publish roms$", said)
    assert not site.exists()
    status, said = web(*design, "--publish", "roms")
    assert status == 0 and "--load puts in rom" in said and ROM in everything(site)
    status, said = web()
    assert status == 0 and "own.wasm" in said and ROM[:16] not in everything(site)

    (site / "index.html").write_text("edited")
    status, said = web()
    assert status == 1 and "index.html has been changed" in said
    assert (site / "index.html").read_text() == "edited"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "words"),
    [
        ("elf.py:Elf", "elf.asm"),
        ("multiplier.py:MultiplyingConsole", "multiplier.asm low_next"),
    ],
)
def test_a_design_is_published_with_its_program_but_no_names(web, tmp_path, design, words):
    def names():
        [game] = json.loads((tmp_path / "site/site.json").read_bytes())["games"]
        return set(game["on"]["own"]["symbols"]["values"])

    name = f"{ROOT}/examples/{design}"
    assert web("--design", name, "--publish", "source")[0] == 0
    assert all(word.encode() in everything(tmp_path / "site") for word in words.split())
    labels = names()

    assert web("--design", name)[0] == 0
    data = everything(tmp_path / "site")
    assert not any(
        word.encode() in data for word in (*words.split(), design.split(":")[0], str(ROOT))
    )
    source = ROOT / "examples" / words.split()[0]
    own = set(re.findall(r"^(\w+):", source.read_text(), re.MULTILINE))
    own -= {"start", "done"}  # our system ROM has these too
    assert own and own <= labels and not own & names()
    assert not any(note.encode() in data for note in re.findall("; (.{20,})", source.read_text()))


@pytest.mark.slow
def test_a_site_without_its_source_plays(visit, make_site):
    game = ROOT / "examples/bounce.asm"
    visitor = visit(make_site(game, publish=()))
    machine = Machine(game)
    pictures = {machine.run_frame().picture for _ in range(600)}
    seen = set()
    visitor.until(lambda: seen.add(visitor.picture) or len(seen & pictures) > 3)
    assert "bounce.asm" not in visitor.page.content()
