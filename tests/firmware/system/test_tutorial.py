import re

from studio2.sim import Machine
from tests.installed import ROOT

DOT, SPRITE, MOVING = re.findall(
    r"```asm\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL
)


def rows_after(path, keys=""):
    machine = Machine(path, keys=keys)
    machine.run_frames(60)
    return machine.picture.rows()


def test_each_step_shows_what_it_says(source):
    assert "".join(rows_after(source(DOT))).index("#") == 64 * 12 + 24
    assert rows_after(source(SPRITE))[13] == "#.####.#".rjust(32, ".").ljust(64, ".")
    moved = rows_after(source(SPRITE.replace("loop:   br      loop\n", MOVING)), "A6@10:8,A2@30:12")
    assert moved[13 - 3] == "#.####.#".rjust(48, ".").ljust(64, ".")
    assert "".join(moved).count("#") == 28
