"""Starts the game in a file that has been dropped on the window."""

from pathlib import Path

from studio2.firmware import Cartridge, FirmwareError
from studio2.firmware.images.console_detection import console_for
from studio2.firmware.images.load import open_cartridge
from studio2.hdl.spec import DEFAULT_CONSOLE

from ..config import RunConfig, config_of_state, make_config
from ..history.state_file import is_state, read_state
from ..simulation import Simulation
from .controls import Controls
from .game_controls import controls_for


def open_file(path: Path, first: RunConfig) -> tuple[Simulation, Controls]:
    """It goes into the machine that the player started with, unless it is plainly for another."""
    if is_state(path):
        state = read_state(path)
        config = config_of_state(state, first.design)
        return Simulation.from_state(config, state), controls_for(config.roms)
    design = first.design.for_console(_console_for(path, first.console))
    system_rom = first.symbol_sources.system_rom if design is first.design else None
    config = make_config(path, system_rom, design=design)
    return Simulation(config), controls_for(config.roms, path)


def _console_for(path: Path, usual: str) -> str:
    try:
        found = open_cartridge(path, layout=None, syntax=None, console=usual, slot=None)
    except FirmwareError:  # it may fit the default; if not, loading it will say why
        return DEFAULT_CONSOLE
    return (isinstance(found, Cartridge) and console_for(found)) or usual
