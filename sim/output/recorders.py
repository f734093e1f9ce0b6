"""Runs a machine and records what comes out. Every recording streams, so memory stays flat."""

import contextlib
import time
import wave
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from studio2.firmware.files.writing import Outputs
from studio2.hdl.facts import FRAME_RATE

from ..errors import SimulationError
from ..machine import Machine, frames_in, output_ports
from ..picture import SAMPLE_RATE, Frame, Picture

MAX_WAV_FRAMES = 2_500_000  # a WAV file ends at 4 GB

# Browsers slow down any GIF frame shorter than this many hundredths of a second.
_SHORTEST_DELAY, _LONGEST_DELAY = 2, 0xFFFF

_Listener = Callable[[Frame], object]


def _ignore(frame: Frame) -> None:
    pass


@contextlib.contextmanager
def _screenshot(file: IO[bytes], machine: Machine) -> Iterator[_Listener]:
    yield _ignore
    machine.picture.to_image().save(file, "PNG")


@contextlib.contextmanager
def _ram_dump(file: IO[bytes], machine: Machine) -> Iterator[_Listener]:
    yield _ignore
    file.write(machine.read_ram())


@contextlib.contextmanager
def _raw_video(file: IO[bytes], machine: Machine) -> Iterator[_Listener]:
    yield lambda frame: file.write(frame.picture.data)


@contextlib.contextmanager
def _wav(file: IO[bytes], machine: Machine) -> Iterator[_Listener]:
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        yield lambda frame: sound.writeframesraw(frame.sound)


@contextlib.contextmanager
def _gif(file: IO[bytes], machine: Machine) -> Iterator[_Listener]:
    """Pillow's `save_all` would hold every frame, so this writes its blocks one by one."""
    from PIL import GifImagePlugin

    shown, since = machine.picture, 0
    blank = shown.to_image().convert("L")
    file.writelines(GifImagePlugin.getheader(blank, info={"loop": 0, "optimize": False})[0])

    def write(picture: Picture, delay: int) -> None:
        image = picture.to_image().convert("L")
        file.writelines(GifImagePlugin.getdata(image, duration=10 * delay))

    def listen(frame: Frame) -> None:
        nonlocal shown, since
        now = frame.number * 100 // FRAME_RATE
        is_due = frame.picture != shown or now - since > _LONGEST_DELAY - _SHORTEST_DELAY
        if is_due and now - since >= _SHORTEST_DELAY:
            write(shown, now - since)
            since = now
        shown = frame.picture

    yield listen
    remaining = machine.frame * 100 // FRAME_RATE - since
    write(shown, min(max(remaining, _SHORTEST_DELAY), _LONGEST_DELAY))
    file.write(b";")


RECORDERS = {
    "screenshot": _screenshot,
    "record": _gif,
    "wav": _wav,
    "dump_ram": _ram_dump,
    "raw_video": _raw_video,
}


_NEEDED_PORTS = dict.fromkeys(("screenshot", "record", "raw_video"), "video") | {"wav": "speaker"}


def record(
    machine: Machine, outputs: Mapping[str, Path], *, frames: int | None, clocks: int | None
) -> float:
    """Runs for either length, into the files named for `RECORDERS`. Returns the seconds taken."""
    if "wav" in outputs and frames and frames > MAX_WAV_FRAMES:
        raise SimulationError(f"a WAV file holds at most {MAX_WAV_FRAMES:,} frames; run fewer")
    for kind, port in _NEEDED_PORTS.items():
        if kind in outputs and port not in output_ports(machine):
            raise SimulationError(
                f"the design has no output named {port}, to record in {outputs[kind]}; add one"
            )
    run = (
        frames_in(machine, clocks) if clocks else (machine.run_frame() for _ in range(frames or 0))
    )
    with Outputs() as opened, contextlib.ExitStack() as stack:
        files = {kind: opened.open(path, seekable=kind == "wav") for kind, path in outputs.items()}
        listeners = [stack.enter_context(RECORDERS[k](file, machine)) for k, file in files.items()]
        started = time.perf_counter()
        for frame in run:
            for listen in listeners:
                listen(frame)
        return time.perf_counter() - started
