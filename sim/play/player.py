"""Chooses a window or the terminal, and plays there."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from studio2.firmware.files.writing import OutputError, Outputs, is_stream, write_file

from ..errors import SimulationError
from .controls import controls_for
from .watcher import Watcher

if TYPE_CHECKING:
    from .session import Playable, Session


def choose_screen(*, terminal: bool) -> bool:
    """Whether to play in a window. It is an error if there is nowhere to play."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    from .window import open_display

    if not terminal and open_display():
        return True
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        missing = "this is not a terminal" if terminal else "there is no display or terminal"
        raise SimulationError(f"{missing} to play in; use `studio2 run` for headless runs")
    if not importlib.util.find_spec("_curses"):
        raise SimulationError("this Python has no curses module; play in a window instead")
    return False


def play(
    machine: "Playable",
    title: str,
    *,
    in_window: bool,
    save_keys: Path | None,
    watcher: Watcher | None = None,
) -> None:
    """Plays until the user quits. The keys are saved however the game ends."""
    from .session import Session
    from .speaker import Speaker
    from .window import Window

    session, failure = Session(machine, controls_for(title), Speaker(), watcher), None
    with Outputs() as outputs:
        script = outputs.open(save_keys) if save_keys else None
        keep = _keeper(session, save_keys)
        try:
            if in_window:
                session.run(Window(session, title), keep)
            else:
                from .terminal import open_terminal

                with open_terminal(session) as screen:
                    session.run(screen, keep)
        except KeyboardInterrupt:
            pass
        except Exception as error:  # such as a terminal that has gone away
            if not machine.frame:  # nothing was played, so an old script stays
                raise
            failure = error
        if script:
            script.write(session.script().encode())
    if failure:
        raise failure


def _keeper(session: "Session", path: Path | None) -> Callable[[], None]:
    """Saves the keys as they change: when a display dies, Xlib ends the process there and then."""
    saved, is_wanted = 0, path is not None and not is_stream(path)

    def keep() -> None:
        nonlocal saved
        if path and is_wanted and saved != (saved := session.key_changes):
            with contextlib.suppress(OutputError):  # the last save will say so
                write_file(path, session.script().encode())

    return keep
