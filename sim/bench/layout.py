"""A GTKWave layout for a bench's waveform."""

import io
import math
import re
from collections.abc import Iterable
from pathlib import Path

from amaranth.hdl import Shape
from vcd.gtkw import GTKWSave

from studio2.hdl import CDP1802
from studio2.hdl.spec import CLOCK_HZ

from ..export.metadata import exports_in
from ..trace.layout import with_checksum
from .timing import period_ps

_CLOCKS_BEFORE = 24
_DIRECTION = r"\b(?:input|output|inout)\b"
_PORT = re.compile(
    rf"{_DIRECTION}(?:\s+(?:wire|reg|logic|signed)\b)*\s*"
    rf"(\[\d+:\d+\])?([\w\s,]+?)(?=[;)]|{_DIRECTION})"
)
#: Comments, and what has inputs that are not ports.
_IGNORED = re.compile(r"//[^\n]*|/\*.*?\*/|\b(function|task)\b.*?\bend\1\b", re.DOTALL)


def layout(
    waveform: Path, top: str, sources: Iterable[Path], time: int, period: int | None
) -> bytes:
    """Shows the top module's ports, and those of its CPU, just before `time` in picoseconds."""
    period = period or period_ps(CLOCK_HZ)
    text = _IGNORED.sub("", "\n".join(path.read_text(errors="replace") for path in sources))
    save = GTKWSave(output := io.StringIO())
    if str(waveform := waveform.absolute()).isprintable():
        # Given both, GTKWave finds the waveform from any folder, and after the two have moved.
        save.dumpfile(str(waveform))
        save.savefile(str(waveform.with_suffix(".gtkw")))
    save.timestart(max(0, time - _CLOCKS_BEFORE * period))
    save.size(1600, 1000)
    save.zoom_markers(-math.log2(6 * period), time)
    save.signals_width(260)
    with save.group(top):
        for bits, names in _PORT.findall(_module_text(text, top)):
            for name in names.replace(",", " ").split():
                save.trace(f"{top}.{name}{bits}")
    if (export := exports_in(text).get(top)) and export.cpu:
        with save.group(cpu := f"{top}.{export.cpu}"):
            for name, member in CDP1802.__annotations__.items():
                width = Shape.cast(member.shape).width
                save.trace(f"{cpu}.{name}" + f"[{width - 1}:0]" * (width > 1))
    return with_checksum(output.getvalue().encode())


def _module_text(text: str, name: str) -> str:
    found = re.search(rf"\bmodule\s+\\?{re.escape(name)}(?![\w.])(.*?)\bendmodule", text, re.DOTALL)
    return found[1] if found else ""
