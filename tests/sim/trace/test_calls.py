"""`next` and `finish`, in each way of calling, and with interrupts at every point of it."""

import pytest

from studio2.sim.config import make_config
from studio2.sim.debug.debugger import Debugger
from studio2.sim.trace.probed_simulation import ProbedSimulation
from tests.installed import ROOT

from .reading import label

LOAD = """
load    macro register, address
        ldi >(address)
        phi register
        ldi <(address)
        plo register
        endm
"""
# The system ROM's R2 points at the last byte in use, and these conventions' at the first free one.
START = f"{LOAD}\n dw start\nstart: dec r2\n sex r2\n"

# RCA's standard call and return technique, as its User Manual for the CDP1802 describes it.
STANDARD = f"""{START}
        load r4, caller
        load r5, returner
again:  ldi 3
        plo rc
before: sep r4
        dw outer
after:  br again

outer:  stxd
inside: sep r4
        dw inner
        db 0, 0
rest:   irx
leave_: sep r5
inner:  inc r6
        inc r6
        dec rc
        glo rc
        bz bottom
deeper: sep r4
        dw inner
        db 0, 0
higher: sex r2
bottom: sep r5

        sep r3
caller: sex r2
        ghi r6
        stxd
        glo r6
        stxd
        ghi r3
        phi r6
        glo r3
        plo r6
        lda r6
        phi r3
        lda r6
        plo r3
        br caller - 1
        sep r3
returner: ghi r6
        phi r3
        glo r6
        plo r3
        sex r2
        irx
        ldxa
        plo r6
        ldx
        phi r6
        br returner - 1
"""
# A counter for each routine.
COUNTERS = f"""{START}
        load re, outer
        load rf, inner
again:  sex r2
        sex r2
before: sep re
after:  br again
leave_: sep r3
outer:  sex r2
inside: sep rf
rest:   sep rf
        br leave_
        sep re
inner:  inc rc
        br inner - 1
"""
# The same, but with the caller's P on the stack.
MARKS = f"""{START}
        load re, outer
        load rf, inner
again:  mark
before: sep re
after:  dec r2
        br again
leave_: ret
outer:  mark
inside: sep rf
rest:   dec r2
        sex r2
        inc r2
        br leave_
        ret
inner:  sex r2
        inc r2
        br inner - 1
"""
OURS = """
        include "{lib}/conventions.inc"
        dw start
start:  dec sp
        sex sp
        set_up_calls
again:  ldi 3
before: call outer
after:  br again
outer:  push
inside: call inner
rest:   pop
leave_: return
inner:  inc rc
        return
        include "{lib}/calls.asm"
"""
CONVENTIONS = {"standard": STANDARD, "counters": COUNTERS, "marks": MARKS, "ours": OURS}


class Session:
    def __init__(self, path, capsys):
        self.bench = ProbedSimulation(make_config(str(path)))
        self._debugger, self._capsys = Debugger(self.bench), capsys

    def do(self, *commands):
        """Returns the label that the last command stops at."""
        for command in commands:
            self._capsys.readouterr()
            self._debugger.run_script([command], "test")
        text = self._capsys.readouterr().out
        shared, names = self.bench.shared, self.bench.symbols
        return text and names.label(
            shared.bytecode if self._debugger.in_bytecode else shared.fetched
        )

    def to(self, when):
        self.do(f"break {when}", "continue", "delete")


@pytest.fixture
def session(source, capsys):
    lib = (ROOT / "firmware/lib").as_posix()
    return lambda text: Session(source(text.replace("{lib}", lib)), capsys)


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize(
    ("start", "commands", "end"),
    [
        ("before", ["next"], "after"),
        ("inside", ["next"], "rest"),
        ("leave_", ["next"], "after"),
        ("outer", ["finish"], "after"),
        ("inside", ["finish"], "after"),
        ("rest", ["finish"], "after"),
        ("inner", ["finish", "finish"], "after"),
    ],
)
def test_each_convention_with_interrupts_in_the_way(session, convention, start, commands, end):
    debugger, met = session(CONVENTIONS[convention]), 0
    if convention == "standard" and start == "inner":
        start = "inner if rc & ff == 3"
    if convention == "counters" and start == "inner":
        start = "inner if rc & 1 == 0"
    for frame in range(5, 50):
        debugger.do(f"goto {frame * 29344}")
        debugger.to("interrupt")
        debugger.do(f"break {start}", "reverse-continue", "delete")
        frames, clocks = debugger.bench.register("r9"), debugger.bench.clocks
        assert debugger.do(*commands) == end
        interrupts = debugger.bench.register("r9") - frames
        assert debugger.bench.clocks - clocks < 6000 + 15_200 * interrupts, "it went round again"
        met += interrupts
    assert met


def test_recursion(session):
    debugger = session(STANDARD)
    debugger.to("deeper")
    stack = debugger.bench.register("r2")
    assert (debugger.do("next"), debugger.bench.register("r2")) == ("higher", stack)
    debugger.to("inner if rc & ff == 1")
    assert [debugger.do("finish") for _ in range(4)] == ["higher", "higher", "rest", "after"]


def test_a_breakpoint_inside_a_call_stops_next(session):
    debugger = session(OURS)
    debugger.to("before")
    assert debugger.do("break inner", "next") == "inner"


@pytest.mark.parametrize("steps", [[], ["step 3"], ["line 40"]])
def test_finish_leaves_an_interrupt(debug, steps):
    *_, back, registers = debug(
        "frame 9", "b interrupt", "c", "delete", *steps or ["b"], "finish", "r"
    )
    assert label(back).startswith("frame") and "P=3" in registers and "IE=1" in registers


BYTECODE = """
        include "bytecode.inc"
again:  let V4, 2
before: gosub outer
after:  native code
back:   goto again
outer:  gosub rom_blip
        offset V4, -1
        if_zero V4, leave_
deeper: gosub outer
higher: let V5, 1
leave_: return
code:   inc rc
resume_: sep r4
"""


@pytest.mark.parametrize(
    ("start", "commands", "end"),
    [
        ("before", ["step"], "outer"),
        ("before", ["next"], "after"),
        ("before", ["step", "reverse-step"], "before"),
        ("deeper", ["next"], "higher"),
        ("outer", ["finish"], "after"),
        ("outer if v4 == 1", ["finish"], "higher"),
        ("outer", ["step", "finish", "next 2"], "deeper"),
        ("outer", ["clock 300", "finish"], "after"),
        ("leave_", ["clock 300", "finish"], "higher"),
        ("after", ["next"], "back"),
        ("after", ["step"], "code"),
        ("after", ["step 2"], "resume_"),
        ("code", ["finish"], "back"),
        ("code", ["next 2", "step"], "again"),
    ],
)
def test_bytecode_calls(session, start, commands, end):
    debugger = session(BYTECODE)
    debugger.to(start)
    assert debugger.do(*commands) == end
