"""One check for each group of pins, on a chip that has card.asm built in.

Each is given `power_on`, which makes a new `Bench`. Nothing is left to chance from power-on, so
the simulator says just what must be on the pins, and when.
"""

import numpy as np

from studio2.sim import Picture
from tests.hdl.board import cable
from tests.hdl.board.cartridges import lamps

from . import expected
from .bench import SECOND
from .failure import Failure
from .monitors import PIXEL_HZ, TOLERANCE, capture_pictures
from .serial_port import received

_FRAME = 1 / 60  # seconds, as are the next two
_STARTED = 0.0005  # by when the PLL has locked and reset has ended
_DEBOUNCED = 0.012
_CONSOLE_HZ = 1_760_640
_Q_RISING, _TRACED = 32, 62  # from docs/remote.md: an event, and the samples in a packet

# Each set has one key in every column, and so no rectangle. The first uses every row, and no two
# columns share a row in both. So no two rows or columns can change places unseen.
_KEY_SETS = (("A4", "A0", "A3", "B7", "B0", "B6"), ("A7", "A8", "A6", "B*", "B2", "B#"))
_STARTING_KEYS = {"B*": "A1", "B#": "A2"}


def check_crystal(power_on):
    """The status LED is steadily lit until the PLL locks, which it cannot without the crystal."""
    for crystal in (False, True):
        bench = power_on(crystal=crystal)
        bench.run(_STARTED)
        if ("status" in _lit(bench)) == crystal:
            what = "the PLL does not lock" if crystal else "the PLL seems locked with no crystal"
            raise Failure("crystal", [bench.circuit.crystal], what)


def check_monitor(power_on):
    bench = power_on()
    seen, wanted = capture_pictures(bench, 2)[1], expected.second_picture()
    if seen != wanted:
        what = f"the picture is\n{seen}\nand the simulator's is\n{wanted}"
        raise Failure("monitor", bench.circuit.monitor.pins(), what)


def check_keypads(power_on):
    # With keys down, one column could borrow another's pull-up through their row.
    bench = power_on()
    bench.run(_STARTED)
    if low := [pin for pin in bench.circuit.columns if not bench.level(pin)]:
        raise Failure("keypads", low, "a column is low with no key down; is it pulled up?")
    for keys in _KEY_SETS:
        meanings = {_STARTING_KEYS.get(key, key) for key in keys}
        _check_keys(power_on(), "keypads", keys, meanings)
    # A whole column joins the rows. They would fight, if one were ever driven high.
    bench = power_on()
    bench.hold("B2", "B5", "B8", "B0")
    bench.run(_DEBOUNCED / 4)


def check_buttons(power_on):
    buttons = power_on().circuit.buttons
    for name in (name for name in buttons if buttons[name].key == "CLEAR"):
        bench = power_on()
        for held in ([name], []):
            bench.hold(*held)
            bench.run(_DEBOUNCED)
            if bool(len(bench.record([bench.circuit.sync], 0.001).edges())) == bool(held):
                what = f"the console runs with {name} down" if held else "the console is stopped"
                raise Failure("buttons", [buttons[name].pin], what)

    # The others are numbered from 1, and each is held in the turns that are its number's bits.
    others = [name for name in buttons if buttons[name].key != "CLEAR"]
    for bit in range(len(others).bit_length()):
        held = [name for number, name in enumerate(others, 1) if number >> bit & 1]
        _check_keys(power_on(), "buttons", held, {buttons[name].key for name in held})


def check_leds(power_on):
    bench = power_on()
    leds = bench.circuit.leds

    def require(when, *roles):
        if (lit := _lit(bench)) != (wanted := set(roles) & set(leds)):
            pins = [leds[role].pin for role in sorted(lit ^ wanted)]
            raise Failure("LEDs", pins, f"{when}, {sorted(lit)} are lit, not {sorted(wanted)}")

    bench.run(10e-6)
    require("before the PLL locks", "status", "configured")
    bench.run(_STARTED)
    locked = ("configured", "PLL locked")
    require("once it has locked", *locked)
    # The first interrupt is in the second frame, at line 78.
    bench.run(1.1 * _FRAME)
    require("after a frame", *locked, "sync running")
    bench.run(0.3 * _FRAME)
    require("after an interrupt", *locked, "sync running", "program running")
    # The status LED's first flash begins after eight frames, if by then there is no sync.
    bench.hold(next(name for name, b in bench.circuit.buttons.items() if b.key == "CLEAR"))
    bench.run(6.7 * _FRAME)
    require("during CLEAR", *locked, "status")


def check_speaker(power_on):
    """A channel of several pins is a DAC. It must have two levels, of which the quiet one is 0."""
    bench = power_on()
    pins = bench.circuit.groups()["speaker"]
    recording = _record(bench, pins, 1.2 * _FRAME)
    width = len(bench.circuit.speaker[0])
    channels = [recording.levels >> at & (1 << width) - 1 for at in range(0, len(pins), width)]
    if len(set(channels[0]) - {0}) != 1 or (np.array(channels) != channels[0]).any():
        levels = " and ".join(str(np.unique(channel).tolist()) for channel in channels)
        raise Failure("speaker", pins, f"not one square wave: the levels are {levels}")
    sounding = recording._replace(levels=(channels[0] > 0).astype(np.uint8))
    _check_waveform("speaker", pins, sounding, expected.waveforms()["speaker"])


def check_composite(power_on):
    bench, waveforms = power_on(), expected.waveforms()
    pins = [bench.circuit.video, bench.circuit.sync]
    recording = _record(bench, pins, 1.5 * _FRAME)
    _check_waveform("composite", pins, recording, waveforms["video"] | waveforms["sync_n"] << 1)


def check_serial(power_on):
    """Keys go in, and come back in the picture of the second report.

    Before that comes a trace, which has been through the logic analyser's memory. On the iCE40s
    that is a vendor's cell.
    """
    bench, keys = power_on(), ("A2", "A9", "B1", "B8")
    rx, tx = bench.circuit.rx, bench.circuit.tx
    bench.run(_STARTED)
    if not bench.level(tx):
        raise Failure("serial", [tx], "the idle line is low")
    bench.send(cable.keys(*keys) + cable.analyse(1, events=_Q_RISING, length=_TRACED))
    stream = received(bench.record([tx], 2.65 * _FRAME), tx)
    try:
        packets = cable.packets(stream)
    except (AssertionError, KeyError):
        raise Failure("serial", [tx], f"a packet is damaged; they begin {stream[:8]}") from None
    if (kinds := b"".join(kind for kind, _ in packets)) != b"RTR":
        raise Failure("serial", [rx, tx], f"the packets that came are {kinds}, not b'RTR'")

    (_, trace), (_, report) = packets[1:]
    if (picture := Picture(report[4:1028])) != expected.second_picture(keys):
        raise Failure("serial", [rx, tx], f"{keys} were sent, and the report shows\n{picture}")
    samples = np.frombuffer(trace[-8 * _TRACED :], np.uint8).reshape(_TRACED, 8)[::-1]
    seen, wanted = samples[:, 2:4].tolist(), expected.bus_as_q_rises(_TRACED)
    if seen != wanted:
        raise Failure("serial", [rx, tx], f"the trace of the bus is {seen}, not {wanted}")


def check_straps(power_on):
    bench = power_on()
    for seconds in (0, _STARTED):
        bench.run(seconds)
        for pin, level in bench.circuit.straps.items():
            if bench.level(pin) != level:
                raise Failure("straps", [pin], f"it must be held at {level}")


CHECKS = {
    "crystal": check_crystal,
    "monitor": check_monitor,
    "keypads": check_keypads,
    "buttons": check_buttons,
    "LEDs": check_leds,
    "speaker": check_speaker,
    "composite": check_composite,
    "serial": check_serial,
    "straps": check_straps,
}


def _lit(bench):
    return {role for role, led in bench.circuit.leds.items() if bench.level(led.pin) == led.level}


def _check_keys(bench, group, held, keys):
    bench.hold(*held)
    bench.run(1.85 * _FRAME)  # to just before the second picture
    [picture] = capture_pictures(bench, 1)
    if lamps(picture) != keys or picture != expected.second_picture(keys):
        what = f"with {' '.join(held)} held, it sees {sorted(lamps(picture))}, not {sorted(keys)}"
        raise Failure(group, bench.circuit.groups()[group], what)


def _record(bench, pins, seconds):
    """From before the PLL locks, and so before the console's first clock."""
    bench.run(10e-6)
    return bench.record(pins, seconds)


def _check_waveform(group, pins, recording, levels):
    """`levels` has one for each of the console's clocks. The pins must follow, at its speed."""
    clocks = np.flatnonzero(np.diff(levels, prepend=-1))
    seen, wanted = recording.levels, levels[clocks]
    if len(wrong := np.flatnonzero(seen[: len(wanted)] != wanted[: len(seen)])):
        at, width = wrong[0], int(wanted.max()).bit_length()
        ours, theirs = ([int(v[at]) >> bit & 1 for bit in range(width)] for v in (seen, wanted))
        what = f"after {at} edges the levels are {ours}, and the simulator's are {theirs}"
        raise Failure(group, pins, what)

    due = np.searchsorted(clocks, (recording.end / SECOND - _STARTED) * _CONSOLE_HZ * 0.99)
    if not due <= len(seen) <= len(wanted):
        raise Failure(group, pins, f"there are {len(seen) - 1} edges, and {due - 1} were due")
    clocks, seconds = clocks[1 : len(seen)], recording.times[1:] / SECOND
    period, start = np.polyfit(clocks, seconds, 1)
    if abs(period * _CONSOLE_HZ - 1) > TOLERANCE or not 0 < start < _STARTED:
        what = f"the console starts at {start * 1e3:.3f} ms, and runs at {1e-6 / period:.4f} MHz"
        raise Failure(group, pins, what)
    # Each of the console's clocks waits for a pixel clock.
    if (error := abs(seconds - start - period * clocks).max()) > 1 / PIXEL_HZ:
        raise Failure(group, pins, f"an edge is {error * 1e9:.0f} ns from where it should be")
