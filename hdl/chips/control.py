"""The 1802's instruction set, as one control word for each kind of machine cycle.

This is Table 2 of the CDP1802A datasheet. Every cycle has the same shape: one scratch-pad
register goes out as the address, one byte crosses the bus, and at the end that register, D, or
X and P take a new value.
"""

from amaranth.hdl import Module
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out


class Pointer(enum.Enum, shape=2):
    """The register that supplies the address."""

    RN = 0
    RP = 1
    RX = 2
    R2 = 3


class Access(enum.Enum, shape=2):
    """What memory does."""

    NONE = 0
    READ = 1
    WRITE = 2


class Drive(enum.Enum, shape=3):
    """What the CPU puts on the bus."""

    NOTHING = 0
    D = 4
    T = 5
    LOW = 6  # of the addressed register
    HIGH = 7
    N = 3  # in both nibbles


class Update(enum.Enum, shape=3):
    """What becomes of the addressed register."""

    KEEP = 0
    INCREMENT = 1
    DECREMENT = 2
    LOW = 3  # from the bus
    HIGH = 4
    SHORT_BRANCH = 5
    LONG_BRANCH = 6
    LONG_SKIP = 7


class Operation(enum.Enum, shape=4):
    """What becomes of D. The first eight are in the order of opcodes F0 to F7."""

    LOAD = 0
    OR = 1
    AND = 2
    XOR = 3
    ADD = 4
    SUBTRACT_D = 5
    SHIFT_RIGHT = 6
    SUBTRACT_BUS = 7
    KEEP = 8
    SHIFT_LEFT = 14


class Effect(enum.Enum, shape=3):
    """Whatever else the cycle does."""

    NONE = 0
    IDLE = 1
    PORT = 2
    RETURN = 3  # RET and DIS
    MARK = 4
    SET_Q = 5  # REQ and SEQ
    SET_P = 6
    SET_X = 7


class Control(data.Struct):
    """Everything that one machine cycle does."""

    pointer: Pointer
    access: Access
    drive: Drive
    update: Update
    operation: Operation
    with_df: 1  #: The operation takes DF as its carry, or shifts it in.
    effect: Effect


def _word(
    pointer: Pointer,
    access: Access = Access.NONE,
    update: Update = Update.KEEP,
    *,
    drive: Drive = Drive.NOTHING,
    operation: Operation = Operation.KEEP,
    with_df: bool = False,
    effect: Effect = Effect.NONE,
) -> int:
    fields: dict[int | str, object] = {
        "pointer": pointer,
        "access": access,
        "drive": drive,
        "update": update,
        "operation": operation,
        "with_df": with_df,
        "effect": effect,
    }
    return int(data.Layout.cast(Control).const(fields).as_bits())


# The cycles that are not instructions. The sequencer itself points the first three at R0.
INITIALISE = _word(Pointer.RN, Access.NONE, Update.INCREMENT)
DMA_IN = _word(Pointer.RN, Access.WRITE, Update.INCREMENT)
DMA_OUT = _word(Pointer.RN, Access.READ, Update.INCREMENT)
FETCH = _word(Pointer.RP, Access.READ, Update.INCREMENT)
INTERRUPT = _word(Pointer.RN)


def execute(opcode: int) -> int:
    """The control word for the execute cycle of `opcode`; C0 to CF run theirs twice."""
    rn, rp, rx = Pointer.RN, Pointer.RP, Pointer.RX
    read, write, step = Access.READ, Access.WRITE, Update.INCREMENT
    load = Operation.LOAD

    match divmod(opcode, 16):
        case 0x0, 0x0:  # IDL
            return _word(rn, read, effect=Effect.IDLE)
        case 0x0, _:  # LDN
            return _word(rn, read, operation=load)
        case 0x1, _:  # INC
            return _word(rn, update=step)
        case 0x2, _:  # DEC
            return _word(rn, update=Update.DECREMENT)
        case 0x3, _:  # short branches, SKP
            return _word(rp, read, Update.SHORT_BRANCH)
        case 0x4, _:  # LDA
            return _word(rn, read, step, operation=load)
        case 0x5, _:  # STR
            return _word(rn, write, drive=Drive.D)
        case 0x6, n if n < 8:  # IRX, OUT
            return _word(rx, read, step, effect=Effect.PORT)
        case 0x6, _:  # INP; the undefined 68 is an input with no N line raised
            return _word(rx, write, operation=load, effect=Effect.PORT)
        case 0x7, 0x0 | 0x1:  # RET, DIS
            return _word(rx, read, step, effect=Effect.RETURN)
        case 0x7, 0x2:  # LDXA
            return _word(rx, read, step, operation=load)
        case 0x7, 0x3:  # STXD
            return _word(rx, write, Update.DECREMENT, drive=Drive.D)
        case 0x7, 0x8:  # SAV
            return _word(rx, write, drive=Drive.T)
        case 0x7, 0x9:  # MARK
            return _word(Pointer.R2, write, Update.DECREMENT, drive=Drive.T, effect=Effect.MARK)
        case 0x7, 0xA | 0xB:  # REQ, SEQ
            return _word(rp, effect=Effect.SET_Q)
        case 0x8, _:  # GLO
            return _word(rn, drive=Drive.LOW, operation=load)
        case 0x9, _:  # GHI
            return _word(rn, drive=Drive.HIGH, operation=load)
        case 0xA, _:  # PLO
            return _word(rn, update=Update.LOW, drive=Drive.D)
        case 0xB, _:  # PHI
            return _word(rn, update=Update.HIGH, drive=Drive.D)
        case 0xC, n if n & 4:  # NOP, long skips
            return _word(rp, read, Update.LONG_SKIP)
        case 0xC, _:  # long branches; LSKP is the one that is never taken
            return _word(rp, read, Update.LONG_BRANCH)
        case 0xD, _:  # SEP
            return _word(rn, drive=Drive.N, effect=Effect.SET_P)
        case 0xE, _:  # SEX
            return _word(rn, drive=Drive.N, effect=Effect.SET_X)
        case i, 0x6:  # SHRC, SHR
            return _word(rx, operation=Operation.SHIFT_RIGHT, with_df=i == 0x7)
        case i, 0xE:  # SHLC, SHL
            return _word(rp, operation=Operation.SHIFT_LEFT, with_df=i == 0x7)
        case i, n if n < 8:  # arithmetic and logic on M(RX)
            return _word(rx, read, operation=Operation(n), with_df=i == 0x7)
        case _:  # the same on an immediate byte
            return _word(rp, read, step, operation=Operation(opcode & 7), with_df=opcode < 0xF0)


class Decoder(wiring.Component):
    """`execute` as combinational logic."""

    opcode: In(8)
    control: Out(Control)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.Switch(self.opcode):
            for opcode in range(256):
                with m.Case(opcode):
                    m.d.comb += self.control.eq(execute(opcode))
        return m
