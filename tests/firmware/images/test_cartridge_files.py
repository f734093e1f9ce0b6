"""One game in every form in which cartridges circulate, and the files that are none."""

import io
import random
import re
import zipfile
import zlib

import pytest

from studio2.cli import main
from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.images.formats import write_hex, write_st2
from studio2.sim import Machine

PAGES = {page: random.Random(page).randbytes(256) for page in (4, 5, 6, 7, 12, 13)}
LOW, HIGH = (b"".join(PAGES[page] for page in pages) for pages in ((4, 5, 6, 7), (12, 13)))
ST2, BLANK = write_st2(PAGES, "Game"), b"\xff" * 256


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(contents := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return contents.getvalue()


FORMS = {
    "GAME.ST2": ST2,
    "st2 in disguise.bin": ST2,
    "miscounted.st2": ST2[:4] + b"\x09" + ST2[5:],
    "trailing.st2": ST2 + bytes(700),
    "long title.st2": ST2[:32] + b"T" * 32 + ST2[64:70] + b"spill" + ST2[75:],
    "raw": LOW + HIGH,
    "flat.Rom": LOW + b"\1" + BLANK[1:] + BLANK * 3 + HIGH + BLANK * 2,
    "hex.rom": write_hex(PAGES).lower(),
    "é.zip": zipped({"d/Game.ST2": ST2, "manual.pdf": bytes(99999), "__MACOSX/d/._Game.ST2": b"x"}),
    "twins.ZIP": zipped({"game.bin": b"other", "game.st2": ST2}),
    "homebrew.zip": zipped({"demo/demo.st2": ST2, "demo/demo.asm.bin": LOW}),
    "start address.hex": write_hex(PAGES).replace(b":00000001FF", b":00040301F8"),
    "cpm.hex": b"\0\0; made by hand\r\n" + write_hex(PAGES).replace(b"01FF", b"0000") + b"\x1a",
    "joined.hex": write_hex(dict([*PAGES.items()][:2])) + write_hex(dict([*PAGES.items()][2:])),
    "whole.bin": load_system_rom()[:1024] + LOW + BLANK * 4 + HIGH + BLANK * 2,
    "nameless.dat": zipped({"GAME": LOW + HIGH}, zipfile.ZIP_STORED),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_has_the_same_pages_and_checksum(source, name, capsys):
    assert load_cartridge(source(FORMS[name], name)).pages == PAGES
    assert main(["info", str(source(FORMS[name], name))]) == 0
    expected = ["pages: 04 05 06 07 0C 0D", "bytes: 1536", f"crc32: {zlib.crc32(LOW + HIGH):08x}"]
    assert capsys.readouterr().out.splitlines()[1:4] == expected


@pytest.mark.parametrize(
    ("layout", "pages"), [("0A00", "07 0A 0B"), ("0c00", "07 0C 0D"), ("flat", "06 07")]
)
def test_the_layout_can_be_chosen(source, layout, pages, capsys):
    assert main(["info", str(source(LOW + HIGH, "a.bin")), "--layout", layout]) == 0
    assert f"{pages}\nbytes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.zip", zipped({"a.st2": ST2, "b.st2": ST2}), "holds 2 ROM images"),
        ("a.zip", zipped({"a.txt": b"a", "b.pdf": b"b"}), "holds no .st2"),
        ("a.zip", zipped({}), "holds no .st2"),
        ("a.zip", zipped({"a.st2": ST2})[:900], "damaged or cut short"),
        ("a.zip", zipped({"a.bin": bytes(50_000_000)}), "over 64 KB"),
        ("a.zip", zipped({"a.bin": zipped({"a.st2": ST2})}), "another zip"),
        ("a.zip", zipped({"a.bin": LOW}, zipfile.ZIP_BZIP2), "unusual way"),
        ("a.zip", zipped({"a.bin": b""}), "empty"),
        ("a.bin", load_system_rom()[:1024], "--system-rom"),
        ("a.zip", zipped(dict.fromkeys(map(str, range(20_001)), b"")), "over 20,000 files"),
        ("a.bin", b"NES\x1a" + LOW, "for the NES"),
        ("a.ch8", LOW, "for CHIP-8"),
        ("a.sc8", b"\0\xff\x12\2", "for SUPER-CHIP"),
        ("a.zip", zipped({"a.xo8": LOW}), "for XO-CHIP"),
        ("a.st2", b"404: Not Found", "no .st2 header"),
        ("a.hex", b"404: Not Found", "not Intel HEX"),
        ("a.bin", b"404: Not Found", "does not look like a cartridge"),
        ("a.s", "; café\n ldi 1".encode(), "ends in .asm"),
        ("a.s", " ldi 1".encode("utf-16"), "ends in .asm"),
        ("list.txt", "Молоко\nХлеб\n".encode("cp1251"), "not a cartridge"),  # noqa: RUF001
        ("game.dat", LOW, "not a cartridge"),
        ("LICENSE", b"BSD 2-Clause License\n" * 60, "not a cartridge"),
        ("a.zip", zipped({"list.txt": LOW}), "not a cartridge"),
        ("a.bin", b"\xff\xd8\xff\xe0\0\x10JFIF" + LOW, "a picture"),
        ("a.jpg", LOW, "not a cartridge"),
        ("a.st2", ST2[:-256], "cut short before page 0D"),
        ("a.st2", ST2[:4] + b"\6" + ST2[5:], "lists page 0D but does not count it"),
        ("a.st2", ST2[:65] + b"\4" + ST2[66:], "two different pages 04"),
        ("a.hex", write_hex({4: BLANK}) + write_hex({4: bytes(256)}), "overlap"),
        ("a.hex", write_hex({4: BLANK}) + write_hex({5: BLANK})[:-12], "cut short"),
        ("a.hex", write_hex({4: BLANK}).replace(b":00000001FF", b":00040301F9"), "checksum"),
        ("a.bin", LOW * 4, "another machine"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_cartridge_is_named(source, name, contents, cause):
    with pytest.raises(FirmwareError, match=cause):
        load_cartridge(source(contents, name))


def test_mames_four_chips_are_joined_in_order(source):
    chips = {f"{name}.ic{11 + n}": bytes([n]) * 512 for n, name in enumerate("dcba")}
    packed = zipped(dict(reversed(chips.items())) | {"readme.txt": b"hello"})
    assert load_system_rom(source(packed, "set.zip")) == b"".join(chips.values())


def test_a_whole_image_runs_its_own_system_rom(source, capsys):
    image = bytes.fromhex("C00400").ljust(1024, b"\0") + bytes.fromhex("F842 7B 00").ljust(
        3072, b"\xff"
    )
    machine = Machine(path := source(image, "whole.bin"))
    machine.run_clocks(200)
    assert (machine.registers.d, machine.registers.q) == (0x42, 1)
    assert (
        main(["trace", str(path), "--clocks", "99", "-o", str(log := path.with_suffix(".txt"))])
        == 0
    )
    assert "lbr $0400" in log.read_text()
    with pytest.raises(FirmwareError, match="without --system-rom"):
        load_system_rom(path)


@pytest.mark.parametrize("command", ["info", "run --frames 1", "disasm", "check --clocks 1"])
@pytest.mark.parametrize(
    ("name", "contents", "warning"),
    [
        ("a.hex", write_hex({6: BLANK}), "studio2: warning: .*nothing at 0400"),
        (
            "a.asm",
            " dw 0\n org $0800\n db 0",
            ".*a.asm:3:1: warning: the zeros from 0800 only reserve room",
        ),
    ],
    ids=["hex", "source"],
)
def test_every_command_shows_the_warnings(source, command, name, contents, warning, capsys):
    assert main([*command.split(), str(source(contents, name))]) == 0
    assert re.match(warning, capsys.readouterr().err)
