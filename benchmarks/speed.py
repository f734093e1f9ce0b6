"""Measures the simulator beside MAME, on the same ROMs in the same run.

From the checkout, on Linux or macOS: .venv/bin/python -m benchmarks.speed
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from studio2.firmware import load_cartridge, load_system_rom
from tests.hdl.mame import mame
from tests.installed import find

ROUNDS = 5
SHORT, LONG = 2, 122  # console seconds; the difference cancels each program's start-up


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds taken, and the peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed with status {status}")
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def ours(frames: int, folder: Path) -> tuple[float, float]:
    return measure([sys.executable, "-m", "studio2.cli", "run", "--frames", str(frames)], folder)


def theirs(program: str, seconds: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        command = mame.command(program, Path(name), load_system_rom(), load_cartridge(), seconds)
        return measure(command, Path(name))[0]


def main() -> None:
    program = find("mame") or sys.exit("MAME is not installed; it is the yardstick")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An empty cache for the model, and on Linux for Yosys's own compiled code too.
        os.environ["STUDIO2_CACHE"] = os.environ["XDG_CACHE_HOME"] = name
        cold = ours(1, folder)[0]
        warm = statistics.median(ours(1, folder)[0] for _ in range(ROUNDS))
        print(f"first picture: {cold:.1f} s cold, {warm:.2f} s warm")

        ratios = []
        for _ in range(ROUNDS):
            taken, memory = ours(60 * LONG, folder)
            our_speed = (LONG - SHORT) / (taken - ours(60 * SHORT, folder)[0])
            their_speed = (LONG - SHORT) / (theirs(program, LONG) - theirs(program, SHORT))
            ratios.append(our_speed / their_speed)
            print(
                f"studio2 {our_speed:.1f}x real time in {memory:.0f} MB, "
                f"MAME {their_speed:.1f}x: ratio {ratios[-1]:.2f}"
            )
        print(f"median ratio: {statistics.median(ratios):.2f}")

        for minutes in (6, 60):
            taken, memory = ours(3600 * minutes, folder)
            print(f"{minutes} console minutes: {taken:.1f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
