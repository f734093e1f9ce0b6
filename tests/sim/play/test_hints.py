"""What the hint line says of our two games, against the rules and the tests' own readers."""

import re
from collections import Counter

import pytest

from studio2.sim import Machine
from studio2.sim.play.games.blackjack import BlackjackControls
from studio2.sim.play.games.paddle import PaddleControls
from studio2.sim.play.key_labels import KeyLabels
from studio2.sim.play.keymap import KeyMap
from tests.firmware.blackjack import rules
from tests.firmware.blackjack.paddle_table import PaddleTable
from tests.firmware.blackjack.players import PLAYERS
from tests.firmware.blackjack.screen import Unreadable
from tests.firmware.blackjack.table import Table

LABELS = KeyLabels(KeyMap())


class HintedMachine(Machine):
    """Shows its controls each key and picture, as the player does."""

    def __init__(self, game, console="studio2"):
        super().__init__(game, console=console)
        self.controls = {"blackjack": BlackjackControls, "blackjack-paddle": PaddleControls}[game]()
        self.on_change, self._shown = lambda: None, None

    def press(self, *keys):
        super().press(*keys)
        self._shown = None
        for key in keys:
            self.controls.on_key(key)

    def run_frame(self):
        frame = super().run_frame()
        if frame.picture != self._shown:  # only a key or a new picture changes the hint
            self._shown = frame.picture
            self.controls.on_picture(frame.picture)
            self.on_change()
        return frame

    @property
    def hint(self):
        return LABELS.fill(" ".join(self.controls.hint(LABELS)))


def said(cards):
    cards = [card for card in cards.split() if card != "?"]
    total, is_soft = rules.count(cards)
    if rules.is_natural(cards):
        return "blackjack"
    return "soft " * is_soft + str(total) + ", bust" * rules.is_bust(cards)


@pytest.mark.parametrize("console", ["studio2", "studio3"])
@pytest.mark.parametrize("game", PLAYERS)
def test_every_total_is_right(game, console):
    machine, seen = HintedMachine(game, console), Counter()
    player = PLAYERS[game](3, machine)

    def check():
        try:
            view = player.table.look()
        except Unreadable:
            return
        if "two" in (hint := machine.hint):  # the title has cards too
            return
        seats = view.seats if game == "blackjack-paddle" else (view.a, view.b)
        hands = [cards for cards in (view.dealer, *(s.cards for s in seats)) if cards.strip("? ")]
        totals = re.findall(r"\w: (blackjack|(?:soft )?\d+(?:, bust)?)", hint)
        assert totals == list(map(said, hands)), hint
        seen.update(word for word in ("soft", "bust") if word in hint)

    machine.on_change = check
    player.play(12)
    assert len(seen) == 2


def test_blackjack_names_the_turn_and_keeps_two_long_hands_apart():
    table = Table.ready(2, machine := HintedMachine("blackjack"))
    table.deal("B1", "A1", b="2 2", a="3 3", dealer="10 7", then="2 2 2 2 2 3 3 3 A K")
    table.until_prompt("HIT"), table.wait(20)
    assert machine.hint == "Dealer: 10. A: 6. B: 4. B's turn. 1 hits, 2 doubles, 0 stands."
    table.play(*["B1"] * 5), table.until_prompt("HIT"), table.wait(20)
    assert machine.hint == "Dealer: 10. A: 6. B: 14. A's turn. Q hits, W doubles, V stands."
    table.play(*["A1"] * 5), table.result()
    assert machine.hint.startswith("Dealer: 17. A: 26, bust, loses. B: 14, loses. Bet")


@pytest.mark.parametrize(
    ("stake", "cards", "words"),
    [(995, "10 10", "You broke the bank!"), (9, "10 6", "The money is all gone.")],
)
def test_breaking_the_bank_is_not_going_broke(stake, cards, words):
    table = Table.ready(1, machine := HintedMachine("blackjack"), b=stake)
    table.deal("B9", b=cards, dealer="10 7")
    table.play("B0"), table.until_game_over(), table.wait(20)
    assert machine.hint == f"{words} Press 1 for one player, or 2 for two."


def test_the_paddle_game_says_what_to_do_first_in_a_turn_and_when_broke():
    assert "Turn the knob to a bet" in PaddleTable(HintedMachine("blackjack-paddle")).machine.hint
    table = PaddleTable.ready(chips={1: 10}, machine=(machine := HintedMachine("blackjack-paddle")))
    table.deal("10 6", dealer="10 7")
    table.until_turn(1), table.wait(5)
    assert "Seat 1's turn: STAY?" in machine.hint
    table.act(1, "STAY"), table.wait(200)
    assert "Seat 1 is broke. W gives everyone 200 chips." in machine.hint
