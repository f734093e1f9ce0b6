"""The system ROM's bytecode, back to the words of firmware/include/bytecode.inc."""

from collections.abc import Mapping

from .instruction import Instruction

LONGEST = 2  # bytes
VARIABLES = {f"V{number:X}": 0x08C0 + number for number in range(16)}
INDEX, COUNTER, STACK = "ra", "r5", "r2"  #: The CPU's registers that hold I, the place, and calls.

# A letter stands for a digit: x and y are variables, k and n numbers, m an address, and a one in
# the same page. The first match wins.
_FORMS = """
    0mmm native m       1mmm goto m         2mmm gosub m        C0 return
    3xaa if_set x,a     4xaa if_zero x,a    5xkk when x,k       9xy0 when_same x,y
    6xkk let x,k        70aa repeat a       7xkk offset x,k     Cxkk random x,k
    8xy1 bit_or x,y     8xy2 bit_and x,y    8xy3 bit_xor x,y    8xy4 sum x,y
    8xy5 reduce x,y     8xy6 halve x,y      8xyE double x,y     9yx1 copy x,y
    9xy2 peek x,y       9xy4 poke x,y       9xy8 decimal x,y    Ammm point m
    B0kk put k          Bnkk put_step n,k   DFaa if_flag_key a  Dnaa if_key n,a
    FxA6 read x         FxA9 write x        FxAC read_next x    FxAF write_next x
    FxB3 set_low x      FxB6 or_low x       E0 wipe             E1 move
    E2 advance          E4 stamp            E8aa show a
"""
_OPERANDS = {
    "x": "V{:X}",
    "y": "V{:X}",
    "n": "{:d}",
    "k": "${:02X}",
    "m": "${:04X}",
    "a": "${:04X}",
}


def _parse_forms() -> list[tuple[str, str, str]]:
    words, forms = _FORMS.split(), []
    while words:
        pattern, name = words.pop(0), words.pop(0)
        has_operands = any(map(str.islower, pattern))
        forms.append((pattern, name, words.pop(0).replace(",", "") if has_operands else ""))
    return forms


_TABLE = _parse_forms()


def decode(address: int, code: bytes) -> Instruction:
    """The instruction that `code` begins with, or else the bytes that would be taken."""
    digits = code[:LONGEST].hex().upper()
    for pattern, name, letters in _TABLE:
        pairs = list(zip(pattern, digits, strict=False))
        if len(pairs) == len(pattern) and all(p.islower() or p == digit for p, digit in pairs):
            values = {
                letter: int("".join(digit for p, digit in pairs if p == letter), 16)
                for letter in letters
            }
            if "a" in values:
                values["a"] |= address + 1 & 0xFF00
            operand = ", ".join(_OPERANDS[letter].format(values[letter]) for letter in letters)
            target = values.get("a", values.get("m"))
            return Instruction(code[: len(pattern) // 2], name, operand, target)
    # Of the sprites' instructions, the lowest bit that is set picks one.
    code = code[: 1 if code[0] >> 4 == 0xE else LONGEST]
    return Instruction(code, "db", ", ".join(f"${byte:02X}" for byte in code))


def entry_points(symbols: Mapping[str, int]) -> dict[int, str]:
    """Among the include file's names."""
    return {value: name for name, value in symbols.items() if name.startswith("rom_")}
