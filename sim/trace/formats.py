"""Writes a window in the format that its file is named for."""

from pathlib import Path

from ..errors import SimulationError
from ..output.files import atomic_path
from .diagram import MAX_CLOCKS, write_diagram
from .layout import write_layout
from .log import write_log
from .waves import can_write_fst, write_fst, write_vcd
from .window import Window

WAVEFORMS = (".fst", ".vcd")
_WRITERS = {".fst": write_fst, ".vcd": write_vcd, ".svg": write_diagram, ".txt": write_log}


def check_format(path: Path, clocks: int) -> None:
    """Refuses what could not be written, before any time is spent."""
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise SimulationError(f"cannot tell the format of {path}; end it in {', '.join(_WRITERS)}")
    if suffix == ".fst" and not can_write_fst():
        raise SimulationError(
            "FST needs pylibfst; pip install it, with CMake, or write a .vcd file"
        )
    if suffix == ".svg" and clocks > MAX_CLOCKS:
        raise SimulationError(
            f"a diagram holds at most {MAX_CLOCKS} clocks, not {clocks}; "
            "ask for fewer clocks, or write a .fst file"
        )


def write_trace(window: Window, names: list[str], path: Path) -> None:
    """Records the window. If that is interrupted, the part so far is kept."""
    suffix, interruption = path.suffix.lower(), None
    signals = [window.bench.signals[name] for name in names]
    with atomic_path(path) as partial:
        try:
            _WRITERS[suffix](window, signals, partial)
        except KeyboardInterrupt as error:
            if suffix == ".svg" or window.bench.clocks == window.start:
                raise
            interruption = error
    if suffix in WAVEFORMS:
        write_layout(path, signals, window)
    if interruption:
        raise interruption
