import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.firmware import FirmwareError, assemble

# The datasheet's opcode map, row by row.
ROWS = {
    0x30: "BR BQ BZ BDF B1 B2 B3 B4 NBR BNQ BNZ BNF BN1 BN2 BN3 BN4",
    0x70: "RET DIS LDXA STXD ADC SDB SHRC SMB SAV MARK REQ SEQ ADCI SDBI SHLC SMBI",
    0xC0: "LBR LBQ LBZ LBDF NOP LSNQ LSNZ LSNF LSKP LBNQ LBNZ LBNF LSIE LSQ LSZ LSDF",
    0xF0: "LDX OR AND XOR ADD SD SHR SM LDI ORI ANI XRI ADI SDI SHL SMI",
}
WITH_REGISTER = "LDN INC DEC - LDA STR - - GLO GHI PLO PHI - SEP SEX"


def code(program):
    return bytes(byte for _, byte in sorted(program.memory.items()))


def test_every_opcode(build):
    lines = {"IDL": [0x00], "IRX": [0x60], "SKP": [0x38], "RSHR": [0x76], "RSHL": [0x7E]}
    for base, names in ROWS.items():
        for opcode, name in enumerate(names.split(), base):
            if base == 0x30:
                lines[f"{name} $0412"] = [opcode, 0x12]
            elif name.startswith("LB"):
                lines[f"{name} $1234"] = [opcode, 0x12, 0x34]
            elif name.endswith("I"):
                lines[f"{name} $56"] = [opcode, 0x56]
            else:
                lines[name] = [opcode]
    for row, name in enumerate(WITH_REGISTER.split()):
        if name != "-":
            lines |= {f"{name} R{n:X}": [16 * row + n] for n in range(row == 0, 16)}
    for port in range(1, 8):
        lines |= {f"OUT {port}": [0x60 + port], f"INP {port}": [0x68 + port]}
    assert {expected[0] for expected in lines.values()} == set(range(256)) - {0x68}
    assert list(code(build("\n".join(lines)))) == [b for each in lines.values() for b in each]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("db 10, $1f, 0x1F, 1Fh, #1F, %101, 0b101, 101b, 0BH, 'A'", "0a 1f1f1f1f 050505 0b 41"),
        (
            "db 1 + 2 * 3, (1 + 2) * 3, 7 % 4, 1 << 2 + 1, -1, ~1, !5, 2 < 3",
            "07 09 03 08 ff fe 00 01",
        ),
        ("x = $1234\n db <x, >x, low(x), HIGH(x), A.0(x), A.1(x + $100)", "34 12 34 12 34 13"),
        ("db \"a;b\", 'it''s' ; \"", "61 3b 62 69 74 27 73"),
        ("dw $1234, $, *", "1234 0400 0400"),
        ('pixels "#..#", "#.......#"', "90 80 80"),
        ("db a\na = b + 1\nb equ end_ - $400\nend_:", "02"),
        ("one: br .x\n.x: nop\ntwo br .x\n.x: br one.x", "3002 c4 3005 3002"),
        ("  .ORG $400\nLoop: Br loop\n  .db 1\n  .end\n  nonsense", "3000 01"),
        ("if 0\n db 1\n if 1\n db 2\n else\n db 3\n endif\n else\n db 4\n endif", "04"),
        ("glo r10\n glo ra\n glo 10\nme = r10\n glo me", "8a8a8a8a"),
        ("m macro to\n.x: br .x\n br to\n endm\na: m .x\n.x: m a", "3000 3004 3004 3000"),
        ("n macro k\n if k\n db k\n n (k - 1)\n endif\n endm\n n 3", "03 02 01"),
    ],
)
def test_syntax(build, text, expected):
    assert code(build(text)) == bytes.fromhex(expected)


def test_org_ds_and_align_move_the_address(build):
    program = build(" org $800\nv: ds 3\nw: ds 1\n org $C01\n db 1\n align 16\n db <w")
    assert program.memory == {0xC01: 1, 0xC10: 3}
    assert program.symbols == {"v": 0x800, "w": 0x803}


def test_a_short_branch_belongs_to_its_operands_page(build):
    assert build(" org $4FF\n br $510").memory == {0x4FF: 0x30, 0x500: 0x10}
    assert build(" org $4FE\n br $410").memory == {0x4FE: 0x30, 0x4FF: 0x10}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (" org $4FE\n br $500", "2:5", "short branch in page 04 cannot reach 0500"),
        (" org $4FF\n br $410", "2:5", "short branch in page 05"),
        ("start: nop\n br strat", "2:5", "unknown name strat; did you mean start?"),
        (" org $7FF\n nop\n nop", "3:1", "ROM is full at 0800"),
        (" org $7FF\n ldi 1", "2:1", "ROM is full at 0800"),
        (" org 0\n nop\n org $7FF\n dw 1", "4:1", "system ROM has 0000-07FF"),
        (" org $FFF\n dw 1", "2:1", "ROM is full at 1000"),
        (" nop\n org $400\n nop", "3:1", "0400 is already filled"),
        ("a: nop\nA: nop", "2:1", "already defined"),
        (" ldi 256", "1:6", "out of range for a byte"),
        (" ldn r0", "1:6", "IDL"),
        (" out 8", "1:6", "out of range for a port"),
        (" ldi", "1:2", "takes one operand"),
        (" nop 1", "1:6", "takes no operand"),
        (" mov r1", "1:2", "MOV is no instruction"),
        (" db 1 / 0", "1:7", "cannot work out"),
        (" db 1 << 99999999", "1:7", "at most 32 bits"),
        (" db 1,,2", "1:7", "operand is missing"),
        (' db "open', "1:5", "never ends"),
        (" db 12x", "1:5", "not a number"),
        (" db " + "(" * 99 + "1" + ")" * 99, "1:38", "nest at most 32"),
        ("a = a\n nop", "1:1", "in terms of itself"),
        (" org later\nlater = $400\n nop", "1:6", "defined on an earlier line"),
        (' assert 1 == 2, "too big"\n nop', "1:9", "too big"),
        (' include "main.asm"', "1:1", "nest at most 32"),
        (' include "missing.inc"', "1:10", "cannot read"),
        ("m macro\n m\n endm\n m", "4:1", "nest at most 32"),
        ("m macro a\n m a a a\n endm\n m 1", "4:1", "grows past"),
        ("m macro a\n ldi a\n endm\n m 999", "4:1", "in the macro at"),
        (" nop\nm macro", "2:1", "no ENDM"),
        (" nop\n if 1", "2:1", "no ENDIF"),
    ],
)
def test_errors_name_the_place_and_the_cause(source, text, place, cause):
    path = source(text)
    with pytest.raises(FirmwareError) as caught:
        assemble(path)
    assert str(caught.value).startswith(f"{path}:{place}: error: ")
    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)


def test_all_errors_come_at_once_and_name_the_included_file(source):
    source(" nop\n ldi x", "sub dir/é.inc")
    with pytest.raises(FirmwareError) as caught:
        assemble(source(' include "sub dir/é.inc"\n ldi y'))
    first, second = str(caught.value).splitlines()
    assert "é.inc:2:6" in first
    assert "main.asm:2:6" in second


def test_macros_that_multiply_hit_the_limit(build):
    levels = "".join(f"m{n + 1} macro\n" + f" m{n}\n" * 9 + " endm\n" for n in range(9))
    with pytest.raises(FirmwareError, match="expands to over"):
        build("m0 macro\n" + " ds 0 + 0 + 0 + 0 + 0 + 0 + 0 + 0\n" * 9 + f" endm\n{levels} m9")


def test_a_long_file_is_refused_unless_it_ends_early(build):
    with pytest.raises(FirmwareError, match="over 400,000 lines and tokens"):
        build(" nop" + "\n" * 500_000)
    assert code(build(" nop\n end" + "\n" * 500_000)) == code(build(" nop ; " + "a, " * 300_000))


def test_a_long_chain_of_forward_constants(build):
    chain = "".join(f"c{n} = c{n + 1} + 1\n" for n in range(3000))
    assert code(build(f" dw c0\n{chain}c3000 = 0")) == (3000).to_bytes(2, "big")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_editors_text(build, encoding, ending):
    assert code(build(f"a:\tldi 1 ; é\x85 nop{ending}\tbr a".encode(encoding))) == b"\xf8\1\x30\0"


def test_the_listing(build):
    assert build("; hi\na: db 1, 2, 3, 4, 5").listing.splitlines() == [
        "                      1  ; hi",
        "0400  01 02 03 04     2  a: db 1, 2, 3, 4, 5",
        "0404  05",
    ]


expressions = st.recursive(
    st.integers(0, 9).map(str),
    lambda inner: (
        st.builds("({})".format, inner)
        | st.builds("-{}".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from("+-*&|^"), inner)
    ),
    max_leaves=8,
)


@given(expressions)
def test_expressions_agree_with_python(build, text):
    assert code(build(f" db ({text}) & 255")) == bytes([eval(text) & 255])


WORDS = """ldi br lbr glo db dw ds org align if else endif macro endm equ = assert pixels include
title end a a: .b .b: m m, 0 1 $400 $ * ( ) , - < > << / % "" "#." ' ; r1 high"""


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join), max_size=8))
def test_any_text_assembles_or_is_refused_with_a_message(source, lines):
    path = source("\n".join(lines))
    try:
        assert assemble(path).memory
    except FirmwareError as error:
        assert all(line.startswith(str(path)) for line in str(error).splitlines())
