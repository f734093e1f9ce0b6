"""Cards, as the page takes them."""

from studio2.hdl.spec import KEYS, MachineSpec

from ..keys import Press
from ..play.card import BUILTIN_CARDS, FALLBACK_CARD, SUFFIX, Card, Game
from ..play.controls import key_for_pad
from ..play.games.blackjack import BlackjackControls
from ..play.games.paddle import PaddleControls
from ..play.keymap import MOVES
from .tables import JsonObject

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


def card_json(card: Card) -> JsonObject:
    return {"title": card.title, "games": list(map(_game_json, card.games)), "captions": {}}


def cards_by_checksum() -> dict[int, JsonObject]:
    cards = map(Card.read, sorted(BUILTIN_CARDS.glob(f"*{SUFFIX}")))
    return {checksum: card_json(card) for card in cards for checksum in card.checksums}


def unknown_card() -> JsonObject:
    return card_json(Card.read(FALLBACK_CARD))


def default_card(spec: MachineSpec) -> JsonObject:
    """Without a console's ROMs, there is no game to start and nothing to advise."""
    card = Card.read(FALLBACK_CARD)
    if spec.rom_layout and spec.keys:
        return card_json(card)
    return card_json(Card("", frozenset(), (Game("", (), "", card.games[0].keys, False),)))


def builtin_game_card(title: str) -> JsonObject | None:
    """The window reads our games' screens for its hints. The page has fixed ones."""
    if title == BlackjackControls.title:
        return card_json(Card(title, frozenset(), _BLACKJACK))
    if title != PaddleControls.title:
        return None
    paddles, found = PaddleControls(), card_json(Card(title, frozenset(), ()))
    moves = [move for move in MOVES if move not in ("choose", "start")]
    game = _game_json(Game("", (), _PADDLES, {}, False))
    game["keys"] = [
        {move: paddles.key_for_move(move, pad) for move in moves} for pad in range(_PADS)
    ]
    captions = {key: word for key in KEYS if (word := paddles.caption(key))}
    return found | {"games": [game], "captions": captions}


def _game_json(game: Game) -> JsonObject:
    return {
        "name": game.name,
        "start": [press._asdict() for press in game.start],
        "help": game.help,
        "keys": [
            {move: key_for_pad(key, pad) for move, key in game.keys.items()} for pad in (0, 1)
        ],
        "diagonals": game.diagonals,
    }
