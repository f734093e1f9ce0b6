"""A log ends with the step that is in progress."""

from pathlib import Path

import pytest

from studio2.cli import main
from tests.installed import ROOT

HALT = "org 0\n seq\n idl"


@pytest.fixture
def log(source):
    def log(program, *window, name="t.txt"):
        rom = source(f" {program}", "rom.asm")
        assert main(["trace", "none", "--system-rom", str(rom), *map(str, window), "-o", name]) == 0
        return [" ".join(line.split()[2:]) for line in Path(name).read_text().splitlines()[1:]]

    return log


def test_a_program_that_halts(log):
    # IDL is fetched in clock 25, after 9 clocks of initialising and two cycles: 47 more begin.
    assert log(HALT, "--clocks", 400) == [
        "9 0000 7B seq 2 00 0 0 0 1 1",
        "25 0001 00 idl 47 00 0 0 0 1 1 (in progress)",
    ]


def test_a_window_that_lies_within_one_instruction(log):
    [line] = log(HALT, "--from-frame", 2, "--clocks", 400)
    assert " 0001 00 idl " in line and line.endswith("(in progress throughout)")


def test_every_length_of_window_has_each_instruction_that_began_in_it(log):
    program = "org 0\n ldi $5A\n lbr next\nnext: idl"
    steps = {9: "0000 F8 5A ldi $5A", 25: "0002 C0 00 05 lbr next", 49: "0005 00 next idl"}
    for clocks in range(1, 60):
        lines = log(program, "--clocks", clocks)
        begun = [f"{clock} {text} " for clock, text in steps.items() if clock < clocks]
        assert [line[: len(start)] for line, start in zip(lines, begun, strict=True)] == begun
        assert sum("in progress" in line for line in lines) == (clocks > 9 and clocks not in steps)
        if lines:
            cycles = sum(
                int(line[len(at) :].split()[0]) for line, at in zip(lines, begun, strict=True)
            )
            assert cycles == -(-(clocks - 9) // 8)


def test_a_log_of_bytecode(source):
    game = ["trace", str(ROOT / "examples/bounce.asm"), "--bytecode", "--from-frame", "30"]
    assert main([*game, "--frames", "2", "-o", "long.txt"]) == 0
    whole = Path("long.txt").read_text().splitlines()
    clocks = int(whole[3].split()[2]) + 8 - int(whole[1].split()[2])
    assert main([*game, "--trigger", "bytecode", "--clocks", str(clocks), "-o", "short.txt"]) == 0
    *finished, last = Path("short.txt").read_text().splitlines()
    assert finished == whole[:3] and last == f"{whole[3][:89]}       1  (in progress)"


@pytest.mark.parametrize("files", [True, False])
def test_compare_sees_a_halt(log, source, capsys, files):
    programs = {"a": HALT, "b": "org 0\n seq\nloop: br loop"}
    words = []
    for name, program in programs.items():
        log(program, "--clocks", 400, name=f"{name}.txt")
        rom = source(f" {program}", f"{name}.asm")
        words += [f"{name}.txt"] if files else ["--system-rom", str(rom)]
    assert main(["compare", *words]) == 1
    assert "at clock 25: the instruction is 00 in the first, and 30 01" in capsys.readouterr().out


def test_logs_that_end_at_different_clocks_agree(log):
    program = "org 0\n ldi $5A\n seq\n idl"
    log(program, "--clocks", 400, name="long.txt")
    for window in (*(["--clocks", n] for n in range(10, 60, 3)), ["--frames", 1]):
        log(program, *window, name="other.txt")
        assert main(["compare", "long.txt", "other.txt"]) == 0


def test_a_halt_is_compared_with_a_window_that_lies_within_it(log):
    log(HALT, "--frames", 3, name="whole.txt")
    log(HALT, "--from-frame", 1, name="same.txt")
    log("org 0\n seq\n seq\n idl", "--from-frame", 1, name="other.txt")
    assert main(["compare", "whole.txt", "same.txt"]) == 0
    assert main(["compare", "whole.txt", "other.txt"]) == 1
