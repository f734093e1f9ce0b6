import random

from hypothesis import given, settings
from hypothesis import strategies as st

from studio2.cli import main
from studio2.firmware import Cartridge, load_cartridge
from studio2.firmware.asm.disassemble import decode, disassemble
from studio2.hdl.spec import CARTRIDGE_PAGES


def test_one_of_each_shape_from_the_datasheet():
    expected = {
        "00": "idl", "0F": "ldn rf", "60": "irx", "67": "out 7", "68": "db $68", "69": "inp 1",
        "38": "skp", "C8": "lskp", "F8 2A": "ldi $2A", "3A 10": "bnz $0510",
        "C0 12 34": "lbr $1234", "C0 12": "db $C0",
    }  # fmt: skip
    assert {code: decode(0x04FF, bytes.fromhex(code)).text() for code in expected} == expected


@settings(max_examples=30)
@given(st.sets(st.sampled_from(CARTRIDGE_PAGES), min_size=1), st.integers(), st.text('a"; é'))
def test_any_cartridge_assembles_back_to_the_same_bytes(source, pages, seed, title):
    chance = random.Random(seed)
    cartridge = Cartridge({page: chance.randbytes(256) for page in pages}, title)
    assert load_cartridge(source(disassemble(cartridge))) == cartridge


def test_the_command(source, capsys):
    assert main(["disasm", "blackjack"]) == 0
    assert load_cartridge(source(capsys.readouterr().out)) == load_cartridge("blackjack")
