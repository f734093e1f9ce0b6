"""The stretch of a run that is recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..engine.model import LONGEST_RUN
from ..errors import SimulationError
from .probed_simulation import ProbedSimulation
from .triggers import Trigger, arm

PATIENCE = 3600  # frames


@dataclass
class Window:
    """A bench that stands at the start. The end is a clock or a frame."""

    simulation: ProbedSimulation
    marker: int  #: The clock of the trigger.
    end_clock: int | None = None
    end_frame: int | None = None

    def __post_init__(self) -> None:
        self.start = self.simulation.clocks
        #: A clock, and something to do at the first stop after it.
        self.milestone: tuple[int, Callable[[], None]] | None = None

    @property
    def nanoseconds(self) -> float:
        """In a clock."""
        return 1e9 / self.simulation.spec.clock_hz

    def steps(self, limit: int = LONGEST_RUN) -> Iterator[int]:
        """Runs to the end, and yields the events at each stop."""
        simulation, end = self.simulation, self.end_clock
        while (now := simulation.clocks) != end and simulation.frame != self.end_frame:
            if self.milestone and now >= self.milestone[0]:
                (_, action), self.milestone = self.milestone, None
                action()
            yield simulation.advance(limit if end is None else min(limit, end - now))


def find_window(
    simulation: ProbedSimulation,
    *,
    from_frame: int | None,
    trigger: Trigger | None,
    patience: int | None,
    before: int,
    frames: int,
    clocks: int | None,
) -> Window:
    """Runs to the trigger, from where the bench is or from a frame, and then back for `before`."""
    if from_frame is not None:
        simulation.seek_frame(from_frame)
    if trigger:
        give_up = last_frame_to_wait_for(simulation.key_starts(), simulation.frame, patience)
        run_to_trigger(simulation, trigger, give_up)

    marker, frame = simulation.clocks, simulation.frame
    simulation.seek(marker - before)
    if clocks or (trigger and not trigger.frames):
        length = clocks or frames * simulation.spec.frame_clocks
        return Window(simulation, marker, end_clock=marker + length)
    return Window(simulation, marker, end_frame=frame + frames)


def last_frame_to_wait_for(
    key_starts: list[tuple[int, str]], from_frame: int, patience: int | None
) -> int:
    last_key = max((frame for frame, _ in key_starts), default=0)
    return from_frame + patience if patience else max(from_frame, last_key) + PATIENCE


def run_to_trigger(simulation: ProbedSimulation, trigger: Trigger, give_up: int) -> None:
    arm(simulation, [trigger])
    first, new_frame = simulation.frame, not simulation.timeline.now.clock
    while not trigger.fired(simulation, new_frame):
        frame = simulation.frame
        simulation.advance()
        new_frame = simulation.frame != frame
        if simulation.frame >= give_up:
            raise SimulationError(
                f"{trigger.text} did not happen in frames {first} to {give_up - 1}; "
                "check --keys and --from-frame, or wait longer with --timeout"
            )
    arm(simulation, [])
