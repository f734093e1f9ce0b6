"""The signals that a trace can show, and choosing among them."""

import fnmatch
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..errors import SimulationError
from .probe import Probe

#: By the value of the CPU's state register.
STATES = {0: "FETCH", 1: "EXECUTE", 5: "EXECUTE_AGAIN", 9: "RESET", 13: "INITIALISE"}
STATES |= {2: "DMA_IN", 6: "DMA_OUT", 3: "INTERRUPT"}

REGISTERS = tuple(f"cpu.r{number:x}" for number in range(16))
GROUPS = {
    "time": "clk frame line",
    "program": "cpu.state cpu.label cpu.instruction",
    "bus": "cpu.sc cpu.tpa cpu.tpb cpu.ma cpu.address cpu.mrd_n cpu.mwr_n bus cpu.n",
    "video": "display.raster.cycle display.efx_n display.int_n display.dmao_n sync_n video",
    "keypad": "keys_a keys_b clear keypads.strobe keypads.selected cpu.ef_n",
    "sound": "cpu.q speaker",
    "registers": " ".join(["cpu.d cpu.df cpu.x cpu.p cpu.t cpu.ie", *REGISTERS]),
}
DECIMAL = ("frame", "line", "display.raster.line", "display.raster.cycle", "cpu.clock")

# Amaranth's temporaries and port wiring, and each module's copy of the clock.
_UNINTERESTING = re.compile(r".*([$.]|__| _| (clk|rst|ce)$)|(cpu r|\w+ (rom|ram|pages))$")
_TOP_LEVEL = ("keys_a", "keys_b", "clear", "bus", "sync_n", "video", "speaker")


class Signal(NamedTuple):
    name: str
    width: int  #: 0 for text.
    storage: int  #: 0 for the clock.


def catalogue(probe: Probe) -> dict[str, Signal]:
    found = {
        path.replace(" ", "."): item
        for path, item in probe.design.items()
        if path in _TOP_LEVEL or (" " in path and not _UNINTERESTING.match(path))
    }
    found |= {"clk": (1, 0), "frame": (32, probe.shared_word("frame"))}
    found |= {"line": found["display.raster.line"], "cpu.address": probe.design["cpu _read__data"]}
    found |= {name: (16, probe.design["cpu r"][1] + 4 * n) for n, name in enumerate(REGISTERS)}
    for name in ("state", "instruction", "label"):
        found[f"cpu.{name}"] = (0, probe.shared_word(f"{name}_text"))
    return {name: Signal(name, *found[name]) for name in sorted(found)}


def choose(signals: Collection[str], words: Iterable[str], *, context: bool = True) -> list[str]:
    """The signals that presets and patterns name, in order. A pattern may omit the module.

    With `context`, a preset comes with the time and the program.
    """
    names: list[str] = []
    for word in (word.strip().lower() for word in words):
        if word in GROUPS:
            groups = ("time", "program", word) if context else (word,)
            names += " ".join(GROUPS[group] for group in groups).split()
        elif matches := _match(signals, word.removeprefix("console.")):
            names += matches
        else:
            raise SimulationError(
                f"no signal matches {word[:40]!r}; use a preset ({', '.join(GROUPS)}) or a "
                "pattern such as 'cpu.*'; `studio2 trace --list-signals` shows the names"
            )
    return list(dict.fromkeys(names))


def _match(names: Collection[str], pattern: str) -> list[str]:
    """A bare name that several modules share, such as `tpa`, means the one in a preset."""
    usual = [name for name in " ".join(GROUPS.values()).split() if name.endswith(f".{pattern}")]
    return fnmatch.filter(names, pattern) or usual or fnmatch.filter(names, f"*.{pattern}")
