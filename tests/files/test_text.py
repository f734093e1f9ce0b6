"""Text reads the same however an editor saved it, even when it is very short."""

import subprocess
import sys

import pytest

from studio2.files.text import decode

WORDS = ["", "é", "°", "©1977", "À", "í", "“5 €”", "µs", "Größe"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_text_is_not_misread(encoding):
    for text in (f"A1@3 # {word}{end}" for word in WORDS for end in ("", "\n", "\r")):
        assert decode(text.encode(encoding)) == decode(f"{text}\x1a".encode(encoding)) == text


def test_bytes_that_windows_lacks_are_latin_1():
    assert decode(b"; \x81\xe9") == "; \x81é"


def test_our_own_roms_need_no_decoder_and_an_empty_file_is_read_quietly():
    program = """
import sys
from studio2.files.text import decode
from studio2.firmware import load_cartridge, load_system_rom
from studio2.sim import KeyScript
load_cartridge(), load_system_rom(), KeyScript("A1@3")
print("bs4" in sys.modules, repr(decode(b"")))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("False ''\n", "")
