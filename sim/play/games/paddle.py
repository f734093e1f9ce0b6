"""Our paddle blackjack, in which each row of keypad B is a seat's paddle."""

from typing import NamedTuple

from ...picture import WIDTH, Picture
from ..controls import Controls
from ..key_labels import KeyLabels
from .screen_reader import RANKS, Glyphs, Shape, describe_hand, find_shapes, matches_at

# A paddle's place in its row.
_PADDLE = dict.fromkeys(("left", "down", "wheel down"), 1)
_PADDLE |= dict.fromkeys(("fire", "fire2", "fire3", "start", "click"), 2)
_PADDLE |= dict.fromkeys(("right", "up", "wheel up"), 3)
_SWITCHES = {"A1": "Select", "A2": "Reset", "A4": "Deck", "A6": "Rules"}
_OUTCOMES = {"+": "won", "T": "tied", "L": "lost"}
_ACTIONS = {"H": "HIT", "S": "STAY", "D": "DOUBLE"}
_ENDS = {"0": "is broke", "1000": "broke the bank"}
_SEATS, _ROW = 3, 8
_INVERT = str.maketrans("#.", ".#")


class _PaddleSeat(NamedTuple):
    chips: str
    outcome: str
    is_awaited: bool
    cards: list[str]


class PaddleControls(Controls):
    """The arrows and the mouse work one seat at a time, and each gamepad its own."""

    title = "Paddle Blackjack"

    def __init__(self) -> None:
        self._glyphs = glyphs = Glyphs("blackjack-paddle")
        self._figures = {"10": glyphs.glyph("ten"), **glyphs.letters("0123456789")}
        self._signs = {"+": glyphs.glyph("won"), **glyphs.letters("TL")}
        self._faces = {
            rank: _card(self._figures.get(rank) or glyphs.letters(rank)[rank]) for rank in RANKS
        }
        self._seat, self._action = 0, ""
        self._dealer: list[str] = []
        self._seats: dict[int, _PaddleSeat] = {}
        self._switches = [False, False]

    def key_for_move(self, name: str, gamepad: int | None) -> str | None:
        if gamepad is not None and name in ("choose", "start"):
            return "A1" if name == "choose" else "A2"
        self._seat = (self._seat + (name == "choose")) % _SEATS
        seat = self._seat if gamepad is None else gamepad
        return f"B{3 * seat + _PADDLE[name]}" if name in _PADDLE and seat < _SEATS else None

    def on_picture(self, picture: Picture) -> None:
        rows, at, glyphs = picture.rows(), self._glyphs.symbols, self._glyphs
        self._dealer = list(find_shapes(rows, 0, range(WIDTH), self._faces))
        action = range(at["action_x"], at["action_x"] + 1)
        self._action = _ACTIONS.get(
            "".join(find_shapes(rows, 1, action, glyphs.letters(_ACTIONS))), ""
        )
        down = glyphs.glyph("switch_down")
        self._switches = [matches_at(rows, x, 1, down) for x in (0, at["last_x"] + 2)]
        seats = {number: self._read(rows, _ROW * number) for number in range(1, _SEATS + 1)}
        self._seats = {number: seat for number, seat in seats.items() if seat.chips}

    def caption(self, key: str) -> str:
        is_paddle = key[0] == "B" and key != "B0"
        return ("+", "-", "Go")[int(key[1]) % 3] if is_paddle else _SWITCHES.get(key, "")

    def hint(self, labels: KeyLabels) -> list[str]:
        select, reset = ("{choose}", "{start}") if labels.on_gamepad else ("{A1}", "{A2}")
        awaited = [number for number, seat in self._seats.items() if seat.is_awaited]
        gone = [f"Seat {n} {_ENDS[s.chips]}." for n, s in self._seats.items() if s.chips in _ENDS]
        if self._action and awaited:
            advice = (
                f"Seat {awaited[0]}'s turn: {self._action}? Turn the knob, or press the button."
            )
        elif gone:
            advice = f"{' '.join(gone)} {reset} gives everyone 200 chips."
        elif awaited:
            advice = "Turn the knob to a bet, and press the button."
            advice += f" {select} adds seats." * (len(self._seats) == 1)
        else:
            advice = ""
        return [*filter(None, [self._hands(), advice]), self._paddle(labels)]

    def help_text(self, labels: KeyLabels) -> list[str]:
        deck, rules = self._switches
        return [
            "Get nearer to 21 than the dealer, without going over. Reach 1000 to break the bank.",
            self._paddle(labels),
            "{A1} selects the seats, and {A2} resets the chips. "
            f"{{A4}} changes the shuffle, now {'after every hand' if deck else 'after 34 cards'}. "
            f"{{A6}} changes the rules, now {'private' if rules else 'casino'}.",
        ]

    def _paddle(self, labels: KeyLabels) -> str:
        if labels.on_gamepad:
            return "Your knob is {arrows}, and your button {fire}."
        wheel, click = (" or wheel", " or click") if labels.has_window else ("", "")
        return (
            f"{{arrows}}{wheel}: seat {self._seat + 1}'s knob. "
            f"{{fire}}{click}: its button. {{choose}}: next seat."
        )

    def _hands(self) -> str:
        hands = [f"Dealer: {describe_hand(self._dealer)}."] * bool(self._dealer)
        for number, seat in self._seats.items():
            outcome = f", {_OUTCOMES[seat.outcome]}" if seat.outcome else ""
            hands += [f"Seat {number}: {describe_hand(seat.cards)}{outcome}."] * bool(seat.cards)
        return " ".join(hands)

    def _read(self, rows: list[str], y: int) -> _PaddleSeat:
        at = self._glyphs.symbols
        return _PaddleSeat(
            chips="".join(find_shapes(rows, y + 1, range(at["bet_x"] - 2), self._figures)),
            outcome="".join(
                find_shapes(rows, y + 1, range(at["bet_x"] + 4, at["bet_x"] + 5), self._signs)
            ),
            is_awaited=matches_at(rows, at["marker_x"], y + 1, self._glyphs.glyph("arrow")),
            cards=list(find_shapes(rows, y, range(at["cards_x"], WIDTH), self._faces)),
        )


def _card(glyph: Shape) -> Shape:
    """It is cut out of a white block."""
    edge = "#" * (len(glyph[0]) + 1)
    return edge, *("#" + row.translate(_INVERT) for row in glyph), edge
