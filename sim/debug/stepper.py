"""Runs a bench for the debugger, forwards or backwards, until a goal or a breakpoint."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from studio2.firmware.files.signals import deferred_signals

from ..history.progress import Progress, showing
from ..trace.bench import Bench
from .breakpoints import Breakpoints
from .goals import FRAME, Goal

# A search looks at a short stretch first, since a nearby stop is the likeliest.
_FIRST_STRETCH, _GROWTH, _LONGEST_STRETCH = 2048, 8, 1 << 23  # clocks


class Stop(NamedTuple):
    breakpoint: int | None = None
    gave_up: bool = False


def forwards(
    bench: Bench, breakpoints: Breakpoints, goal: Goal, *, patience: int, limit: int | None = None
) -> Stop:
    """Gives up after `patience` frames without an event for the goal, or `limit` frames in all."""
    breakpoints.arm()
    shared, anywhere = bench.shared, bench.shared.stop_anywhere
    first = last_progress = bench.frame
    # Ctrl-C must not come between a run and the count of its frames.
    with deferred_signals() as interrupts, contextlib.suppress(StopIteration):
        wanted = next(goal)
        while not interrupts:
            frame, shared.stop_anywhere = bench.frame, anywhere | wanted
            seen = bench.advance() | FRAME * (bench.frame != frame)
            if number := breakpoints.hit(bench.frame != frame):
                return Stop(number)
            if seen & wanted:
                wanted, last_progress = goal.send(seen), bench.frame
            if bench.frame - last_progress > patience or bench.frame - first == limit:
                return Stop(gave_up=True)
    return Stop()


def to_clock(bench: Bench, breakpoints: Breakpoints, clock: int) -> Stop:
    """A later one."""
    breakpoints.arm()
    with deferred_signals() as interrupts:
        while bench.clocks < clock and not interrupts:
            frame = bench.frame
            bench.advance(clock - bench.clocks)
            if number := breakpoints.hit(bench.frame != frame):
                return Stop(number)
    return Stop()


def backwards(
    bench: Bench, breakpoints: Breakpoints, events: int = 0, times: int = 1, earliest: int = 0
) -> Stop:
    """To the `times`th of these events before now. It gives up at the clock `earliest`.

    Time runs only forwards, so it replays ever earlier stretches, and notes where each would stop.
    """
    breakpoints.arm()
    bench.shared.stop_anywhere |= events
    now, earliest = bench.clocks, max(bench.timeline.checkpoints.first.clock, earliest)
    end, stretch = now - 1, _FIRST_STRETCH
    with undone_if_interrupted(bench, "Searching") as progress:

        def waiting(*_: int) -> None:
            progress(now - end, now - earliest)

        while end > earliest:
            start = max(earliest, end - stretch)
            bench.seek(start, waiting)
            stops = []
            while bench.clocks < end:
                frame = bench.frame
                seen = bench.advance(end - bench.clocks) | FRAME * (bench.frame != frame)
                if (number := breakpoints.hit(bench.frame != frame)) or seen & events:
                    stops.append((bench.clocks, number))
                if seen & FRAME:
                    progress(now - end + bench.clocks - start, now - earliest)
            for clock, number in reversed(stops):
                if number or not (times := times - 1):
                    bench.seek(clock)
                    return Stop(number)
            end, stretch = start, min(stretch * _GROWTH, _LONGEST_STRETCH)
        bench.seek(earliest)
    return Stop(gave_up=True)


class _Interrupted(Exception):
    pass


@contextlib.contextmanager
def undone_if_interrupted(bench: Bench, what: str) -> Iterator[Progress]:
    """For work that passes through clocks where nobody asked to be. Ctrl-C acts in `progress`."""
    with deferred_signals() as interrupts, showing(what) as report:
        place = bench.bookmark()

        def progress(done: int, total: int) -> None:
            if interrupts:
                raise _Interrupted
            report(done, total)

        try:
            yield progress
        except _Interrupted:
            bench.return_to(place)
