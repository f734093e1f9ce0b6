"""Runs a folder of cartridges on our system ROM and on another, and draws them side by side.

From the checkout: .venv/bin/python -m tests.tools.library FOLDER --system-rom FILE [-o DIR]

A cartridge plays the key script NAME.keys beside it, or else a fixed run of random presses.
"""

import argparse
import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw

from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.firmware.images.builtin_roms import SYSTEM_SOURCES
from studio2.sim import KeyScript, Machine, SimulationError

SHOTS, WIDTH, HEIGHT, GAP, CAPTION = 10, 128, 64, 4, 14


def random_keys(frames, seed):
    """Tries each start key in turn, then presses keys slowly enough for a menu to take them."""
    chance = random.Random(seed)
    starts = [f"A{seed % 10}", "A0", "B0", "B1"]
    presses = [f"{key}@{200 + 60 * n}:20" for n, key in enumerate(starts)]
    presses += [
        f"{chance.choice('AB')}{chance.randrange(10)}@{n}:20" for n in range(440, frames, 40)
    ]
    return KeyScript(",".join(presses))


def play(cartridge, system_rom, console, keys, frames):
    """Pictures from the run, early ones closer together; and how lively it was."""
    machine = Machine(cartridge, system_rom=system_rom, keys=keys, console=console)
    shots = {round(frames * (n / SHOTS) ** 1.3) - 1 for n in range(1, SHOTS + 1)}
    pictures, changes, beeps, last = [], 0, 0, None
    for number in range(frames):
        frame = machine.run_frame()
        changes, beeps, last = (
            changes + (frame.picture != last),
            beeps + any(frame.sound),
            frame.picture,
        )
        pictures += [frame.picture] * (number in shots)
    return pictures, f"{changes} changes, {beeps} frames of sound"


def sheet(name, runs):
    image = Image.new("RGB", (SHOTS * (WIDTH + GAP), CAPTION + 2 * (HEIGHT + GAP)), "#606060")
    caption = f"{name}    above, ours: {runs[0][1]}    below: {runs[1][1]}"
    ImageDraw.Draw(image).text((2, 1), caption, "white")
    for row, (pictures, _) in enumerate(runs):
        for column, picture in enumerate(pictures):
            corner = (column * (WIDTH + GAP), CAPTION + row * (HEIGHT + GAP))
            image.paste(picture.to_image().resize((WIDTH, HEIGHT)), corner)
    return image


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds .st2, .bin or .zip files")
    parser.add_argument("--system-rom", type=Path, required=True, help="to compare ours with")
    parser.add_argument("--console", choices=SYSTEM_SOURCES, default="studio2")
    parser.add_argument("--frames", type=int, default=2400, help="for each cartridge")
    parser.add_argument("--seed", type=int, default=1, help="its last digit is the first key")
    parser.add_argument("-o", "--output", type=Path, default=Path("build/library"))
    arguments = parser.parse_args()
    console = arguments.console
    try:
        roms = [load_system_rom(path, console=console) for path in (None, arguments.system_rom)]
    except FirmwareError as error:
        sys.exit(str(error))
    arguments.output.mkdir(parents=True, exist_ok=True)

    seen = []
    for path in sorted(arguments.folder.rglob("*")):
        if path.suffix.lower() not in (".st2", ".bin", ".zip"):
            continue
        try:
            cartridge, script = load_cartridge(path, console=console), path.with_suffix(".keys")
            keys = (
                KeyScript.read(script)
                if script.exists()
                else random_keys(arguments.frames, arguments.seed)
            )
        except (FirmwareError, SimulationError) as error:
            print(f"skipped {error}", flush=True)
            continue
        if cartridge.pages not in seen:
            seen.append(cartridge.pages)
            runs = [play(cartridge, rom, console, keys, arguments.frames) for rom in roms]
            sheet(path.name, runs).save(arguments.output / f"{path.name}.png")
            print(f"{path.name}: ours {runs[0][1]}; the other {runs[1][1]}", flush=True)
    if not seen:
        sys.exit(f"there is no cartridge in {arguments.folder}")


if __name__ == "__main__":
    main()
