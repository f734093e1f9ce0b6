"""The exact time that each entry point takes, against docs/bytecode.md."""

import pytest

# The manual's row, and the bytecode that sets up its case. Everything else is as `measure` has it.
CYCLES = {
    "02F2": "A9FF",
    "0363": "",
    "0388": "",
    "038F": "",
    "03B9": "61FF",
    "03B0": "61FF",
    "03C3": "",
    "03D8": "",
    "0396": "",
    "0398": "A210",
    "0385": "",
    "0384": "",
    "0382": "",
    "0375": "6002",
    "0372": "",
    "036E": "637B",
    "0368": "",
    "03D3": "",
    "03D1": "2368",
    "0336": "",
    "0336 blocked": "2384",
    "029E": "6902 600A 6C06",
    "034E": "6902",
    "035B": "",
    "0344": "",
    "03E6": "6003",
}
FRAMES = ["02F9", "020B", "033D", "03AB", "03A9", "03A3"]


def measure(run, entry, setup=""):
    call = entry if entry in ("02F2", "0363") else f"2{entry[1:4]}"
    console = run(f"A500 {setup} 0702 {call}", data={0x500: "00 21 47 18 FF"})
    console.put(0x80, 123, 123).put(0x90, 1, 2, 3).let(v1=1, v2=0x92, v9=5, vA=1)
    assert (console.go(), console.go()) == (2, 2)
    return console


@pytest.mark.parametrize("entry", CYCLES)
def test_cycles(run, documented_cycles, entry):
    console = measure(run, entry, CYCLES[entry])
    assert console.cycles - console.empty_cycles == documented_cycles(entry)


@pytest.mark.parametrize("entry", FRAMES)
def test_frames(run, documented_cycles, entry):
    assert measure(run, entry, "6E01 3E14").frames == documented_cycles(entry)
