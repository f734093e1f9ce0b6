"""A GTKWave layout for a bench's waveform."""

import io
import math
import re
from collections.abc import Iterable
from pathlib import Path

from vcd.gtkw import GTKWSave

from ..trace.layout import with_checksum
from .timing import period

_PICOSECONDS = 1000  # the waveform's unit, in a nanosecond
_CLOCKS_BEFORE = 24
_PERIOD = period()  # the consoles differ too little to change the view
_DIRECTION = r"\b(?:input|output|inout)\b"
_PORT = re.compile(
    rf"{_DIRECTION}(?:\s+(?:wire|reg|logic|signed)\b)*\s*"
    rf"(\[\d+:\d+\])?([\w\s,]+?)(?=[;)]|{_DIRECTION})"
)
#: Comments, and what has inputs that are not ports.
_IGNORED = re.compile(r"//[^\n]*|/\*.*?\*/|\b(function|task)\b.*?\bend\1\b", re.DOTALL)


def layout(waveform: Path, top: str, sources: Iterable[Path], time: int) -> bytes:
    """Shows the top module's ports, and in the console the CPU's, just before `time`."""
    text = _IGNORED.sub("", "\n".join(path.read_text(errors="replace") for path in sources))
    save = GTKWSave(output := io.StringIO())
    if waveform.name.isprintable():
        save.dumpfile(waveform.name, abspath=False)
    save.timestart(max(0, time - _CLOCKS_BEFORE * _PERIOD) * _PICOSECONDS)
    save.size(1600, 1000)
    save.zoom_markers(-math.log2(6 * _PERIOD * _PICOSECONDS), time * _PICOSECONDS)
    save.signals_width(260)
    for module in (top, f"{top}.cpu"):
        found = re.search(
            rf"\bmodule\s+\\?{re.escape(module)}(?![\w.])(.*?)\bendmodule", text, re.DOTALL
        )
        if found:
            with save.group(module):
                for bits, names in _PORT.findall(found[1]):
                    for name in names.replace(",", " ").split():
                        save.trace(f"{module}.{name}{bits}")
    return with_checksum(output.getvalue().encode())
