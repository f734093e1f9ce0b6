"""Which controls a cartridge gets."""

from pathlib import Path

from studio2.firmware.images.roms import Roms
from studio2.hdl.spec import MachineSpec

from .card import FALLBACK_CARD, Card, find_card
from .controls import CardControls, Controls
from .games.blackjack import BlackjackControls
from .games.paddle import PaddleControls

_BUILTIN_CONTROLS = {each.title: each for each in (BlackjackControls, PaddleControls)}


def controls_for(
    spec: MachineSpec, roms: Roms, path: str | Path | None = None, card: Path | None = None
) -> Controls:
    """`path` is the cartridge's file. Our own games go by their titles, so that edits keep them."""
    if not (spec.keys and (spec.rom_layout or card)):
        return Controls()
    title = roms.cartridge.title if roms.cartridge else ""
    if found := find_card(roms, path, card):
        return CardControls(found, title)
    return (
        _BUILTIN_CONTROLS[title]()
        if title in _BUILTIN_CONTROLS
        else CardControls(Card.read(FALLBACK_CARD), title)
    )
