"""Plays each cartridge in a folder from its card alone, with the keyboard and with a virtual pad.

From the checkout: .venv/bin/python -m tests.tools.try_cards FOLDER [NAME...] [-o DIR]

It fails if a cartridge has no card, if Start changes nothing, or if a control that the card names
does nothing. With a display and xdotool, the keys are real ones. The sheets are for looking at.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
import zlib
from pathlib import Path

import pygame
from PIL import Image, ImageDraw

from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.images.console_detection import console_for, console_of_system_rom
from studio2.firmware.images.roms import load_roms
from studio2.sim.play.card import find_card
from studio2.sim.play.key_labels import PLACEHOLDER
from tests.sim.play.player import Player, VirtualPad

SETTLING = (150, 20, 500)  # frames from the start to the first key; some games soon end
ROUNDS, HELD = 3, 30
X_NAMES = {
    "return": "Return",
    "tab": "Tab",
    **{n: n.title() for n in ("up", "down", "left", "right")},
}
SHOT = (128, 64)


class Keyboard:
    def __init__(self, player):
        self._player, table = player, player.session.labels.keymap.keyboard
        self._names = {action: name for name, action in reversed(table.items())}
        self._is_real = pygame.display.get_driver() == "x11" and shutil.which("xdotool")
        player.window.window.focus()

    def set(self, action, is_down):
        if not (name := self._names.get(action)):
            return
        kind = pygame.KEYDOWN if is_down else pygame.KEYUP
        if not self._is_real:
            self._player.type(name, kinds=[kind])
            return
        subprocess.run(
            ["xdotool", "keydown" if is_down else "keyup", X_NAMES.get(name, name)], check=True
        )
        self._player.window.poll_input(0)

    def close(self):
        pass


class Pad:
    def __init__(self, player):
        self._pad, table = VirtualPad(player.window), player.session.labels.keymap.gamepad
        self._names = {action: name for name, action in table.items()}

    def set(self, action, is_down):
        if action in self._names:
            parts = [self._names[action]]
        else:  # a console key
            row, column = divmod(int(action[1]) - 1, 3) if action[1] != "0" else (1, 1)
            parts = [self._names[f"keypad-{action[0].lower()}"], ("up", "", "down")[row]]
            parts += [("left", "", "right")[column], "b" if action[1] == "0" else "a"]
        for part in filter(None, parts if is_down else reversed(parts)):
            self._pad.set(part, is_down)

    def close(self):
        self._pad.unplug()


def named_keys(game):
    return list(dict.fromkeys(name for name in PLACEHOLDER.findall(game.help) if name[0] in "AB"))


def trials(game):
    """The controls to try. Start is for later levels, and a second player's turn may never come."""
    moves = [move for move in game.keys if move not in ("start", "fire2", "fire3")]
    return moves or named_keys(game)[:1]


def play(player, device, rounds):
    """A digest of some seconds in which these are pressed in turn, and the last picture."""
    digest = 0
    for actions in rounds:
        for is_down in (True, False):
            for action in actions:
                device.set(action, is_down)
            for _ in range(HELD):
                player.session.tick(player.window)
                digest = zlib.crc32(player.machine.picture.data, digest)
    return digest, player.machine.picture


def attempts(game, action):
    """Ways to use a control, each with the same keys but for that one.

    A rocket cannot be steered until it is launched, and a sum has only one right answer.
    """
    if action in "AB":
        for digits in [*(digit * 4 for digit in "0123456789"), *map(str, range(10, 100))]:
            yield [[action + digit] for digit in digits], [[]] * len(digits)
        return
    yield [[action]] * ROUNDS, [[]] * ROUNDS
    others = [name for name in (*game.keys, *named_keys(game)) if name not in ("A", "B", action)]
    for first in ([other] for other in others):
        yield [first, [action]] * ROUNDS, [first, []] * ROUNDS
        yield [first, *[[action]] * ROUNDS], [first, *[[]] * ROUNDS]
    for pair in itertools.combinations(others, 2):
        for first in ([pair], [pair[:1], pair[1:]], [pair[1:], pair[:1]]):
            yield [*first, [action]] * 2, [*first, []] * 2


def try_game(path, options, number, game, kind):
    """Returns its faults, and pictures before and after the start and after each control."""
    player = Player(path, **options)
    device, shots = kind(player), [player.wait(200)]
    for action in ["choose"] * number + ["start"] * bool(game.start):
        device.set(action, True), device.set(action, False)
    player.wait(max((press.frame for press in game.start), default=0))
    faults, start = trials(game), player.machine.frame
    shots.append(player.wait(SETTLING[0]))

    def outcome(rounds, settling):
        player.session.history.rewind(player.machine.frame - start)
        player.session.commands.after_jump()
        player.wait(settling)
        return play(player, device, rounds)

    if game.start and not faults and shots[0] == shots[1]:
        faults = ["start"]
    for action in trials(game):
        for settling, (rounds, without) in itertools.product(SETTLING, attempts(game, action)):
            digest, picture = outcome(rounds, settling)
            if digest != outcome(without, settling)[0]:
                faults.remove(action)
                break
        shots.append(picture)
    device.close()
    player.window.window.destroy()
    pygame.event.clear()
    return faults, shots


def cartridges(folder):
    """Each different one, with the options that run it. A system ROM's own games count too."""
    files = sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in (".st2", ".bin", ".rom")
    )
    small = [path for path in files if path.stat().st_size <= 1 << 16]
    roms = {
        console_of_system_rom(path.read_bytes()): path for path in small if "ntsc" not in path.name
    }
    roms.pop(None, None)
    yield from (
        (path.name, "none", {"console": name, "system_rom": path}) for name, path in roms.items()
    )
    seen = []
    for path in (path for path in small if not console_of_system_rom(path.read_bytes())):
        if path.name == "chip8.bin":  # an interpreter, which needs a program and more RAM
            continue
        for console in ("studio2", "visicom"):
            try:
                cartridge = load_cartridge(path, console=console)
            except FirmwareError:
                continue
            if cartridge.pages not in seen and not cartridge.system_rom:
                seen.append(cartridge.pages)
                console = console_for(cartridge) or console
                rom = (
                    roms.get(console) if console == "visicom" else load_system_rom(console=console)
                )
                yield path.name, path, {"console": console, "system_rom": rom}
            break


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[""], help="only files that have one of these")
    parser.add_argument("-o", "--output", type=Path, default=Path("build/cards"))
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    os.environ |= {"STUDIO2_DATA": tempfile.mkdtemp(), "SDL_AUDIODRIVER": "dummy"}
    warnings.simplefilter("ignore")
    pygame.display.init()

    games = failures = count = 0
    for name, path, options in cartridges(arguments.folder):
        if not any(word.lower() in name.lower() for word in arguments.names):
            continue
        card = find_card(load_roms(path, options["system_rom"], options["console"]), None)
        count, failures = count + 1, failures + (not card)
        if not card:
            print(f"{name}: NO CARD", flush=True)
            continue
        sheet = Image.new("RGB", (8 * (SHOT[0] + 4), len(card.games) * (SHOT[1] + 14)), "#505050")
        for number, game in enumerate(card.games):
            tries = [try_game(path, options, number, game, kind) for kind in (Keyboard, Pad)]
            (on_keys, shots), (on_pad, _) = tries
            games, failures = games + 1, failures + bool(on_keys or on_pad)
            if on_keys or on_pad:
                print(f"{name}, {game.name}: DEAD keys {on_keys}, pad {on_pad}", flush=True)
            top = number * (SHOT[1] + 14)
            caption = f"{name[:40]}, {game.name}: before, started, {', '.join(trials(game))}"
            ImageDraw.Draw(sheet).text((2, top), caption)
            for column, picture in enumerate(shots):
                sheet.paste(picture.to_image().resize(SHOT), (column * (SHOT[0] + 4), top + 12))
        sheet.save(arguments.output / f"{count:02}-{name[:30]}.png")
    print(f"{count} cartridges, {games} games, {failures} failed")
    sys.exit(bool(failures or not count))


if __name__ == "__main__":
    main()
