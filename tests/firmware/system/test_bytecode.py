"""Each instruction, from random states, against docs/bytecode.md."""

import itertools
import random
from collections import Counter

import pytest

from .bytecode import DIRECTIONS, HEIGHTS, STACK, TIMERS, V
from .bytecode_model import Model

# Lower-case letters are random digits; `aa` is a branch's target.
FORMS = """3xaa 4xaa 5xkk 6xkk 7nkk 70aa 8xy0 8xy1 8xy2 8xy3 8xy4 8xy5 8xy6 8xy7 8xyE 9xy0 9xy1 9xy2
9xy4 9xy8 Akkk Bkkk Dxaa DFaa FxA6 FxA9 FxAC FxAF FxB3 FxB6 E0 E1 E2 E4 E8aa""".split()  # noqa: SIM905
OUTCOMES = {3: "next", 4: "skip", 5: "branch"}


def random_state(form, chance):
    """Small values are common, so that variables are often equal, zero or one."""
    ram = bytearray(chance.choice([chance.randrange(3), chance.randrange(256)]) for _ in range(512))
    ram[TIMERS] = bytes(3)
    if form[0] == "E":
        ram[V + 9] = chance.randrange(8)
        for address in (V + 12, *range(DIRECTIONS, DIRECTIONS + 8)):
            ram[address] = chance.choice([2, 4, 4, 6, 6, 8, 0, 5])
        ram[0x100:] = chance.choice([ram[0x100:], bytes(256)])
    if form in ("9xy2", "9xy4", "9xy8"):  # clear of the stack
        ram[V : V + 13] = (chance.randrange(0x9E) for _ in range(13))
    return ram


def attempt(run, form, chance, ram):
    """Runs one instruction on the ROM and the model, and returns its cycles and those stated."""
    digits = {"x": range(13), "y": range(13), "n": range(1, 13), "k": range(16)}
    code = form.replace("aa", "40")
    code = "".join(f"{chance.choice(digits[c]):X}" if c in digits else c for c in code)
    if form == "5xkk" and chance.randrange(2):
        code = f"{code[:2]}{ram[V + int(code[1], 16)]:02X}"
    index = chance.choice([chance.randrange(0x800, 0x890), chance.randrange(0x900, 0x9F0), 0x8FF])
    keys = {f"{pad}{number}" for pad in "AB" for number in range(10) if chance.randrange(2)}

    console = run(f"A{index:03X} 0702 {code} 0703 0704", data={0x440: "0705"}, keys=keys)
    console.go()
    console.put(0, *ram[: STACK.start]).put(STACK.stop, *ram[STACK.stop :])
    model = Model(ram, index, keys)
    outcome, cycles = model.run(*bytes.fromhex(code.ljust(4, "0")))
    assert OUTCOMES[console.go()] == outcome, code
    seen = console.ram
    seen[STACK] = ram[STACK]
    assert (seen.hex(), console.index) == (ram.hex(), model.index), code
    return console.cycles - console.empty_cycles, cycles


@pytest.mark.parametrize("form", FORMS)
def test_effect(run, form):
    chance = random.Random(form)
    for _ in range(100 if form[0] == "E" else 20):
        attempt(run, form, chance, random_state(form, chance))


@pytest.mark.parametrize("form", FORMS)
def test_speed(run, form):
    chance = random.Random(form)
    for _ in range(30 if form[0] == "E" else 8):
        ram = random_state(form, chance)
        if form[0] == "E":  # sideways moves have their own test
            ram[HEIGHTS : HEIGHTS + 8] = (byte & 0x87 for byte in ram[HEIGHTS:][:8])
            for address in (V + 12, *range(DIRECTIONS, DIRECTIONS + 8)):
                ram[address] = chance.choice([0, 2, 8])
        taken, stated = attempt(run, form, chance, ram)
        least, most = (stated[0], stated[-1]) if isinstance(stated, range) else (stated, stated)
        assert 0.9 * least <= taken <= 1.1 * most


@pytest.mark.parametrize("height", [1, 3, 5, 8])
@pytest.mark.parametrize("direction", [4, 6])
def test_the_speed_of_a_sprite_crossing_two_bytes(run, height, direction):
    console = run("E1" * 16).put(0, *[0xE0, 0] * 8).put(HEIGHTS, height).put(DIRECTIONS, direction)
    assert console.go() == 2
    each = (console.cycles - console.empty_cycles - 80) / 16
    assert each == pytest.approx(265 + 42 * height, rel=0.1)


def test_jumps_calls_and_returns(run):
    console = run("1500", data={0x500: "0703 25FF 0706", 0x5FF: "0704 2680 C0", 0x680: "0705 C0"})
    seen = []
    for _ in range(4):
        stop, top = console.go(), console.bench.registers.r[2]
        seen.append((stop, console.ram[top - 0x800 : 0xBF].hex()))
        assert stop != 4 or console.cycles - console.empty_cycles == pytest.approx(96, rel=0.1)
    assert seen == [(3, ""), (4, "0504"), (5, "06030504"), (6, "")]
    assert console.cycles - console.empty_cycles == pytest.approx(2 * 84, rel=0.1)
    assert console.empty_cycles == pytest.approx(42, rel=0.1)


def test_a_branch_stays_in_the_page_of_its_second_byte(run):
    assert run("6100 14FF", data={0x4FF: "4120", 0x420: "0703", 0x520: "0704"}).go() == 4


def test_machine_code_may_use_its_registers_and_take_arguments(run):
    # Takes the next byte into I, spoils every free register and X, and returns.
    spoil = "F855 A6 A7 B7 BB AC BC AD BD AE BE AF BF EC"
    console = run("A900 0500 42 6109 6203 8124 E0", data={0x500: f"45 AA {spoil} D4"})
    assert console.go() == 2
    assert (console.ram[V + 1], console.index) == (12, 0x942)


@pytest.mark.parametrize("pause", ["", "6E01 3E1C"])
def test_random_bytes_are_masked_and_well_mixed(run, pause):
    console, values = run(f"C1FF C20C 6000 0703 6000 {pause} 1410"), []
    for _ in range(1601):
        console.go()
        values.append(console.ram[V + 1])
        assert console.ram[V + 2] & 0xF3 == 0
    lows, highs = [value % 16 for value in values[1:]], [value // 16 for value in values[1:]]
    pairs = [a % 4 * 4 + b % 4 for a, b in itertools.pairwise(values)]
    for sample in (lows, highs, pairs):
        counts = Counter(sample)
        assert sum((counts[n] - 100) ** 2 / 100 for n in range(16)) < 37.7  # p = 0.001
