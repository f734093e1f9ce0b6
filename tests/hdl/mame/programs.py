"""Random programs that run from a system ROM and never lose control."""

import random

SIZE = 2048
PC = 3
OTHERS = [n for n in range(16) if n != PC]

# IDL and the ports that raise N0 need the display, whose timing our own ROMs exercise. So does EF1.
LEFT_OUT = {0x00, 0x34, 0x3C, *range(0x61, 0x70, 2)}
OPCODES = [opcode for opcode in range(256) if opcode not in LEFT_OUT]


def random_rom(seed):
    """A loop through every opcode in a random order, each set in code that keeps R3 the PC."""
    chance = random.Random(seed)
    code = _switch_to(PC, 0)
    start = len(code)
    opcodes = chance.sample(OPCODES, len(OPCODES))
    while len(code) < SIZE - 32:
        opcode = opcodes.pop() if opcodes else chance.choice(OPCODES)
        if chance.random() < 0.15:  # aim a register at RAM
            code += bytes([0xF8, chance.choice([8, 9]), 0xB0 + chance.choice(OTHERS)])
        code += _fragment(opcode, len(code), chance)
    return (code + b"\xc0" + start.to_bytes(2, "big")).ljust(SIZE, b"\xff")


def _switch_to(register, here):
    high, low = divmod(here + 7, 256)
    return bytes([0xF8, high, 0xB0 + register, 0xF8, low, 0xA0 + register, 0xD0 + register])


def _fragment(opcode, here, chance):
    row, n = divmod(opcode, 16)
    other = chance.choice(OTHERS)
    increment, select = 0x10 + other, 0xE0 + other
    if row == 0xD:
        return bytes([opcode]) if n == PC else _switch_to(n, here) + _switch_to(PC, here + 7)
    if n == PC and row in (0x1, 0x2, 0x4, 0xA, 0xB):  # these change R3, so another must be the PC
        return _switch_to(other, here) + bytes([opcode]) + _switch_to(PC, here + 8)
    if opcode == 0x38:
        return bytes([opcode, increment])
    if row == 0x3:
        padding = bytes([increment] * (3 if here % 256 in (0xFD, 0xFE) else 0))
        return padding + bytes([opcode, (here + len(padding) + 3) % 256, increment])
    if row == 0xC and n & 4:
        return bytes([opcode, increment, increment])
    if row == 0xC:
        return bytes([opcode, *divmod(here + 4, 256), increment])
    if opcode in (0x70, 0x71):
        return bytes([0xE0 + PC, opcode, other << 4 | PC])
    if opcode in (0x79, 0xE0 + PC):  # these leave X equal to P
        return bytes([opcode, select])
    if row in (0x7, 0xF) and n >= (0xC if row == 0x7 else 8) and n != 0xE:
        return bytes([opcode, chance.choice([0, 0xFF, chance.randrange(256)])])
    return bytes([opcode])
