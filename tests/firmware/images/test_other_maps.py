"""Cartridges for other consoles, or with pages that a retail one lacks; and multicarts."""

import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.cli import main
from studio2.firmware import Cartridge, FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.cartridge import checksum
from studio2.firmware.errors import FirmwareWarning
from studio2.firmware.images import checksums
from studio2.firmware.images.roms import load_roms
from studio2.sim import Machine, SimulationError
from tests.installed import ROOT

from .test_cartridge_files import zipped
from .test_formats import blocks, st2

PAL = load_system_rom(console="studio3")


def page_loading(number):
    """A page that puts a number in D, and stops."""
    return bytes([0xF8, number, 0x00]).ljust(256, b"\0")


def command_output(capsys, *words, status=0):
    assert main(list(map(str, words))) == status
    out, err = capsys.readouterr()
    return out + err


@pytest.mark.parametrize(
    ("pages", "console", "advice"),
    [
        ([8, 9, 10], "studio2", "for the Visicom; use --console visicom"),
        ([8], "studio3", "for the Visicom; use --console visicom"),
        ([4, 5], "visicom", "for the Studio II; use --console studio2"),
        ([4, 8], "studio2", "page 08.*another machine"),
        ([2, 3, 4], "studio2", "page 02.*another machine"),
        ([0x80], "studio3", "page 80.*another machine"),
    ],
)
def test_pages_that_cannot_fit_name_the_console(source, pages, console, advice):
    with pytest.raises(FirmwareError, match=advice):
        load_cartridge(source(st2(pages), "a.st2"), console=console)
    with pytest.raises(FirmwareError, match=advice):
        Machine(Cartridge(dict.fromkeys(pages, bytes(256))), system_rom=PAL, console=console)


def test_a_known_cartridge_names_its_console_but_still_runs(source, monkeypatch, capsys):
    path = source(st2([4, 5]), "a.st2")
    monkeypatch.setitem(checksums.CARTRIDGES, checksum(load_cartridge(path)), "studio3")
    assert "is for the Studio III; use --console studio3" in command_output(
        capsys, "run", path, "--frames=1"
    )
    assert "warning" not in command_output(capsys, "run", path, "--frames=1", "--console=studio3")
    assert command_output(capsys, "info", path).endswith("\nconsole: studio3\n")


@pytest.mark.parametrize(("made_for", "used_on"), [("studio2", "studio3"), ("studio3", "studio2")])
def test_a_system_rom_names_its_console(tmp_path, made_for, used_on, capsys):
    command_output(
        capsys, "export", "system", "--console", made_for, "-o", path := tmp_path / "a.bin"
    )
    with pytest.warns(FirmwareWarning, match=f"use --console {made_for}"):
        load_system_rom(path, console=used_on)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert load_system_rom(path, console=made_for) == load_system_rom(console=made_for)


def test_the_studio3s_rom_has_more_at_0c00(source):
    image = PAL + bytes(1024) + bytes(range(256)) * 4
    with pytest.raises(FirmwareError, match="use --console studio3"):
        load_system_rom(path := source(image, "a.bin"))
    peek = Machine(
        Cartridge({4: page_loading(1), 13: page_loading(2)}), system_rom=path, console="studio3"
    )
    assert (
        peek.simulation.model.peek(0x0CFF, 3) == b"\xff\xf8\x02"
        and peek.simulation.model.peek(0x0E05, 1) == b"\5"
    )
    chips = {"c.ic12": image[3072:], "a.ic13": image[:1024], "b.ic14": image[1024:2048]}
    joined = load_system_rom(source(zipped(chips), "set.zip"), console="studio3")
    assert (joined[:2048], joined[3072:]) == (image[:2048], image[3072:])


@pytest.mark.parametrize("suffix", ["st2", "bin", "hex"])
def test_a_visicom_source_goes_through_every_format(source, tmp_path, suffix, capsys):
    path, written = source(" org $0800\n db 1, 2\n org $0A00\n db 3"), tmp_path / f"a.{suffix}"
    command_output(capsys, "asm", path, "--console=visicom", "-o", written)
    pages = load_cartridge(written, console="visicom").pages
    assert (pages[8][:3], pages[10][:2]) == (b"\1\2\xff", b"\3\xff")
    again = source(command_output(capsys, "disasm", written, "--console=visicom"), "again.asm")
    assert load_cartridge(again, console="visicom").pages == pages


def cartridge_file(source, pages):
    return source(st2(list(pages))[:256] + b"".join(pages.values()), "a.st2")


@pytest.mark.parametrize("console", ["studio2", "studio3"])
def test_a_cartridge_replaces_just_its_pages_of_the_system_rom(source, console):
    path = cartridge_file(source, {0: page_loading(0x42)})
    machine = Machine(path, system_rom=b"\x77" * 2048, console=console)
    machine.run_clocks(100)
    assert machine.registers.d == 0x42
    assert (
        machine.simulation.model.peek(0x00FF, 2) + machine.simulation.model.peek(0x0400, 1)
        == b"\0\x77\x77"
    )


def test_pages_above_0fff_run_and_hide_only_their_own_mirror(source, capsys):
    path = cartridge_file(
        source, {0: b"\xc0\x41\0".ljust(256), 0x41: page_loading(0x42), 0x2C: page_loading(7)}
    )
    machine = Machine(path)
    machine.write_ram(0x0800, b"\x11" * 512)
    machine.run_clocks(100)
    assert machine.registers.d == 0x42
    seen = [
        machine.simulation.model.peek(address, 1) for address in (0x2C01, 0x2D01, 0x4001, 0x0101)
    ]
    assert seen == [b"\7", b"\x11", b"\x11", load_system_rom()[0x101:0x102]]
    command_output(capsys, "trace", path, "--clocks=80", "-o", log := path.with_suffix(".txt"))
    assert "ldi $42" in log.read_text()
    assert "agrees" in command_output(capsys, "check", path, "--clocks=80")

    text = source(command_output(capsys, "disasm", path), "again.asm")
    command_output(capsys, "asm", text, "--full-memory", "-o", again := text.with_suffix(".st2"))
    assert load_cartridge(again).pages == load_cartridge(path).pages
    with pytest.raises(SimulationError, match="above 0FFF cannot be loaded into a design"):
        Machine(path, design=f"{ROOT}/examples/multiplier.py:MultiplyingConsole")


def test_tester_1_gets_its_copy_and_its_references(monkeypatch):
    """The real one is RCA's, so a stand-in takes its checksum."""
    tester = Cartridge(dict(enumerate(blocks(4), 4)))
    monkeypatch.setattr(checksums, "TESTER_1", checksum(tester))
    pages = load_roms(tester, None).pages
    low = load_system_rom()[:1024] + b"".join(blocks(4))
    assert b"".join(pages[n] for n in range(0x20, 0x28)) == low
    assert [pages[n] for n in range(0x40, 0x44)] == blocks(4) and len(pages) == 16


@given(st.sets(st.sampled_from([0, 1, 3, 4, 5, 8, 10, 12, 0x10, 0x24, 0xFF])))
def test_loading_again_changes_nothing(numbers):
    try:
        once = load_roms(Cartridge({n: bytes([n]) * 256 for n in numbers}), None)
    except FirmwareError:
        assert 8 in numbers or 0 not in numbers
    else:
        assert load_roms(*once) == once


def slot(system_rom, number, title):
    game = (b"\x04\x02" + page_loading(number)).ljust(1024)
    return (system_rom[:1024] + game + bytes(512) + title.ljust(512, b"\1")).ljust(4096, b"\x33")


@pytest.fixture
def multicart(source):
    ntsc = load_system_rom()
    slots = {
        0: slot(ntsc, 1, b"one.st2"),
        2: slot(ntsc, 2, b"empty.st2"),
        3: slot(ntsc, 3, b"\x1b"),
    }
    slots[0x7F] = slot(PAL, 4, b"last <b>")
    return source(b"".join(slots.get(n, b"\xff" * 4096) for n in range(128)), "multi.bin")


def test_a_multicart_lists_its_games(multicart, source, capsys):
    rows = [
        re.split(" {2,}", row) for row in command_output(capsys, "info", multicart).splitlines()[1:]
    ]
    assert rows == [
        ["00", "studio2", "one.st2"],
        ["03", "studio2", "(none)"],
        ["7F", "studio3", "last <b>"],
    ]
    packed = source(zipped({"multi.bin": multicart.read_bytes()}), "multi.zip")
    assert load_cartridge(packed, slot=0).title == "one.st2"


@pytest.mark.parametrize(("number", "console", "d"), [(3, "studio2", 3), (0x7F, "studio3", 4)])
def test_a_multicart_plays_the_slot_chosen(multicart, number, console, d, source, capsys):
    script = source("break 404\ncontinue\nregisters\nmemory FFF 1\nmemory A00 1", "commands")
    words = ["debug", multicart, f"--slot={number:x}", f"--console={console}", "--script", script]
    text = command_output(capsys, *words)
    assert f"D={d:02X} " in text and "0FFF  33" in text and "0A00  FF" in text
    assert "warning" not in text


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 1, "is a multicart; choose a game with --slot"),
        (["--slot=1"], 1, "slot 01 is blank"),
        (["--slot=80"], 1, "slots are 00 to 7F"),
        (["--slot=-1"], 2, "hex digits"),
        (["--slot=7f"], 0, "for the Studio III; use --console studio3"),
    ],
)
def test_a_wrong_slot_is_explained(multicart, options, status, message, capsys):
    assert message in command_output(
        capsys, "run", multicart, "--frames=1", *options, status=status
    )


def test_only_a_multicart_has_slots(source):
    with pytest.raises(FirmwareError, match="no multicart"):
        load_cartridge("blackjack", slot=0)
    with pytest.raises(FirmwareError, match="too large"):
        load_cartridge(source(bytes(range(256)) * 2048, "a.bin"), slot=0)
