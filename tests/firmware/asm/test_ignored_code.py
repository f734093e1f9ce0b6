"""No line of a source is dropped in silence, in any syntax."""

import random

import pytest

from studio2.cli import main
from studio2.firmware import FirmwareError, assemble

from .test_assembler import code

SYNTAXES = ("studio2", "asmx", "a18")


def test_a_bare_end_does_not_cut_the_program_short(source, capsys):
    path = source(" ldi 1\nend\n ldi 2\n br $\n")
    assert main(["asm", str(path), "-o", str(path.with_suffix(".hex"))]) == 1
    assert capsys.readouterr().err.splitlines() == [
        f"{path}:2:1: error: this END would drop the code at {path}:3; "
        "add a colon if it is a label, or else indent it"
    ]
    assert not path.with_suffix(".hex").exists()


@pytest.mark.parametrize(
    ("syntaxes", "text", "cause"),
    [
        ("studio2", " seq\n.end\n ; why\n\nnext: req", "would drop the code at .*:6"),
        ("studio2", " seq\n\fend\n some words\n req", "would drop the code"),
        ("studio2", "m macro\n seq\nend\n req\n endm\n m", "would drop the code"),
        ("studio2", " seq\nend req", "would drop this req"),
        ("studio2", " seq\n end ldi 1", "would drop this ldi"),
        ("studio2 asmx", "m macro\n seq\n endm req\n m", "(?i)would drop this req"),
        ("studio2 asmx", " seq\na macro\n req\nb macro\n nop\n endm", "has no ENDM"),
        ("studio2", " seq\nm\nm macro\n req\n endm", "macro is defined further down"),
        ("studio2", "m macro a, a\n db a\n endm\n m 1, 2", "same name"),
        ("asmx a18", " ldi 1\nseq\n req", "seq is in column 1"),
        ("asmx a18", "add: seq\nbr add", "br is in column 1"),
        ("asmx a18", " if 0\n seq\nelse\n req\n ENDIF\n nop", "else is in column 1"),
        ("asmx a18", " if 1\n seq\nelse\n req\n ENDIF", "else is in column 1"),
        ("a18", " seq\nretn", "retn is in column 1"),
        ("asmx", "m macro\n seq\n endm\n req\nm", "m is in column 1"),
        ("asmx", " if 1\n seq\n endif req", "ENDIF would drop this REQ"),
        ("asmx", " if 1\n seq\n else req\n endif", "ELSE would drop this REQ"),
        ("studio2 asmx", " if 1\n seq\n else\n req\n else\n nop\n endif", "already has an ELSE"),
        ("a18", ' incl "ends.inc"\n req', "it ends the whole source"),
        ("studio2 asmx a18", " ldi 1\n org 401h\n seq", "0401 is already filled"),
        ("studio2 asmx a18", " byte 1, 2, 3\n org 402h\n byte 9", "0402 is already filled"),
        ("studio2 asmx a18", " seq\n org 800h\n byte 0, 3", "0801 is not in ROM"),
        ("studio2 asmx a18", " seq\n org 1000h\n idl", "1000 is not in ROM"),
        ("studio2 asmx a18", " seq ; one\f req", "part of a comment"),
        ("studio2 asmx a18", " seq ; one\u2028two: req", "part of a comment"),
        ("studio2 asmx a18", " seq\n\x1a req", "unexpected|expected a label"),
        ("studio2 asmx a18", " seq req", "no operand|unexpected"),
        ("studio2 asmx a18", " ldi 1 2", "unexpected"),
        ("studio2 asmx a18", " seq\n if 0\n req", "has no ENDI"),
    ],
)
def test_what_would_be_lost_is_an_error(source, syntaxes, text, cause):
    source(" seq\n end", "ends.inc")
    for syntax in syntaxes.split():
        path = source(" org 400h\n" + text.replace("ENDIF", "endi" if syntax == "a18" else "endif"))
        with pytest.raises(FirmwareError, match=cause):
            assemble(path, syntax=syntax)


@pytest.mark.parametrize(
    ("syntaxes", "text", "expected", "warning"),
    [
        ("studio2 asmx a18", "go seq\n end go\n; over\n\n end\n\x1a", "7B", None),
        ("studio2 asmx a18", " seq\nend\n", "7B", None),
        ("studio2 asmx a18", " seq\n end\n req", "7B", "main.asm:4 is ignored"),
        ("studio2", " seq\nend\n Some notes", "7B", "main.asm:4 is ignored"),
        ("studio2", "add: seq\n end add", "7B", None),
        ("studio2 asmx", "m macro\n seq\n endm m\n m", "7B", None),
        ("studio2", "m macro\n br .x\n.x endm\n seq\na m\nb m", "7B 3003 3005", None),
        ("studio2", "m macro\n br over\nover: endm\n seq\n m", "7B 3003", None),
        ("studio2", "m macro\n seq\nunused: endm\n m\n m", "7B 7B", None),
        ("studio2", "\fgo: seq ; a\fb\n\fon br go", "7B 3000", None),
        ("asmx a18", "ret\n br ret\nseq:\ntext\nadd req", "3000 7A", None),
        ("asmx", " ds 4, $FF\n org $401\n seq", "FF 7B FF FF", "already filled"),
        ("asmx a18", " seq\n org 400h\n seq", "7B", "already filled"),
        ("studio2 asmx a18", " seq\n org 800h\n byte 0, 0", "7B", "only reserve room"),
        ("studio2", ' title "a"\n title "b"\n seq', "7B", "replaces the title"),
    ],
)
def test_what_is_meant_assembles(source, syntaxes, text, expected, warning):
    for syntax in syntaxes.split():
        program = assemble(source(f" org 400h\n{text}"), syntax=syntax)
        assert code(program) == bytes.fromhex(expected)
        assert [warning in line for line in program.warnings] == [True] * bool(warning)


BARE = {"seq": 0x7B, "req": 0x7A, "nop": 0xC4, "shr": 0xF6, "sav": 0x78, "ret": 0x70}


def add_typo(lines, chance):
    """One of the slips that people and editors make."""
    at = chance.randrange(1, len(lines))
    match chance.randrange(6):
        case 0:
            lines[at] = lines[at].lstrip()
        case 1:
            lines.insert(
                at, chance.choice(["end", "END", ".end", " end", "\fend", "end ; a label"])
            )
        case 2:
            lines[at] = chance.choice(["end", " end", "\f", "\x1a", "\v"]) + lines[at]
        case 3:
            joint = chance.choice(["", "\f", "\v", "\u2028", " ; a\f", " ; a\u2029", " ; a\r"])
            lines[at - 1 : at + 1] = [lines[at - 1] + joint + lines[at]]
        case 4:
            lines.insert(
                at, chance.choice([" if 0", "m macro", " else", " endm", "m macro\nn macro"])
            )
        case 5:
            lines.insert(at, f" org 0{chance.choice([0x400, 0x401, 0x500, 0x800, 0x1000]):X}h")


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_after_any_slips_each_instruction_is_assembled_or_something_is_said(source, syntax):
    outcomes = set()
    for seed in range(400):
        chance = random.Random(seed)
        wanted = [(f" {name}", [BARE[name]]) for name in chance.sample(sorted(BARE), 3)]
        wanted += [(f" ldi {n}", [0xF8, n]) for n in range(3)]
        chance.shuffle(wanted)
        lines = [" org 400h", *(line for line, _ in wanted)]
        for _ in range(chance.randint(1, 2)):
            add_typo(lines, chance)
        try:
            program = assemble(source("\n".join(lines)), syntax=syntax)
        except FirmwareError:
            outcomes.add("refused")
            continue
        is_whole = sorted(code(program)) == sorted(byte for _, each in wanted for byte in each)
        outcomes.add("whole" if is_whole else "ended")
        if not is_whole:  # only an END that is plainly a directive may leave code out
            assert any("because of this END" in line for line in program.warnings), lines
    assert outcomes == {"refused", "whole", "ended"}
