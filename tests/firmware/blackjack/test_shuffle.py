"""The games' own shuffle and draw, run thousands of times on the gateware."""

import itertools
from collections import Counter

import pytest

from studio2.sim import Machine
from tests.installed import ROOT

LIBRARY = ROOT / "firmware/lib"
# It stands in for the system ROM, so there is no display to wait for. It deals whole shoes into
# page 09 for as long as `wanted` is not 0, and the test takes each away.
DEALER = """
        include "conventions.inc"
        org RAM
wanted: ds 1
shoe:   ds RANKS
cards_left: ds 1
on_table: ds RANKS
seed:   ds 4
        org 0
        load pc, start
        sep pc
start:  load caller, do_call
        load returner, do_return
        load sp, STACK_TOP
        load var, RAM
        load cursor, SCREEN
.shoe:  call gather
        call shuffle
.card:  call draw_card
        str cursor
        inc cursor
        point cards_left
        ldn var
        bnz .card
        glo cursor
        smi 256 - 52 * DECKS
        bnf .shoe
        point wanted
        glo cursor
        str var
.wait:  ldn var
        bnz .wait
        plo cursor
        br .shoe
        include "calls.asm"
        org $100
        include "shoe.asm"
"""


def shoes(source, decks, count, change=("", "")):
    for name in ("console.inc", "conventions.inc", "calls.asm", "shoe.asm"):
        source((LIBRARY / name).read_text().replace(*change), name)
    machine, size, dealt = (
        Machine("none", system_rom=source(f"DECKS = {decks}\n{DEALER}")),
        52 * decks,
        b"",
    )
    while len(dealt) < count * size:
        machine.run_clocks(50_000)
        if length := machine.read_ram(0x800, 1)[0]:
            dealt += machine.read_ram(0x900, length)
            machine.write_ram(0x800, b"\0")
    return [dealt[start : start + size] for start in range(0, count * size, size)]


def deviations(dealt):
    """How many standard deviations chi-square is from fair: ranks by position, successive pairs."""
    count, size = len(dealt), len(dealt[0])
    each = size // 13
    by_position = Counter(cell for shoe in dealt for cell in enumerate(shoe))
    cells = itertools.product(range(size), range(13))
    # Dealing without replacement ties the columns too, which scales the statistic.
    first = (
        sum((by_position[cell] - count / 13) ** 2 / (count / 13) for cell in cells)
        * (size - 1)
        / size
    )

    pairs = Counter(pair for shoe in dealt for pair in itertools.pairwise(shoe))
    expected = {
        (a, b): count * each * (each - (a == b)) / size for a in range(13) for b in range(13)
    }
    second = sum((pairs[pair] - mean) ** 2 / mean for pair, mean in expected.items())

    def normal(statistic, freedom):  # Wilson and Hilferty's approximation
        spread = 2 / (9 * freedom)
        return ((statistic / freedom) ** (1 / 3) - 1 + spread) / spread**0.5

    return normal(first, 12 * (size - 1)), normal(second, 144)


@pytest.mark.parametrize("decks", [1, 2])
def test_the_shuffle_is_fair(source, decks, report):
    dealt = shoes(source, decks, 2000)
    assert all(Counter(shoe) == dict.fromkeys(range(13), 4 * decks) for shoe in dealt)
    assert len(set(dealt)) == len(dealt)
    scores = deviations(dealt)
    report(
        f"2,000 shuffles of {52 * decks}: positions {scores[0]:+.1f}, pairs {scores[1]:+.1f} sigma"
    )
    assert max(map(abs, scores)) < 3.29  # p = 0.001


def test_taking_a_remainder_in_place_of_trying_again_is_caught(source):
    dealt = shoes(source, 1, 2000, ("bdf     .pick", "bnf .fits\n plo t\n.fits:"))
    assert min(deviations(dealt)) > 3.29
