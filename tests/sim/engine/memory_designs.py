"""Small machines whose memory is hard to look at."""

from amaranth.hdl import Cat, EnableInserter, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory

from studio2.hdl import CDP1802, StateCode

from .designs import Tiny

# ldi 80; plo r1; ldi 5A; str r1; seq; then for ever: br back.
STORE = bytes.fromhex("F880 A1 F85A 51 7B 3007")


def _add_wait_states(m, cpu):
    """The byte comes twelve clocks late. Returns it, and whether the CPU may go on."""
    count, latch = Signal(4), Signal(8)
    m.d.sync += count.eq(Mux(cpu.mrd_n, 0, count + (count != 15)))
    m.submodules.slow = slow = Memory(shape=8, depth=256, init=STORE)
    read, write = slow.read_port(), slow.write_port()
    m.d.comb += [read.addr.eq(cpu.ma), write.addr.eq(cpu.ma), write.data.eq(cpu.data_out)]
    m.d.comb += write.en.eq(~cpu.mwr_n)
    with m.If(count == 14):
        m.d.sync += latch.eq(read.data)
    return latch, (count < 3) | (count == 15)


def _page(m, cpu):
    page = Signal(8)
    with m.If(cpu.tpa):
        m.d.sync += page.eq(cpu.ma)
    return page


def slow():
    """Page FF has a device that is never ready."""

    def connect(m, top):
        (byte, ready), page = _add_wait_states(m, top.cpu), _page(m, top.cpu)
        is_stuck = (page == 0xFF) & ~top.cpu.mrd_n
        m.d.comb += [top.cpu.data_in.eq(byte), top.cpu.wait_n.eq(ready & ~is_stuck)]

    return Tiny(connect)


def slow_and_halted_by_q():
    """While it is halted, page 01 is taken off the bus."""

    def connect(m, top):
        cpu = top.cpu
        (byte, ready), is_taken = _add_wait_states(m, cpu), cpu.q & (_page(m, cpu) == 1)
        m.d.comb += [cpu.data_in.eq(Mux(is_taken, 0xFF, byte)), cpu.wait_n.eq(ready & ~cpu.q)]

    return Tiny(connect)


def stopped_by_q():
    enable = Signal()

    def connect(m, top):
        m.d.comb += enable.eq(~top.cpu.q)

    return Tiny(connect, program=STORE, wrap=EnableInserter(enable))


class Banked(wiring.Component):
    """Page 00 has the program, whose opcodes are stored inverted. Q chooses the bank in page 01.

    Page 02 is always bank 1. Other hardware keeps 77 in byte F0 of bank 0 while Q is high, and a
    register answers for 01E0 as a cache would. Page 03 is bank 0, but never ends its wait.
    """

    # fmt: off
    CODE = (
        "F8 01", "B1", "F8 02", "B2", "F8 40", "A1", "A2",  # R1 = 0140, R2 = 0240
        "F8 11", "51",  # 11 in bank 0, at 000C
        "F8 22", "52",  # 22 in bank 1, at 000F
        "F8 F0", "A3", "91", "B3", "53",  # 01 at 01F0, in bank 0
        "7B", "F8 33", "51", "7A",  # 33 in bank 1, at 0019
        "30 1B",
    )
    # fmt: on

    def __init__(self):
        super().__init__({})

    def elaborate(self, platform):
        m = Module()
        m.submodules.cpu = cpu = CDP1802()
        code = b"".join(
            bytes([~each[0] & 0xFF]) + each[1:] for each in map(bytes.fromhex, self.CODE)
        )
        m.submodules.rom = rom = Memory(shape=8, depth=256, init=code)
        m.submodules.ram = ram = Memory(shape=8, depth=512, init=[])
        program, read, write, other = (
            rom.read_port(),
            ram.read_port(),
            ram.write_port(),
            ram.write_port(),
        )
        page, cache = _page(m, cpu), Signal(8)
        address, in_ram = Cat(cpu.ma, cpu.q | (page == 2)), page.matches(1, 2, 3)
        is_cached = (page == 1) & (cpu.ma == 0xE0)
        with m.If(write.en & is_cached):
            m.d.sync += cache.eq(write.data)
        m.d.comb += cpu.wait_n.eq(page != 3)
        opcode = Mux(cpu.sc == StateCode.FETCH, ~program.data, program.data)
        m.d.comb += [program.addr.eq(cpu.ma), read.addr.eq(address), write.addr.eq(address)]
        m.d.comb += [write.data.eq(cpu.data_out), write.en.eq(~cpu.mwr_n & in_ram)]
        m.d.comb += [other.addr.eq(0xF0), other.data.eq(0x77), other.en.eq(cpu.q)]
        m.d.comb += cpu.data_in.eq(Mux(in_ram, Mux(is_cached, cache, read.data), opcode))
        return m
