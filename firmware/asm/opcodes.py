"""RCA's mnemonics (CDP1802A datasheet, table 1)."""

from enum import Enum, auto


class OperandKind(Enum):
    """What follows a mnemonic."""

    NONE = auto()
    REGISTER = auto()
    PORT = auto()
    BYTE = auto()
    SHORT = auto()  # an address in the operand's own page
    LONG = auto()

    @property
    def instruction_size(self) -> int:
        return {OperandKind.BYTE: 2, OperandKind.SHORT: 2, OperandKind.LONG: 3}.get(self, 1)


_TABLE = {
    OperandKind.NONE: """
        IDL 00  SKP 38  IRX 60  RET 70  DIS 71  LDXA 72  STXD 73  ADC 74  SDB 75  SHRC 76
        RSHR 76  SMB 77  SAV 78  MARK 79  REQ 7A  SEQ 7B  SHLC 7E  RSHL 7E  NOP C4  LSNQ C5
        LSNZ C6  LSNF C7  LSKP C8  LSIE CC  LSQ CD  LSZ CE  LSDF CF  LDX F0  OR F1  AND F2
        XOR F3  ADD F4  SD F5  SHR F6  SM F7  SHL FE""",
    OperandKind.REGISTER: """
        LDN 00  INC 10  DEC 20  LDA 40  STR 50  GLO 80  GHI 90  PLO A0  PHI B0  SEP D0  SEX E0""",
    OperandKind.PORT: "OUT 60  INP 68",
    OperandKind.BYTE: """
        ADCI 7C  SDBI 7D  SMBI 7F  LDI F8  ORI F9  ANI FA  XRI FB  ADI FC  SDI FD  SMI FF""",
    OperandKind.SHORT: """
        BR 30  BQ 31  BZ 32  BDF 33  BPZ 33  BGE 33  B1 34  B2 35  B3 36  B4 37  NBR 38  BNQ 39
        BNZ 3A  BNF 3B  BM 3B  BL 3B  BN1 3C  BN2 3D  BN3 3E  BN4 3F""",
    OperandKind.LONG: "LBR C0  LBQ C1  LBZ C2  LBDF C3  NLBR C8  LBNQ C9  LBNZ CA  LBNF CB",
}

MNEMONICS: dict[str, tuple[int, OperandKind]] = {
    name: (int(opcode, 16), operand)
    for operand, text in _TABLE.items()
    for name, opcode in zip(text.split()[::2], text.split()[1::2], strict=True)
}

REGISTERS = {f"R{n:X}": n for n in range(16)} | {f"R{n}": n for n in range(16)}

_RANGES = {
    OperandKind.REGISTER: (0, 15, "a register"),
    OperandKind.PORT: (1, 7, "a port"),
    OperandKind.BYTE: (-128, 255, "a byte"),
    OperandKind.SHORT: (0, 0xFFFF, "an address"),
    OperandKind.LONG: (-0x8000, 0xFFFF, "a word"),
}


def check_range(value: int, kind: OperandKind) -> int:
    least, most, name = _RANGES[kind]
    if not least <= value <= most:
        raise ValueError(f"{value} is out of range for {name}: {least} to {most}")
    return value


def encode_instruction(mnemonic: str, value: int, address: int) -> bytes:
    """An instruction's bytes. The message of a `ValueError` says what is wrong with the operand."""
    opcode, kind = MNEMONICS[mnemonic]
    if kind is OperandKind.NONE:
        return bytes([opcode])
    check_range(value, kind)
    if kind in (OperandKind.REGISTER, OperandKind.PORT):
        if opcode + value == 0:
            raise ValueError("LDN cannot use R0, as opcode 00 is IDL; try LDA")
        return bytes([opcode + value])
    if kind is OperandKind.SHORT and value >> 8 != (page := (address + 1) >> 8):
        raise ValueError(
            f"a short branch in page {page:02X} cannot reach {value:04X}; "
            "move the code into one page, or use a long branch"
        )
    return bytes([opcode]) + (value & 0xFFFF).to_bytes(2, "big")[3 - kind.instruction_size :]
