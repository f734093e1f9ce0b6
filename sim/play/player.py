"""Chooses a window or the terminal, and plays there."""

import contextlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SimulationError
from ..output.files import atomic_output
from .controls import controls_for
from .watcher import Watcher

if TYPE_CHECKING:
    from .session import Playable


def play(
    machine: "Playable",
    title: str,
    *,
    terminal: bool,
    save_keys: Path | None,
    watcher: Watcher | None = None,
) -> None:
    """Plays until the user quits. The keys are saved however the game ends."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    from .session import Session
    from .speaker import Speaker
    from .window import Window, open_display

    in_window = not terminal and open_display()
    if not in_window and not (sys.stdin.isatty() and sys.stdout.isatty()):
        missing = "this is not a terminal" if terminal else "there is no display or terminal"
        raise SimulationError(f"{missing} to play in; use `studio2 run` for headless runs")

    if not in_window and not importlib.util.find_spec("_curses"):
        raise SimulationError("this Python has no curses module; play in a window instead")

    failure = None
    with atomic_output(save_keys) if save_keys else contextlib.nullcontext() as script:
        session = Session(machine, controls_for(title), Speaker(), watcher)
        try:
            if in_window:
                session.run(Window(session, title))
            else:
                from .terminal import open_terminal

                with open_terminal(session) as screen:
                    session.run(screen)
        except KeyboardInterrupt:
            pass
        except Exception as error:  # such as a terminal that has gone away
            failure = error
        if script:
            script.write(session.script().encode())
    if failure:
        raise failure
