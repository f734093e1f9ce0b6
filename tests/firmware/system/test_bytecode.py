"""Each instruction's effect and exact cycles, against docs/bytecode.md."""

import itertools
import random
import re
from collections import Counter

import pytest

from .bytecode import DIRECTIONS, HEIGHTS, STACK, TIMERS, V
from .bytecode_model import Model

# Lower-case letters are random digits; `aa` is a branch's target.
FORMS = """3xaa 4xaa 5xkk 6xkk 7xkk 70aa 8xy0 8xy1 8xy2 8xy3 8xy4 8xy5 8xy6 8xy7 8xyE 9xy0 9xy1 9xy2
9xy4 9xy8 Ammm Bnkk Dkaa DFaa FxA6 FxA9 FxAC FxAF FxB3 FxB6 E0 E1 E2 E4 E8aa""".split()  # noqa: SIM905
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


def check(console, documented_cycles, form, code, model):
    """Runs the instruction that comes next on the ROM and on the model, from the model's RAM."""
    ram = model.ram
    console.put(0, *ram[: STACK.start]).put(STACK.stop, *ram[STACK.stop :])
    outcome = model.run(*bytes.fromhex(code.ljust(4, "0")))
    assert OUTCOMES[console.go()] == outcome, code
    seen = console.ram
    seen[STACK] = ram[STACK]
    assert (seen.hex(), console.index) == (ram.hex(), model.index), code
    if model.heading:  # the row for E2 is what it adds to E1
        cycles = documented_cycles(f"E1 {model.heading}", **model.terms) + (
            form == "E2"
        ) * documented_cycles("E2")
    else:
        cycles = documented_cycles(re.sub("^8xy.", "8xyn", form), **model.terms)
    assert console.cycles - console.empty_cycles == cycles, (code, model.heading, model.terms)


def check_each(run, documented_cycles, form, code, states):
    """Runs one instruction from many states, on one console."""
    console = run(f"A880 0702 {code} 0703 1410", data={0x440: "0705 1410"})
    for ram in states:
        console.go()
        check(console, documented_cycles, form, code, Model(ram, 0x880, ()))


def run_random_case(run, documented_cycles, form, chance):
    ram = random_state(form, chance)
    digits = {"x": range(form == "7xkk", 13), "y": range(13)} | dict.fromkeys("kmn", range(16))
    if form == "Dkaa":
        digits["k"] = range(15)
    code = form.replace("aa", "40")
    code = "".join(f"{chance.choice(digits[c]):X}" if c in digits else c for c in code)
    if form == "5xkk" and chance.randrange(2):
        code = f"{code[:2]}{ram[V + int(code[1], 16)]:02X}"
    index = chance.choice([chance.randrange(0x800, 0x890), chance.randrange(0x900, 0x9F0), 0x8FF])
    keys = {f"{pad}{number}" for pad in "AB" for number in range(10) if chance.randrange(2)}

    console = run(f"A{index:03X} 0702 {code} 0703 0704", data={0x440: "0705"}, keys=keys)
    console.go()
    check(console, documented_cycles, form, code, Model(ram, index, keys))


@pytest.mark.parametrize("form", FORMS)
def test_effect_and_cycles(run, documented_cycles, form):
    chance = random.Random(form)
    for _ in range(100 if form[0] == "E" else 20):
        run_random_case(run, documented_cycles, form, chance)


def test_the_digits_of_every_value(run, documented_cycles):
    states = [bytearray(512) for _ in range(256)]
    for value, ram in enumerate(states):
        ram[V + 1 : V + 3] = value, 0xFD if value % 2 else 0x90  # FD ends at the page's last byte
    check_each(run, documented_cycles, "9xy8", "9128", states)


@pytest.mark.parametrize("form", ["E0", "E1", "E2", "E4", "E8aa"])
def test_sprites_of_every_height_and_direction(run, documented_cycles, form):
    rows = ([0, 0], [0x81, 0], [0, 0x81], [0xFF, 0xFF])
    directions = (0, 2, 4, 6, 8) if form in ("E1", "E2") else (0,)
    states = []
    for height, order, row, direction in itertools.product(range(16), (0, 128), rows, directions):
        if form != "E8aa" and direction not in (4, 6) and row != rows[-1]:
            continue  # the pattern matters only to sideways moves and to drawing
        states.append(ram := bytearray(row * 16 + [0] * 224 + [0x80, 0, 0] * 85 + [0]))
        ram[HEIGHTS] = order | height
        ram[V + 12 if form == "E2" else DIRECTIONS] = direction
    check_each(run, documented_cycles, form, form.replace("aa", "40"), states)


def test_the_cycles_of_the_other_instructions(run, documented_cycles):
    console = run("0702 1416 0703 0702 2500 0702 C1FF", data={0x500: "0702 C0"})
    console.go()
    assert console.empty_cycles == documented_cycles("0mmm") + 2  # the stop's SEP R4
    for form in ("1mmm", "2mmm", "C0", "Cxkk"):
        assert (console.go(), console.cycles - console.empty_cycles) == (
            2,
            documented_cycles(form),
        ), form


def test_jumps_calls_and_returns(run):
    console = run("1500", data={0x500: "0703 25FF 0706", 0x5FF: "0704 2680 C0", 0x680: "0705 C0"})
    seen = []
    for _ in range(4):
        stop, top = console.go(), console.bench.registers.r[2]
        seen.append((stop, console.ram[top - 0x800 : 0xBF].hex()))
    assert seen == [(3, ""), (4, "0504"), (5, "06030504"), (6, "")]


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
