"""The page and the loader take the same raw files for cartridges."""

import random
from pathlib import Path

import pytest

from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.asm.assemble import bytecode_names
from studio2.firmware.asm.bytecode import entry_points
from studio2.firmware.images.formats import read_raw, write_raw
from studio2.firmware.images.raw_detection import looks_like_cartridge, startup_error

JUDGE = """async (files) => {
  const { canStart, looksLikeCartridge } = await import("./js/files/cartridge-detection.js");
  const { entryPoints } = (await (await fetch("site.json")).json()).constants.files;
  return files.map((text) => {
    const bytes = Uint8Array.fromHex(text), byteAt = (address) => bytes[address - 0x400];
    return [canStart(byteAt), looksLikeCartridge(bytes, byteAt, entryPoints)];
  });
}"""
OPEN_AS_SYSTEM_ROM = """async (files) => {
  const { openFile } = await import("./js/files/rom-files.js");
  const site = await (await fetch("site.json")).json();
  const current = { game: site.games[0], on: "studio2" };
  const fileOf = (text) => new File([Uint8Array.fromHex(text)], "a.bin");
  const open = (text) => openFile(site, current, fileOf(text), true)
    .then(() => false, (error) => error.message.includes("is a cartridge"));
  return Promise.all(files.map(open));
}"""


def cases():
    entry = f"{min(entry_points(bytecode_names())):04X}"
    for line in Path(__file__).with_name("raw_files.txt").read_text().splitlines():
        if words := line.partition("#")[0].replace("ENTRY", entry).split():
            yield bytes.fromhex("".join(words[2:])), [word == "yes" for word in words[:2]]


def judged(file):
    pages = read_raw(file)
    return [startup_error(pages, len(file)) is None, looks_like_cartridge(file, pages)]


def test_the_loader_gives_the_answers_of_the_cases():
    for file, answers in cases():
        assert judged(file) == answers, file.hex()


@pytest.mark.slow
def test_the_page_gives_those_answers_and_the_loaders_for_any_start(blank_page):
    files, answers = map(list, zip(*cases(), strict=True))
    chance = random.Random(1)
    others = [chance.randbytes(chance.choice([1, 2, 3, 9, 130, 1024])) for _ in range(3000)]
    others += [bytes([0xF1, low, 4, 0]) for low in range(256)]
    others += [bytes([chance.choice([4, 0x14, 0x25])]) + chance.randbytes(900) for _ in range(600)]
    answers += map(judged, others)
    assert blank_page.evaluate(JUDGE, [file.hex() for file in files + others]) == answers
    starting, plain = map(sum, zip(*answers, strict=True))
    assert 500 < starting < 3000 and 200 < plain < 1000


@pytest.mark.slow
def test_both_refuse_the_same_files_as_a_system_rom(blank_page, tmp_path):
    def is_refused(file):
        (tmp_path / "a.bin").write_bytes(file)
        try:
            load_system_rom(tmp_path / "a.bin")
        except FirmwareError as error:
            return "is a cartridge" in str(error)
        return False

    chance = random.Random(2)
    files = [file.ljust(size, b"\xff") for file, _ in cases() for size in (1024, 2048)]
    files += [b"\x14" + chance.randbytes(size - 1) for size in (1024, 2048, 3072) * 20]
    files += [load_system_rom(), write_raw(load_cartridge("blackjack").pages)]
    refused = list(map(is_refused, files))
    assert blank_page.evaluate(OPEN_AS_SYSTEM_ROM, [file.hex() for file in files]) == refused
    assert refused[-2:] == [False, True] and 20 < sum(refused) < 80
