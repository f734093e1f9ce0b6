"""What a session needs of the console that it plays, and of the screen that shows it."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, runtime_checkable

from studio2.hdl.spec import MachineSpec

from ..picture import Frame, Picture
from ..simulation import Simulation
from .controls import Controls

#: Starts the game in a file.
FileOpener = Callable[[Path], tuple[Simulation, Controls]]


class Playable(Protocol):
    """A `Simulation`, or a board at the end of a cable."""

    @property
    def spec(self) -> MachineSpec: ...
    @property
    def frame(self) -> int: ...
    @property
    def picture(self) -> Picture: ...
    def press(self, *keys: str) -> None: ...
    def release(self, *keys: str) -> None: ...
    def run_frame(self) -> Frame: ...


@runtime_checkable
class FreeRunning(Protocol):
    """A console that plays on by itself, unless it is told in each frame not to."""

    def hold_frame(self) -> None: ...


class Screen(Protocol):
    def poll_input(self, until: float) -> None:
        """Passes input to the session until `time.monotonic()` reaches `until`."""

    def draw(self) -> None: ...

    def lend_terminal(self) -> contextlib.AbstractContextManager[Callable[[], object]]:
        """Frees the terminal for the debugger. Gives a function that redraws, in a window."""
