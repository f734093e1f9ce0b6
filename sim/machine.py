"""The console, or any design that holds a CDP1802, as a Python object."""

import functools
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from studio2.firmware import Cartridge
from studio2.hdl.facts import CONSOLES

from .engine.design import DesignSource
from .engine.library import Library
from .engine.model import ADDRESSES, LONGEST_RUN, Model
from .engine.ports import SMALL_REGISTERS
from .errors import SimulationError
from .fitting import fit, fit_state
from .history.inputs import Input
from .history.progress import Progress
from .history.saving import load_into, state_of
from .history.state_file import State, StateSource, read_state
from .history.timeline import Timeline
from .keys import KeyScript, key_name
from .picture import Frame, Picture


@dataclass(frozen=True, kw_only=True)
class Registers:
    """The 1802's registers, by their datasheet names."""

    r: tuple[int, ...]  #: R0 to RF.
    d: int
    df: int
    x: int
    p: int
    t: int
    ie: int
    q: int


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _in_turn(
    method: Callable[Concatenate["Machine", _Arguments], _Result],
) -> Callable[Concatenate["Machine", _Arguments], _Result]:
    """The model runs without Python's lock, so that machines can run side by side."""

    @functools.wraps(method)
    def locked(self: "Machine", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            return method(self, *args, **kwargs)

    return locked


class Machine:
    """A console at power-on. Runs are deterministic, and machines are independent.

    `cartridge` is a `Cartridge` or whatever `load_cartridge` takes; the default is blackjack.
    `system_rom` is an image or its path; the default is ours. `keys` is a `KeyScript`, its text,
    or a `Path` to it. Threads may share a machine: their calls take turns.

    `console` is "studio2", the default, "studio3" or "visicom".
    `design` takes the console's place. It is "FILE.py:NAME", or a class or function that gives a
    `wiring.Component`. Its memories keep their own contents, unless a ROM is given here.
    """

    def __init__(
        self,
        cartridge: Cartridge | str | os.PathLike[str] | None = None,
        *,
        system_rom: bytes | str | os.PathLike[str] | None = None,
        keys: KeyScript | str | os.PathLike[str] = "",
        design: "DesignSource | Library | None" = None,
        console: str | None = None,
    ) -> None:
        script, self._lock = _script(keys), threading.RLock()
        library, roms = fit(cartridge, system_rom, console, design)
        self._design, self._roms = design, roms
        self._model = model = self._make_model(library)
        if roms.system_rom is not None:
            model.load_system_rom(roms.system_rom)
        if roms.cartridge is not None:
            model.load_cartridge(roms.pages)
        self._timeline = Timeline(model, script)

    @staticmethod
    def from_state(
        state: StateSource,
        *,
        keys: KeyScript | str | os.PathLike[str] | None = None,
        design: "DesignSource | Library | None" = None,
        replay: bool = False,
    ) -> "Machine":
        """A machine that goes on from what `save_state` gave, or from a file of that.

        `keys` replaces the rest of its key script, and counts frames from power-on. A state holds
        no gateware, so one that was saved from a design needs that `design` again. With
        `replay`, the machine is wherever the state's inputs now lead, even if that is elsewhere.
        """
        script = None if keys is None else _script(keys)
        machine = resume(read_state(state), script, design, replay=replay)
        machine._design = design
        return machine

    @_in_turn
    def save_state(self) -> bytes:
        """Its ROMs and its whole run so far, for any later release to go on from."""
        return state_of(self._timeline, self._roms).encode()

    @property
    def frame(self) -> int:
        """How many frames have ended, which is the number of the one in progress."""
        return self._timeline.frame

    @property
    def clocks(self) -> int:
        """Clocks since power-on."""
        return self._model.clocks

    @property
    @_in_turn
    def picture(self) -> Picture:
        """The last whole picture; black before the first."""
        return Picture(self._model.picture())

    @property
    @_in_turn
    def registers(self) -> Registers:
        """The CPU's registers now, perhaps in the middle of an instruction."""
        values, wide = self._model.registers(), -len(SMALL_REGISTERS)
        small = dict(zip(SMALL_REGISTERS, values[wide:], strict=True))
        return Registers(r=tuple(values[:wide]), **small)

    @_in_turn
    def signal(self, name: str) -> int:
        """A port or any other signal now, by the name that a trace gives it."""
        model, design = self._model, self._model.description
        if name not in design.signals:
            raise SimulationError(
                f"there is no signal {name[:40]!r}; `studio2 trace --list-signals` shows the names"
            )
        self._timeline.settle()
        model.observe()
        value, width = model.value(design.signals[name]), design.signals[name].width
        return value - (value >> width - 1 << width) if name in design.signed else value

    @_in_turn
    def set_input(self, name: str, value: int) -> None:
        """Holds an input port at `value` from the next clock."""
        self._timeline.settle()
        self._timeline.put(Input.of_port(self._timeline.now, name, value))

    @_in_turn
    def press(self, *keys: str) -> None:
        """Holds keys (`A0`-`A9`, `B0`-`B9`, `CLEAR`) from the next clock until `release`."""
        self._timeline.hold(self._timeline.held.union(map(key_name, keys)))

    @_in_turn
    def release(self, *keys: str) -> None:
        """Lets go of keys held by `press`. The script's keys are not affected."""
        self._timeline.hold(self._timeline.held.difference(map(key_name, keys)))

    @_in_turn
    def run_frame(self) -> Frame:
        """Runs to the end of the frame in progress."""
        self.run_frames(1)
        return self._last_frame()

    def _last_frame(self) -> Frame:
        return Frame(number=self.frame - 1, picture=self.picture, sound=self._model.sound())

    @_in_turn
    def run_frames(self, count: int) -> None:
        """Runs until `count` more frames have ended."""
        end = self.frame + _checked(count)
        while self.frame < end:
            self._timeline.run(LONGEST_RUN)

    @_in_turn
    def run_clocks(self, count: int) -> None:
        """Runs exactly `count` clocks; a machine cycle has 8."""
        end = self.clocks + _checked(count)
        while self.clocks < end:
            self._timeline.run(min(end - self.clocks, LONGEST_RUN))

    @_in_turn
    def read_ram(self, address: int | None = None, length: int | None = None) -> bytes:
        """Bytes from 0800-09FF, or the Visicom's 1000-13FF; with no `length`, to the end.

        In another design, any address can be read, and the default is its longest stretch of RAM.
        """
        if address is None or length is None:
            ram = self._console_ram() or self._find_ram()
            address = ram.start if address is None else address
            length = ram.stop - address if length is None else length
        self._check_range(address, length)
        return self._model.peek(address, length)

    @_in_turn
    def write_ram(self, address: int, data: bytes) -> None:
        """Changes bytes of RAM, between two clocks."""
        self._check_range(address, len(data))
        change = Input.of_ram(self._timeline.now, address, bytes(data))
        if not (self._model.can_poke(address, bytes(data)) and self._timeline.put(change)):
            raise ValueError(
                f"RAM does not hold all of {address:04X}-{address + len(data) - 1:04X}"
            )

    @_in_turn
    def __copy__(self) -> "Machine":
        """A machine that goes on from here by itself."""
        twin = Machine(self._roms.cartridge, system_rom=self._roms.system_rom, design=self._library)
        twin._design = self._design
        twin._timeline.take_over(self._timeline)
        return twin

    def __deepcopy__(self, memo: object) -> "Machine":
        return self.__copy__()

    def __reduce__(self) -> tuple[Callable[[bytes], "Machine"], tuple[bytes]]:
        design = None if self._library.is_console else self._design  # a state names its console
        return functools.partial(Machine.from_state, design=design), (self.save_state(),)

    @property
    def _library(self) -> Library:
        return self._model.library

    def _make_model(self, library: Library) -> Model:
        return Model(library)

    def _console_ram(self) -> range | None:
        library = self._library
        return CONSOLES[library.description.family].ram if library.is_console else None

    def _find_ram(self) -> range:
        """The first of the longest stretches in which each address has a byte to itself."""
        longest, start, last_at = range(0), 0, dict[int, int]()
        for address, cell in enumerate(self._model.cells()):
            start = max(start, last_at.get(cell, -1) + 1) if cell else address + 1
            last_at[cell] = address
            longest = max(longest, range(start, address + 1), key=len)
        if not longest:
            raise SimulationError("no RAM answers this design's CPU now; run on, or ask for none")
        return longest

    def _check_range(self, address: int, length: int) -> None:
        ram = self._console_ram()
        kind, span = ("RAM", ram) if ram else ("Memory", range(ADDRESSES))
        if not span.start <= address <= address + length <= span.stop:
            raise ValueError(
                f"{kind} is {span.start:04X}-{span[-1]:04X}, "
                f"which does not hold {address:04X}-{address + length - 1:04X}"
            )


def resume(
    state: State,
    script: KeyScript | None,
    design: "DesignSource | Library | None",
    progress: Progress | None = None,
    *,
    replay: bool = False,
) -> Machine:
    library, (cartridge, system_rom) = fit_state(state, design)
    keys = state.script if script is None else script
    machine = Machine(cartridge, system_rom=system_rom, keys=keys, design=library)
    load_into(machine._timeline, state, replay=replay, progress=progress)
    return machine


def output_ports(machine: Machine) -> dict[str, str]:
    """Each output now, in hex."""
    design = machine._model.description
    widths = {name: design.signals[name].width for name in design.outputs}
    return {
        name: f"{machine.signal(name) % (1 << width):0{-(-width // 4)}X}"
        for name, width in widths.items()
    }


def has_picture(machine: Machine) -> bool:
    design = machine._model.description
    return not set(design.raster.pixel_ports).isdisjoint(design.outputs)


def frames_in(machine: Machine, clocks: int) -> Iterator[Frame]:
    """Runs for so many clocks, and yields each frame that ends in them."""
    end = machine.clocks + _checked(clocks)
    while machine.clocks < end:
        if machine._timeline.run(min(end - machine.clocks, LONGEST_RUN)):
            yield machine._last_frame()


def _script(keys: KeyScript | str | os.PathLike[str]) -> KeyScript:
    if isinstance(keys, KeyScript):
        return keys
    return KeyScript(keys) if isinstance(keys, str) else KeyScript.read(keys)


def _checked(count: int) -> int:
    if count < 0:
        raise ValueError(f"cannot run backwards, by {count}")
    return count
