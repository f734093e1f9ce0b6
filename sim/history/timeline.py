"""A model with its past, so that it can be put at any clock.

Going back restores a checkpoint and runs on from it. Until it reaches the furthest moment again,
it takes its inputs from the record. Any change on the way starts a new future.
"""

import copy
from collections.abc import Iterable
from pathlib import Path

from ..engine.model import LONGEST_RUN, Model
from ..errors import SimulationError
from ..keys import KeyScript, Press, key_bits, key_names
from .checkpoints import Checkpoint, Checkpoints
from .inputs import MOST_BYTES, Input, Inputs, Keys, Kind, Moment
from .progress import Progress


class Timeline:
    """`model` is at power-on, with its ROMs."""

    def __init__(self, model: Model, script: KeyScript) -> None:
        self.model, self.script = model, script
        self.frame, self.held = 0, frozenset[str]()
        self.inputs = Inputs()
        self.position = 0  #: Among the inputs: that of the first that is still to come.
        self._keys = Keys()
        self._chosen_for: object = None  # the frame and the held keys that `_keys` follow from
        self._furthest: Moment | None = None  # while it is replaying
        self.power_on = self.checkpoint()
        self.checkpoints = Checkpoints(self.power_on, model.snapshot_size)
        self.is_from_power_on = True
        #: The state that the run came from, if that holds a past which the run does not.
        self.protected_file: Path | None = None

    def start_here(self, position: int) -> None:
        """The past now starts where the model is, after the inputs before a position."""
        keys = [each.keys for each in self.inputs.between(0, position) if each.kind == Kind.KEYS]
        self._set_keys(keys[-1] if keys else Keys())
        self.frame, self.position, self.is_from_power_on = self.model.frames, position, False
        self.checkpoints = Checkpoints(self.checkpoint(), self.model.snapshot_size)

    @property
    def beginning(self) -> str:
        """What a message calls the earliest clock."""
        return "power-on" if self.is_from_power_on else "the state that other gateware saved"

    @property
    def now(self) -> Moment:
        return Moment(self.frame, self.model.clocks - self.model.frame_start)

    def hold(self, keys: Iterable[str]) -> None:
        """Sets the keys that are held by hand. They go down as the model is next used."""
        if (held := frozenset(keys)) != self.held:
            self.forget_future()
            self.held = held

    def put(self, new: Input) -> bool:
        """Applies an input of this moment, and says whether the model had a place for it."""
        if not new.apply(self.model):
            return False
        self.forget_future()
        self.inputs.append(new)
        self.position = len(self.inputs.packed)
        return True

    def run(self, limit: int) -> bool:
        """Runs until a frame ends, and says so, or for at most `limit` clocks."""
        self.settle()
        if self._furthest:
            due = self._upcoming() or self._furthest
            if due.frame == self.frame:
                limit = min(limit, due.clock - self.now.clock)
        if frame_ended := self.model.run(limit):
            self.frame += 1
            if self.checkpoints.is_due(self.frame):
                self.checkpoints.add(self.checkpoint())
        return frame_ended

    def settle(self) -> None:
        """Gives the model all the inputs that are due before the coming clock."""
        self.catch_up()
        if not self._furthest and self._chosen_for != (self.frame, self.held):
            self._chosen_for = self.frame, self.held
            keys = Keys(key_bits(self.held | self.script.keys_at(self.frame)), key_bits(self.held))
            if keys != self._keys:
                self._keys = keys
                self.put(Input.of_keys(self.now, keys))

    def catch_up(self) -> None:
        """Likewise, but only those that are on record."""
        if not self._furthest:
            return
        now = self.now
        while (due := self._upcoming()) and due <= now:
            old, self.position = self.inputs.at(self.position)
            old.apply(self.model)
            if old.kind == Kind.KEYS:
                self._set_keys(old.keys)
        if now >= self._furthest:
            self._furthest = None

    def forget_future(self) -> None:
        if self._furthest:
            del self.inputs.packed[self.position :]
            self.checkpoints.discard_after(self.model.clocks)
            self._furthest = None

    def checkpoint(self) -> Checkpoint:
        model = self.model
        return Checkpoint(
            model.clocks, self.frame, self.position, self._keys, Checkpoint.pack(model)
        )

    def go_back(self, clock: int) -> None:
        """To the last checkpoint at or before a clock."""
        self.require_whole()
        if not self._furthest:
            self._furthest = self.now
        while not self.resume(found := self.checkpoints.latest(clock)):
            self.checkpoints.discard(found)  # it came from a file

    def rewind(self, frame: int) -> None:
        """To the start of an earlier frame, for good."""
        self.go_back(self.checkpoints.before_frame(frame).clock)
        while self.frame < frame:
            self.run(LONGEST_RUN)
        self.forget_future()

    def resume(self, checkpoint: Checkpoint) -> bool:
        """Says whether the checkpoint fits the model."""
        if not checkpoint.restore(self.model):
            return False
        self.frame, self.position = checkpoint.frame, checkpoint.position
        self._set_keys(checkpoint.keys)
        return True

    def replay(self, end: Moment, progress: Progress) -> None:
        """From the beginning, through all of the inputs."""
        self.resume(self.checkpoints.first)
        self._furthest = end
        self.catch_up()
        while self._furthest:
            self.run(LONGEST_RUN)
            self.catch_up()
            progress(self.frame, end.frame)

    def take_over(self, other: "Timeline") -> None:
        """Becomes a copy of another of the same design, but keeps its own kind of model."""
        model, density = self.model, self.checkpoints.density
        model.restore(other.model.snapshot())
        vars(self).update(vars(other), model=model, checkpoints=copy.copy(other.checkpoints))
        self.checkpoints.density = density
        self.inputs = Inputs(bytes(other.inputs.packed))
        self.inputs.is_whole = other.inputs.is_whole

    def presses(self) -> tuple[list[Press], bool]:
        """The keys so far, and whether a key script of them would give this same run."""
        presses, is_all = self.inputs.presses(self.position, self.frame)
        return presses, is_all and self.is_from_power_on

    def require_whole(self) -> None:
        if not self.inputs.is_whole:
            raise SimulationError(
                f"this run has had over {MOST_BYTES >> 20} MB of inputs, so its past is not kept; "
                "save it sooner, or copy the Machine"
            )

    def _set_keys(self, keys: Keys) -> None:
        self._keys, self.held, self._chosen_for = keys, key_names(keys.held), None

    def _upcoming(self) -> Moment | None:
        is_last = self.position == len(self.inputs.packed)
        return None if is_last else self.inputs.at(self.position)[0].moment
