import functools

import pytest

from studio2.firmware import load_cartridge, load_system_rom
from studio2.hdl.facts import KEYS
from studio2.sim import KeyScript, Machine
from tests.firmware.blackjack.screen import read_table
from tests.installed import optional

from . import mame


def blackjack_keys(players):
    """Both players bet, then hit, double or stand, in a pattern that keeps hands coming."""
    keys = [f"A{players}@30", "B0@50"]
    for turn, frame in enumerate(range(70, 2600, 50)):
        keys += [f"B{(1, 0, 2, 0, 5)[turn % 5]}@{frame}", f"A{(3, 1, 0)[turn % 3]}@{frame + 20}"]
    return ",".join(keys)


@pytest.fixture
def same_pictures(pytestconfig):
    return functools.partial(compare, pytestconfig.getoption("system_rom"))


def compare(rom, cartridge, frames, keys=""):
    theirs, _ = mame.run(
        optional("mame"), load_system_rom(rom), load_cartridge(cartridge), frames, keys=keys
    )
    machine = Machine(cartridge, system_rom=rom)
    script = KeyScript(keys)
    assert len(theirs) == frames
    for number, picture in enumerate(theirs):
        # MAME changes the keys as line 0 starts, 19 clocks before our frame does.
        machine.run_clocks((number + 1) * mame.FRAME_CLOCKS + 1 - machine.clocks)
        machine.release(*KEYS)
        machine.press(*script.keys_at(number + 1))
        ours = machine.run_frame().picture
        assert ours == picture, f"frame {number}:\n{ours}\nMAME:\n{picture}"
    return theirs


@pytest.mark.parametrize("players", [1, 2])
def test_every_frame_of_a_game_matches_mame(same_pictures, players):
    pictures = same_pictures("blackjack", 3000, blackjack_keys(players))
    assert len(set(pictures)) > 150
    assert read_table(pictures[-1]).b.stake not in ("", "200")


def test_every_frame_of_the_paddle_game_matches_mame(same_pictures):
    keys = ["A1@20", "A1@40", "A6@900"]
    for turn, frame in enumerate(range(60, 1950, 14)):
        keys.append(f"B{3 * (turn % 3) + (3, 2, 1, 2, 2)[turn // 3 % 5]}@{frame}")
    pictures = same_pictures("blackjack-paddle", 2000, ",".join(keys))
    assert len(set(pictures)) > 100


def test_the_empty_slot_matches_mame(same_pictures):
    assert any(same_pictures("none", 10)[-1].data)
