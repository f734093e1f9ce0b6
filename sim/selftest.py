"""What the diagnostic cartridge does in the simulator, and where a board's run of it differs.

Each comparison gives a sentence about the first difference, or nothing.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

from studio2.firmware import Cartridge, assemble
from studio2.firmware.cartridge import paginate
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.hdl.board.link.protocol import FRAME_SAMPLES
from studio2.hdl.spec import CONSOLES, CYCLE_CLOCKS, KEYS, LINE_CLOCKS, PAD_KEYS, Raster

from .config import make_config
from .engine.ports import Event
from .picture import WIDTH, Picture, codes
from .trace.playback import Samples
from .trace.probed_simulation import ProbedSimulation
from .trace.triggers import Trigger
from .trace.window import TIMEOUT_FRAMES, run_to_trigger

#: The labels at which the bus is compared, and for how many clocks.
WINDOWS = {"interrupt": 4 * LINE_CLOCKS, "instructions": 280 * CYCLE_CLOCKS}
LEAD_CLOCKS = 2 * CYCLE_CLOCKS  # before each label too, which shows the IDL that the interrupt ends
RESULTS = "results"
NOT_TESTED = "not tested"
SETTLING_FRAMES = 4  # after the results, before the first whole picture has come through
STEADY_FRAMES = 12  # after those: the tone, and each picture in each of a board's buffers

#: Each console's source, and how many more frames its pictures take to cross the cable.
_PROGRAMS = {"studio2": ("main.asm", 0), "studio3": ("studio3.asm", 8)}
_PICTURE_SIGNALS = ("line", "display.", "sync_n")
_OTHER_SIGNALS = ("frame", "keys_", "speaker")


class Diagnostic:
    def __init__(self, system_rom: bytes, console: str = "studio2") -> None:
        source, delay = _PROGRAMS[console]
        program = assemble(str(files("studio2.firmware") / "selftest" / source))
        self.cartridge = Cartridge(paginate(program.memory), program.title)
        self.symbols = program.symbols
        self.watched_frames = SETTLING_FRAMES + delay + STEADY_FRAMES  #: After the results.
        self._raster, self._frame_samples = CONSOLES[console].raster, FRAME_SAMPLES[console]
        self._config = make_config(self.cartridge, system_rom, console=console)

    def compare_bus(self, label: str, clock: int, samples: Samples) -> tuple[str, str]:
        """The CPU's difference and the video chip's. The board reached the label in `clock`."""
        simulation = self._run_to(label)
        if clock != simulation.clocks:
            return f"it reached `{label}` in clock {clock}, not {simulation.clocks}", NOT_TESTED
        simulation.seek(clock - LEAD_CLOCKS)
        found, doing = {True: "", False: ""}, ""
        for sample in samples:
            # What is wrong as a fetch begins was left so by the instruction before.
            before, doing = doing, _current_instruction(simulation)
            place = f"after {before}" if before not in ("", doing) else f"during {doing}"
            for name in (name for name in sample if not name.startswith(_OTHER_SIGNALS)):
                expected = simulation.line if name == "line" else simulation.signal(name)
                is_picture = name.startswith(_PICTURE_SIGNALS + self._raster.pixel_ports)
                if sample[name] != expected and not found[is_picture]:
                    values = f"{sample[name]:X}, not {expected:X}"
                    found[is_picture] = f"{name} is {values}, in clock {simulation.clocks}, {place}"
            simulation.advance(1)
        return found[False], found[True]

    def compare_results(self, sample: Mapping[str, int]) -> tuple[str, str]:
        """The arithmetic's difference and the RAM's, from the registers at `RESULTS`."""
        ours = self._run_to(RESULTS).registers.r
        (total, our_total), (address, our_address), (bits, _) = (
            (sample[f"cpu.r{number:x}"], ours[number])
            for number in (self.symbols[name] for name in ("sum", "wrong_at", "wrong_bits"))
        )
        return (
            f"its arithmetic comes to {total:02X}, not {our_total:02X}" * (total != our_total),
            f"the byte at {address:04X} reads back with bits {bits:08b} wrong"
            * (address != our_address),
        )

    def compare_pictures(self, pictures: Iterable[bytes]) -> str:
        simulation = self._run_to(RESULTS)
        simulation.run_frames(SETTLING_FRAMES)
        ours = {simulation.run_frame().picture.data for _ in range(self.watched_frames)}
        seen = set(pictures)
        if strange := seen - ours:
            wrong = min(
                (_wrong_pixels(min(strange), other, self._raster) for other in sorted(ours)),
                key=len,
            )
            x, line = wrong[0]
            return f"{len(wrong)} pixels are wrong, the first at x = {x} in line {line}"
        return "it shows only one of the two pictures" * (seen != ours)

    def compare_sound(self, sound: bytes) -> str:
        """`sound` is the speaker's levels, as reports carry them."""
        simulation, levels = self._run_to(RESULTS), []
        start, in_frame = simulation.clocks, self._frame_samples
        for sample in range(self.watched_frames * in_frame):
            simulation.run_to(start + sample * self._raster.frame_clocks // in_frame)
            levels.append(simulation.signal("speaker"))
        ours, theirs = _last_tone(levels, in_frame), _last_tone(sound, in_frame)
        # The two take their samples at different moments, and may start in different phases.
        if abs(len(theirs) - len(ours)) > 2:
            return f"the tone has {(len(theirs) + 1) // 2} periods, not {(len(ours) + 1) // 2}"
        for number, (length, expected) in enumerate(zip(theirs, ours, strict=False)):
            if abs(length - expected) > 1:
                unit = 1e6 / self._config.spec.frame_rate / in_frame
                return (
                    f"the {'low' if number % 2 else 'high'} part of period {number // 2 + 1} lasts "
                    f"{length * unit:.0f} microseconds, not {expected * unit:.0f}"
                )
        return ""

    def _run_to(self, label: str) -> ProbedSimulation:
        simulation = ProbedSimulation(self._config, SymbolTable())
        trigger = Trigger(label, Event.FETCH.value, frozenset([self.symbols[label]]))
        run_to_trigger(simulation, trigger, TIMEOUT_FRAMES)
        return simulation


def keys_down(samples: Samples) -> list[str]:
    words = {sample.get("keys_a", 0) | sample.get("keys_b", 0) << PAD_KEYS for sample in samples}
    return [key for bit, key in enumerate(KEYS) if any(word >> bit & 1 for word in words)]


def _current_instruction(simulation: ProbedSimulation) -> str:
    address = simulation.shared.fetched
    return f"`{simulation.describe(address, simulation.current_instruction())[0]}` at {address:04X}"


def _wrong_pixels(data: bytes, other: bytes, raster: Raster) -> list[tuple[int, int]]:
    pairs = enumerate(zip(codes(Picture(data, raster)), codes(Picture(other, raster)), strict=True))
    return [(at % WIDTH, at // WIDTH) for at, (one, another) in pairs if one != another]


def _last_tone(levels: Sequence[int], silence: int) -> list[int]:
    """How long each half period lasts, in the last sound that has silence on both sides."""
    lengths = [len(list(run)) for _, run in itertools.groupby(levels)][:-1]
    sounding = itertools.takewhile(lambda length: length < silence, reversed(lengths[1:]))
    return list(sounding)[::-1]
