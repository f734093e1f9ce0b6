"""The bytecode's names, its disassembly and its log, against the manual's tables."""

import random
import re

import pytest

from studio2.cli import main
from studio2.firmware import Cartridge, FirmwareError, assemble, load_cartridge
from studio2.firmware.asm import bytecode
from studio2.firmware.asm.assemble import bytecode_names
from studio2.firmware.asm.disassemble_bytecode import disassemble_bytecode
from studio2.firmware.cartridge import paginate, split_pages
from studio2.firmware.images.builtin_roms import builtin_program
from studio2.sim import Machine
from tests.installed import ROOT

MANUAL = (ROOT / "docs/bytecode.md").read_text("utf-8")
ENTRIES = re.findall(r"^\| `(rom_\w+)` \| `(\w{4})` \|.*\|(.*)\|$", MANUAL, re.MULTILINE)
INCLUDE = ' include "bytecode.inc"\n'
BOUNCE = ROOT / "examples/bounce.asm"
OPERANDS = {"x": "V3", "y": "VA", "kk": "$5C", "n": "7", "address": "$0642", "near": "$0421"}
DIGITS = {"x": "3", "y": "A", "kk": "5C", "n": "7", "mmm": "642", "aa": "21"}


def instructions():
    """Each in the manual, with operands filled in, and its bytes."""
    for text, code in re.findall(
        r"^\| `(?!rom_)([a-z][^`]*)` \| `(\w{2,4})` \|", MANUAL, re.MULTILINE
    ):
        name, _, operands = text.partition(" ")
        line = f"{name} {', '.join(OPERANDS[each] for each in operands.split(', ') if each)}"
        yield line.strip(), bytes.fromhex(re.sub("mmm|aa|kk|[xyn]", lambda m: DIGITS[m[0]], code))


def test_every_instruction_has_the_manuals_name_both_ways(build):
    found = list(instructions())
    for line, code in found:
        assert bytes(build(f"{INCLUDE} {line}").memory.values()) == code, line
        assert bytecode.decode(0x400, code + b"\0").text() == line
    names = {
        bytecode.decode(0, n.to_bytes(2, "big")).mnemonic
        for n in range(0x10000)
        if n & 0xFF < 0x10 or n >> 12 == 15
    }
    assert names - {"db"} == {line.split()[0] for line, _ in found}


def test_every_entry_point_has_the_manuals_name_and_the_roms_address():
    entries = {int(address, 16): name for name, address, _ in ENTRIES}
    assert entries == bytecode.entry_points(bytecode_names())
    timed = re.findall(r"`(0[23]\w\w)`", MANUAL.split("## Timing")[1])
    assert {int(address, 16) for address in timed} == set(entries)
    labels = builtin_program("system").symbols | {"nothing": 0x208}
    assert all(labels[name.removeprefix("rom_")] == address for address, name in entries.items())


@pytest.mark.parametrize(("name", "address", "changes"), ENTRIES, ids=[row[0] for row in ENTRIES])
def test_an_entry_point_changes_no_more_than_the_manual_says(run, name, address, changes):
    call = address if name in ("rom_erase", "rom_roll") else f"2{address[1:]}"
    console = run(f"{'A9FF' if name == 'rom_erase' else 'A640'} 0703 {call}", data={0x7F8: "0702"})
    console.go()
    console.let(
        V0=2, V1=200, V2=0x50, V3=0x33, V4=4, V5=5, V6=6, V7=7, V8=8, V9=1, VA=1, VB=9, VC=2
    )
    before, index = console.ram[0xC0:0xD0], console.index
    assert console.go() == (None if name == "rom_game_over" else 2)
    changed = {f"V{n:X}" for n in range(16) if console.ram[0xC0 + n] != before[n]}
    changed |= {"I"} if console.index != index else set()
    assert changed <= set(changes.replace(",", " ").split()) or name == "rom_game_over"


def test_a_file_of_that_name_beside_the_source_comes_first(source):
    source("goto = 7", "bytecode.inc")
    assert assemble(source(f"{INCLUDE} db goto")).memory == {0x400: 7}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("let 16, 1", "no variable"),
        ("sum V1, SCORES", "no variable"),
        ("offset V0, 1", "cannot change V0"),
        ("random V0, 1", "cannot set V0"),
        ("goto $1000", "only 0000-0FFF"),
        ("if_set V1, $0500", "cannot leave its page"),
        ("if_key 16, $0400", "keys are"),
        ("put_step 16, 0", "0 to 15"),
    ],
)
def test_what_would_be_another_instruction_is_refused(build, line, message):
    with pytest.raises(FirmwareError, match=f"main.asm:2:1: error: .*{message}"):
        build(f"{INCLUDE} {line}")


@pytest.mark.parametrize("seed", range(25))
def test_any_cartridge_assembles_back_from_its_bytecode(build, seed):
    chance = random.Random(seed)
    image = bytearray(chance.randbytes(512))
    for at in range(0, 512, 2):  # so that most jumps stay inside it
        image[at] = image[at] & 0xF1 | 4 if image[at] < 0x30 else image[at]
    pages = split_pages(bytes(image), 4)
    assert paginate(build(disassemble_bytecode(Cartridge(pages), "studio2")).memory) == pages


def test_disassembly_tells_the_two_languages_and_data_apart(source, capsys):
    code = " native sub\n when V1, 2\n goto last\n return\nlast: native main\n db $60, 1\n"
    code += "sub: inc rc\n sep r4\nmain: plo r4\n sep r4"
    assert main(["disasm", str(source(INCLUDE + code)), "--bytecode"]) == 0
    words = re.findall(r"^(?:L\w+:)? +(\w+).*;", capsys.readouterr().out, re.MULTILINE)
    assert " ".join(words[:11]) == "native when goto return native db inc sep plo sep db"


def test_a_log_has_each_instruction_once_with_the_manuals_cycles(
    source, tmp_path, pytestconfig, documented_cycles
):
    code = (
        "top: let V0, 3\n.loop: offset V1, 5\n native sub\n repeat .loop\n point $0642\n goto top\n"
    )
    words = [
        "trace",
        str(source(f"{INCLUDE}{code}sub: sep r4")),
        "--trigger",
        "top",
        "--frames",
        "9",
    ]
    words += ["--system-rom", rom] if (rom := pytestconfig.getoption("system_rom")) else []
    log = tmp_path / "log.txt"
    assert main([*words, "--bytecode", "-o", str(log)]) == 0
    rows = [
        (line[65:89].split()[0], *line[89:].split()) for line in log.read_text().splitlines()[1:]
    ]
    one_round = ["let", *["offset", "native", "repeat"] * 3, "point", "goto"]
    assert len(rows) > 150 and [row[0] for row in rows] == (one_round * 30)[: len(rows)]
    offsets = [row for row in rows if row[0] == "offset"]
    assert [row[2] for row in offsets[:3]] == ["V1=05", "V1=0A", "V1=0F"]
    assert min(int(row[1]) for row in offsets) == documented_cycles("7xkk") and "I=0642" in rows[10]


def test_a_rom_without_this_bytecode_is_not_shown_as_having_it(source, capsys):
    rom = source(" org 0\n ldi 4\n phi r5\n ldi <go\n plo r4\n sep r4\ngo: lda r5\n br go")
    assert main(["trace", "--system-rom", str(rom), "--bytecode", "-o", "-"]) == 1
    assert "does not run the Studio II's bytecode" in capsys.readouterr().err


def test_the_manuals_examples(source):
    first, *_ = re.findall(r"```asm\n(.*?)```", MANUAL, re.DOTALL)
    machine = Machine(source(first), keys="A5@60,A5@100,A5@140")
    machine.run_frames(200)
    assert machine.read_ram(0x0881, 1) == b"\3" and "#" in machine.picture.rows()[3]

    machine = Machine(BOUNCE, keys="A8@150:60")
    machine.run_frames(900)
    assert 4 <= machine.read_ram(0x0881, 1)[0] < 12
    assert len(load_cartridge(BOUNCE).pages) == 1
