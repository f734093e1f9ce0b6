"""Datasheet tables 1 and 2: each opcode's length, bus cycle and effect, from any register state."""

from types import SimpleNamespace

from amaranth.hdl import Array, Cat, Const, Mux, Signal

from studio2.hdl import StateCode
from studio2.hdl.chips.cdp1802 import State

from .cpu_bus import cpu_under_test, ready_to_fetch

CLOCKS = 25  # the longest instruction, and the clock after it


def instruction_rules():
    """One instruction, which starts when the input `begin` is raised."""
    cpu, rules, r = cpu_under_test()
    m, rule = rules.m, rules.rule
    begin = rules.inputs["begin"] = Signal()
    timer = Signal(5, init=31)
    time = rules.let(Mux(begin, 0, timer))
    m.d.sync += timer.eq(time + (time != 31))

    starts = Cat(cpu._state == State.FETCH, cpu._clock == 0, *ready_to_fetch(cpu, r)).all()
    rules.assume(~begin | starts)
    rules.assume(cpu.clear_n & cpu.wait_n)

    def at(clock, value):
        """Holds `value` as it was in that clock of the instruction."""
        held = Signal(len(value))
        with m.If(time == clock):
            m.d.sync += held.eq(value)
        return held

    now = {"d": cpu._d, "df": cpu._df, "x": cpu._x, "p": cpu._p, "t": cpu._t, "ie": cpu._ie}
    now["q"] = cpu.q
    old = SimpleNamespace(**{name: at(0, value) for name, value in now.items()})
    old_r = [at(0, register) for register in r]
    fetched = [at(8, register) for register in r]
    opcode, flags = at(7, cpu.data_in), at(9, ~cpu.ef_n)
    new = _execute(m, opcode, old, Array(fetched), at(15, cpu.data_in), at(23, cpu.data_in), flags)

    long = opcode[4:] == 0xC
    length = rules.let(Mux(long, 24, 16))
    pc, reads = Array(old_r)[old.p], ~cpu.mrd_n
    rule("It starts with a fetch.", time < 8, cpu.sc == StateCode.FETCH, cpu.mwr_n)
    rule("The fetch sends RP's high byte.", time == 1, cpu.tpa, cpu.ma == pc[8:])
    rule("The fetch reads at RP.", time == 7, reads, cpu.ma == pc[:8])
    rule(
        "The fetch adds 1 to RP.",
        time == 8,
        *(r[n] == (old_r[n] + (old.p == n))[:16] for n in range(16)),
    )
    rule("It then executes.", (time >= 8) & (time < length), cpu.sc == StateCode.EXECUTE)
    rule(
        "It ends after 16 clocks, or 24 for C0 to CF; only IDL goes on.",
        (time == length) & (opcode != 0),
        cpu.sc != StateCode.EXECUTE,
        cpu._clock == 0,
    )
    rule("It sends table 2's high address byte.", time == 9, cpu.tpa, cpu.ma == new.address[8:])
    rule(
        "It makes table 2's bus cycle.",
        time == 14,
        *(cpu.ma == new.address[:8], reads == new.reads, ~cpu.mwr_n == new.writes),
        *(cpu.data_oe == new.drives, ~new.drives | (cpu.data_out == new.data), cpu.n == new.port),
    )
    second = new.address + new.steps_twice
    rule("A third cycle sends table 2's high byte.", long & (time == 17), cpu.ma == second[8:16])
    rule("A third cycle reads.", long & (time == 22), reads, cpu.ma == second[:8])
    for name, value in now.items():
        rule(f"{name.upper()} ends as table 1 says.", time == length, value == getattr(new, name))
    rule(
        "R0 to RF end as table 1 says.",
        time == length,
        *(r[n] == Mux(new.pointer == n, new.register, fetched[n]) for n in range(16)),
    )
    return rules


def _execute(m, opcode, old, r, bus, second_bus, flags):
    """The instruction set. `r` is the registers after the fetch."""
    n, d = opcode[:4], old.d
    widths = {"pointer": 4, "address": 16, "register": 16, "data": 8, "port": 3}
    widths |= dict.fromkeys(["reads", "writes", "drives", "steps_twice"], 1)
    widths |= {name: len(value) for name, value in vars(old).items()}
    new = SimpleNamespace(**{name: Signal(width, name=name) for name, width in widths.items()})
    a = new.address
    m.d.comb += [a.eq(r[new.pointer]), new.register.eq(a)]
    m.d.comb += [getattr(new, name).eq(value) for name, value in vars(old).items()]

    def define(pattern, pointer, cycle="", *, result=None, **changes):
        changes |= {"reads": cycle == "read", "writes": cycle == "write"}
        with m.Case(pattern):
            m.d.comb += [new.pointer.eq(pointer), new.drives.eq("data" in changes)]
            m.d.comb += [getattr(new, name).eq(value) for name, value in changes.items()]
            if result is not None:
                m.d.comb += Cat(new.d, new.df).eq(result)

    def difference(left, right, borrow):
        return Cat((left - right - borrow)[:8], left >= right + borrow)

    tests = Cat(1, old.q, d == 0, old.df, flags)
    branches = tests.bit_select(n[:3], 1) ^ n[3]
    skips = Cat(Const(0, 5), ~old.q, d != 0, ~old.df, Const(0, 4), old.ie, old.q, d == 0, old.df)
    skips = skips.bit_select(n, 1)
    x, p, x_and_p = old.x, old.p, Cat(old.p, old.x)
    with m.Switch(opcode):
        define(0x00, 0, "read")
        define("0000----", n, "read", d=bus)
        define("0001----", n, register=a + 1)
        define("0010----", n, register=a - 1)
        define("0011----", p, "read", register=Mux(branches, Cat(bus, a[8:]), a + 1))
        define("0100----", n, "read", d=bus, register=a + 1)
        define("0101----", n, "write", data=d)
        define("01100---", x, "read", register=a + 1, port=n)
        define("01101---", x, "write", d=bus, port=n)
        define("0111000-", x, "read", register=a + 1, x=bus[4:], p=bus[:4], ie=n == 0)
        define(0x72, x, "read", d=bus, register=a + 1)
        define(0x73, x, "write", data=d, register=a - 1)
        define(0x76, x, result=Cat(d[1:], old.df, d[0]))
        define(0x78, x, "write", data=old.t)
        define(0x79, 2, "write", data=x_and_p, t=x_and_p, x=p, register=a - 1)
        define("0111101-", p, q=n[0])
        define(0x7E, p, result=Cat(old.df, d))
        define("1000----", n, data=a[:8], d=a[:8])
        define("1001----", n, data=a[8:], d=a[8:])
        define("1010----", n, data=d, register=Cat(d, a[8:]))
        define("1011----", n, data=d, register=Cat(a[:8], d))
        target = Mux(branches, Cat(second_bus, bus), a + 2)
        define("1100-0--", p, "read", register=target, steps_twice=1)
        define("1100-1--", p, "read", register=Mux(skips, a + 2, a), steps_twice=skips)
        define("1101----", n, data=Cat(n, n), p=n)
        define("1110----", n, data=Cat(n, n), x=n)
        define(0xF6, x, result=Cat(d[1:], 0, d[0]))
        define(0xFE, p, result=Cat(0, d))
        for code, changes in {
            0xF0: {"d": bus},
            0xF1: {"d": bus | d},
            0xF2: {"d": bus & d},
            0xF3: {"d": bus ^ d},
            0xF4: {"result": bus + d},
            0xF5: {"result": difference(bus, d, 0)},
            0xF7: {"result": difference(d, bus, 0)},
            0x74: {"result": bus + d + old.df},
            0x75: {"result": difference(bus, d, ~old.df)},
            0x77: {"result": difference(d, bus, ~old.df)},
        }.items():
            define(code, x, "read", **changes)
            define(code + 8, p, "read", register=a + 1, **changes)
    return new
