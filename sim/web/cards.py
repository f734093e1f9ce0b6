"""Cards, as the page takes them."""

from studio2.hdl.spec import KEYS

from ..keys import Press
from ..play.card import BUILTIN_CARDS, FALLBACK_CARD, SUFFIX, Card, Game
from ..play.controls import key_for_pad
from ..play.games.blackjack import BlackjackControls
from ..play.games.paddle import PaddleControls
from ..play.keymap import MOVES
from .tables import Table

_PADS = 3
_PLAYING = "At CUT, press {B0}. Bet 1 to 9 with {B}. Then {B1} hits, {B2} doubles and {B0} stands."
_CHOICES = {"fire": "B1", "fire2": "B0", "fire3": "B2", "start": "B0"}
_BLACKJACK = (
    Game("One player", (Press(30, "A1", 10),), _PLAYING, _CHOICES, False),
    Game(
        "Two players", (Press(30, "A2", 10),), f"{_PLAYING} The other has {{A}}.", _CHOICES, False
    ),
)
_PADDLES = (
    "{left} and {right} turn the knob, to a bet or an action, and {fire} is its button. "
    "{A1} adds seats, which have the other rows of {B}. {A2} resets the chips."
)


def table(card: Card) -> Table:
    return {"title": card.title, "games": list(map(_game, card.games)), "captions": {}}


def known() -> dict[int, Table]:
    """By checksum."""
    cards = map(Card.read, sorted(BUILTIN_CARDS.glob(f"*{SUFFIX}")))
    return {checksum: table(card) for card in cards for checksum in card.checksums}


def unknown() -> Table:
    return table(Card.read(FALLBACK_CARD))


def ours(title: str) -> Table | None:
    """The window reads our games' screens for its hints. The page has fixed ones."""
    if title == BlackjackControls.title:
        return table(Card(title, frozenset(), _BLACKJACK))
    if title != PaddleControls.title:
        return None
    paddles, found = PaddleControls(), table(Card(title, frozenset(), ()))
    moves = [move for move in MOVES if move not in ("choose", "start")]
    game = _game(Game("", (), _PADDLES, {}, False))
    game["keys"] = [
        {move: paddles.key_for_move(move, pad) for move in moves} for pad in range(_PADS)
    ]
    captions = {key: word for key in KEYS if (word := paddles.caption(key))}
    return found | {"games": [game], "captions": captions}


def _game(game: Game) -> Table:
    return {
        "name": game.name,
        "start": [press._asdict() for press in game.start],
        "help": game.help,
        "keys": [
            {move: key_for_pad(key, pad) for move, key in game.keys.items()} for pad in (0, 1)
        ],
        "diagonals": game.diagonals,
    }
