"""A raw file in the wrong place is refused, where its first instructions show that."""

import pytest

from studio2.cli import main
from studio2.firmware import FirmwareError, assemble, load_cartridge, load_system_rom
from studio2.firmware.images.formats import write_raw
from studio2.firmware.images.roms import load_roms
from tests.installed import ROOT

BLINK = bytes.fromhex("7B F840 FF01 3A03 7A 3000")  # for an ELF


@pytest.mark.parametrize("command", ["run --frames 1", "info", "disasm"])
def test_an_elfs_program_is_refused_in_one_line(source, command, capsys):
    assert main([*command.split(), str(source(BLINK, "blink.bin"))]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "does not look like a cartridge" in line and "--layout" in line


@pytest.mark.parametrize(
    "start", ["F809 B1", "90B1 B2 F8 F8 10", "7100 F800", "C0 8000", "E2 6101 1C00"]
)
def test_whole_pages_are_refused_only_where_bytecode_would_run(source, start):
    path = source(bytes.fromhex(start).ljust(256, b"\0"), "a.bin")
    with pytest.raises(FirmwareError, match="does not look like"):
        load_roms(path, None)
    with pytest.raises(FirmwareError, match="does not look like"):
        load_roms(path, load_system_rom())
    pages = load_cartridge(path).pages
    assert load_roms(path, bytes(1024)).pages == load_roms(path, None, layout="0c00").pages == pages


@pytest.mark.parametrize(
    "start", ["0402 D4", "6A01 2368 F8", "A9FF 02F2", "E0 4005 FFFF", "5000 C0"]
)
def test_any_sound_start_is_taken_whatever_follows(source, start):
    assert load_roms(source(bytes.fromhex(start) + BLINK, "a.bin"), None).pages


def test_a_layout_overrules_the_name_and_the_start(source):
    assert load_cartridge(source(BLINK, "a.dat"), layout="flat").pages[4].startswith(BLINK)


@pytest.mark.parametrize("game", ["blackjack", "blackjack-paddle", ROOT / "examples/bounce.asm"])
def test_a_cartridge_is_no_system_rom(source, game):
    path = source(write_raw(load_cartridge(game).pages).ljust(2048, b"\xff"), "a.bin")
    with pytest.raises(FirmwareError, match=r"is a cartridge.*leave out --system-rom"):
        load_system_rom(path)


@pytest.mark.parametrize(
    "start", ["15 3000", "69 3001", "69 F8 04 04 B1", "7B 00", "C0 0400", "71 00", "90 B1 1404"]
)
def test_machine_code_is_one(source, start):
    image = bytes.fromhex(start).ljust(1024, b"\xff")
    assert load_system_rom(source(image, "a.rom")) == image


def test_a_system_rom_needs_a_raw_name_unless_it_is_known(source):
    with pytest.raises(FirmwareError, match="not a system ROM"):
        load_system_rom(source(b"milk\n".ljust(1024), "list.txt"))
    assert load_system_rom(source(load_system_rom(), "chip.q003")) == load_system_rom()


@pytest.mark.parametrize("origin", [0, 0x400, 0xFFF6])
def test_disasm_takes_any_program_with_an_origin(source, origin, capsys):
    assert main(["disasm", str(source(BLINK, "blink.bin")), "--origin", f"{origin:04X}"]) == 0
    text = capsys.readouterr().out
    assert ["seq", ";", f"{origin:04X}"] in [line[8:].split()[:3] for line in text.splitlines()]
    assert assemble(source(text), full_memory=True).memory == dict(enumerate(BLINK, origin))
    assert main(["disasm", str(source(BLINK, "blink.bin")), "--origin", "FFF7"]) == 2
