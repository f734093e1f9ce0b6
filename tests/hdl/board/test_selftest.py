"""The real `studio2 selftest`, on simulated boards that are sound and that are not."""

import itertools
import re

import pytest

from studio2.cli import main
from studio2.constraints.link.serial_link import SerialLink
from studio2.firmware import load_cartridge, load_system_rom

from . import faults
from .rig import FRAME, KEYS, Rig, compile_system, contact

pytestmark = pytest.mark.slow

PARTS = ("cable", "keys", "CPU", "RAM", "picture", "sound")


@pytest.fixture
def selftest(plug, capsys):
    """Returns the text of each part that failed, and the parts that were not tested."""

    def selftest(port):
        status = main(["selftest", "--port", port.port])
        said = capsys.readouterr()
        heading, *lines, verdict = said.out.splitlines()
        rows = [line.split(maxsplit=2) for line in lines]
        failed = {part: text for part, outcome, text in rows if outcome == "FAIL"}
        assert port.port in heading and tuple(row[0] for row in rows) == PARTS
        assert (status, verdict) == ((1, "FAIL") if failed else (0, "PASS"))
        assert all(part in said.err.splitlines()[-1] for part in failed)
        return failed, {part for part, outcome, _ in rows if outcome == "-"}

    return selftest


def faulty(system, *planted):
    rig = Rig(system)
    rig.faults = faults.switches(*planted)
    return rig


def test_a_sound_board_passes_in_4_kb_blocks_and_gets_its_game_back(rig, plug, selftest):
    rig.run(8 * FRAME)  # so that no register is as at power-on
    rig.receive()
    port = plug(rig, block=4096)
    assert selftest(port) == ({}, set())
    link = SerialLink(port.port)
    assert link.holds(load_cartridge())
    link.close()


def test_the_board_gets_its_game_back_after_ctrl_c(rig, plug, monkeypatch):
    def interrupt(examination):
        raise KeyboardInterrupt

    monkeypatch.setattr("studio2.cli.selftest_runner.SelfTest.run", interrupt)
    port = plug(rig)
    assert main(["selftest", "--port", port.port]) == 130
    link = SerialLink(port.port)
    assert link.holds(load_cartridge())
    link.close()


def test_a_wrong_instruction_is_named(faulty_system, plug, selftest):
    failed, untested = selftest(plug(faulty(faulty_system, faults.adi_does_nothing)))
    assert list(failed) == ["CPU"] and not untested
    assert re.match(r"cpu.d is \w+, not \w+, in clock \d+, after `adi \$C7`", failed["CPU"])


def test_four_faults_at_once_are_told_apart(faulty_system, plug, selftest):
    planted = (faults.one_operand_is_ignored, faults.ram_bit_is_stuck)
    planted += (faults.picture_byte_is_stuck, faults.tone_is_cut)
    failed, _ = selftest(plug(faulty(faulty_system, *planted), block=4096))
    assert list(failed) == ["CPU", "RAM", "picture", "sound"]
    assert "arithmetic" in failed["CPU"]
    assert failed["RAM"] == "the byte at 09C5 reads back with bits 00001000 wrong"
    assert re.search(r"first at x = (1[6-9]|2[0-3]) in line 77$", failed["picture"])
    assert "high part of period 2" in failed["sound"]


def test_a_dead_video_pin_a_stuck_key_and_a_bad_cable(faulty_system, plug, selftest):
    rig, calls = faulty(faulty_system, faults.video_pin_is_stuck), itertools.count()
    rig.contacts = contact("B7")
    port = plug(rig)
    port.garble = lambda data: data[1:] if next(calls) % 101 == 100 else data
    failed, untested = selftest(port)
    assert list(failed) == ["cable", "keys", "picture"] and untested == {"sound"}
    assert "B7" in failed["keys"] and failed["picture"].startswith("video is 0, not 1")


def test_a_stuck_clear_button(rig, plug, selftest):
    rig.buttons = 1 << KEYS.index("CLEAR")
    failed, untested = selftest(plug(rig))
    assert "CLEAR is down" in failed["CPU"] and untested == set(PARTS) - {"CPU"}


def test_another_system_rom_is_refused_before_the_board_is_changed(link, tmp_path, capsys):
    (rom := tmp_path / "other.rom").write_bytes(load_system_rom()[:-1] + b"?")
    sent = []
    link.damage = lambda data: sent.append(data) or data
    assert main(["selftest", "--port", link.port, "--system-rom", str(rom)]) == 1
    assert "another system ROM" in capsys.readouterr().err and b"S2\1C" not in b"".join(sent)


def test_a_bitstream_with_no_analyser_lacks_only_that(tmp_path, plug, capsys, monkeypatch):
    monkeypatch.setattr("studio2.constraints.link.analyser._REPLY_TIMEOUT_FRAMES", 4)
    system = compile_system(load_system_rom(), load_cartridge().pages, tmp_path, sample_memory=None)
    port = plug(Rig(system))
    for command in (["selftest"], ["trace", "blackjack-paddle", "-o", str(tmp_path / "t.vcd")]):
        assert main([*command, "--port", port.port]) == 1
        [line] = (line for line in capsys.readouterr().err.splitlines() if "studio2:" in line)
        assert "no logic analyser" in line and "studio2 flash" in line
    assert not (tmp_path / "t.vcd").exists()

    link = SerialLink(port.port)
    assert link.holds(load_cartridge())
    link.load(load_cartridge("blackjack-paddle"))
    link.close()
