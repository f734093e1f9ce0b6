"""Our blackjack, which starts from keypad A but is then played on B."""

from typing import NamedTuple

from ...picture import WIDTH, Picture
from ..controls import Controls
from ..key_labels import KeyLabels
from .screen_reader import RANKS, Glyphs, describe_hand, find_shapes, matches_at

_SEATS = {"B": (36, 48), "A": (17, 0)}  # the columns of the bet and the stake, in the order of play
_OUTCOMES = {"W": "wins", "T": "ties", "L": "loses"}
_CHOICES = {"fire": 1, "fire2": 0, "fire3": 2}  # hit, stand and double
_MAX_BET, _BANK = 10, "999"


class _Seat(NamedTuple):
    cards: list[str]
    bet: str  # or the outcome's letter
    stake: str


class BlackjackControls(Controls):
    """So that the digits alone can play it, 1 and 2 are on keypad A until one of those is pressed.

    The keyboard's arrows and the first gamepad play B, and the second gamepad A.
    """

    title = "Blackjack"

    def __init__(self) -> None:
        self._glyphs = glyphs = Glyphs("blackjack")
        self._figures, self._prompts = glyphs.letters("0123456789WLT"), glyphs.letters("CBH")
        width, start = glyphs.symbols["card_width"], glyphs.symbols["faces"]
        self._faces = {rank: glyphs.rows(start + 5 * n, width, 5) for n, rank in enumerate(RANKS)}
        self._choosing_players, self._is_over = True, False
        self._prompt = self._turn = ""
        self._dealer: list[str] = []
        self._seats: dict[str, _Seat] = {}
        self._bets = dict.fromkeys(_SEATS, 5)

    def key_for_move(self, name: str, gamepad: int | None) -> str | None:
        pad = "A" if gamepad else "B"
        if self._choosing_players or self._is_over:
            return {"start": "A1", "fire": "A1", "fire2": "A2"}.get(name)
        if self._prompt == "C":
            return f"{pad}0" if name in ("start", "fire") else None
        if self._prompt == "H":
            return f"{pad}{_CHOICES[name]}" if name in _CHOICES else None
        step = {"up": 1, "right": 1, "down": -1, "left": -1}.get(name, 0)
        self._bets[pad] = min(_MAX_BET, max(1, self._bets[pad] + step))
        return f"{pad}{self._bets[pad] % 10}" if self._prompt == "B" and name == "fire" else None

    def key_for_typed(self, key: str) -> str:
        is_choice = key in ("B1", "B2") and (self._choosing_players or self._is_over)
        return f"A{key[1]}" if is_choice else key

    def on_key(self, key: str) -> None:
        if key in ("A1", "A2", "CLEAR"):
            self._choosing_players = key == "CLEAR"

    def on_picture(self, picture: Picture) -> None:
        rows, at = picture.rows(), self._glyphs.symbols
        prompt = range(at["prompt_x"], at["prompt_x"] + 1)
        self._prompt = "".join(find_shapes(rows, at["prompt_y"], prompt, self._prompts))
        self._is_over = matches_at(rows, 8, 4, self._glyphs.glyph("_g"))
        self._dealer = list(find_shapes(rows, at["dealer_y"] + 1, range(WIDTH), self._faces))
        seats = {name: self._seat(rows, name) for name in _SEATS}
        self._seats = {name: seat for name, seat in seats.items() if seat.stake}
        # Only the flicker of a bet shows whose turn it is.
        playing = [name for name, seat in self._seats.items() if seat.cards]
        unseen = [name for name in playing if not self._seats[name].bet or len(playing) == 1]
        self._turn = "".join([*unseen, self._turn][:1]) if self._prompt == "H" else ""

    def hint(self, labels: KeyLabels) -> list[str]:
        on_pad = labels.on_gamepad
        players = "Press {B1} for one player, or {B2} for two."
        players = "Press {fire} for one player, or {fire2} for two." if on_pad else players
        if self._choosing_players:
            return [players]
        if self._is_over:
            winners = [name for name, seat in self._seats.items() if seat.stake == _BANK]
            who = " and ".join(winners) + " broke" if len(self._seats) > 1 else "You broke"
            return [f"{who} the bank!" if winners else "The money is all gone.", players]
        pads = "{B}" if len(self._seats) < 2 else "{B} for B, and {A} for A"
        bets = " and ".join(str(self._bets[name]) for name in self._seats)
        turn = f"{self._turn}'s turn. " * bool(self._turn and len(self._seats) > 1)
        pad = self._turn or "B"
        hit, stand, double = (name if on_pad else f"{pad}{key}" for name, key in _CHOICES.items())
        advice = {
            "C": "Press {fire} to cut." if on_pad else "Press {B0} to cut.",
            "B": f"{{fire}} bets {bets}; {{arrows}} can change that."
            if on_pad
            else f"Bet 1 to 9, or 0 for ten, with {pads}.",
            "H": f"{turn}{{{hit}}} hits, {{{double}}} doubles, {{{stand}}} stands.",
        }
        return list(filter(None, [self._hands(), advice.get(self._prompt)]))

    def help_text(self, labels: KeyLabels) -> list[str]:
        return [
            "Get nearer to 21 than the dealer, without going over. Reach 999 to break the bank.",
            "A1 starts a game for one, on keypad B, and A2 for two. At CUT, press 0. At BET, press "
            "1 to 9, or 0 for ten. At HIT, 1 takes a card, 2 doubles and 0 stands.",
        ]

    def _hands(self) -> str:
        def hand(name: str, seat: _Seat) -> str:
            outcome = f", {_OUTCOMES[seat.bet]}" if seat.bet in _OUTCOMES else ""
            who = name if len(self._seats) > 1 else "Player"
            return f"{who}: {describe_hand(seat.cards)}{outcome}."

        # A longer row scrolls its first cards away.
        is_whole = 0 < len(self._dealer) < self._glyphs.symbols["dealer_room"]
        hands = (hand(name, seat) for name, seat in reversed(self._seats.items()) if seat.cards)
        return " ".join([*[f"Dealer: {describe_hand(self._dealer)}."] * is_whole, *hands])

    def _seat(self, rows: list[str], name: str) -> _Seat:
        at, (bet_x, stake_x), half = self._glyphs.symbols, _SEATS[name], WIDTH // 2
        side = range(half) if name == "A" else range(half, WIDTH)
        cards = (
            find_shapes(rows, at[row] + 1, side, self._faces) for row in ("lower_y", "upper_y")
        )
        bet, stake = (
            "".join(find_shapes(rows, at[row], range(x, x + 12), self._figures))
            for row, x in (("bet_y", bet_x), ("stake_y", stake_x))
        )
        return _Seat([card for row in cards for card in row], bet, stake)
