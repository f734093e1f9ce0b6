"""The second pass, for one statement: its bytes, now that every name is known."""

from .layout import Statement, as_string, only_operand
from .opcodes import MNEMONICS, Operand
from .source import Fault, Token
from .symbols import Symbols


def encode(statement: Statement, symbols: Symbols) -> bytes:
    def value(operand: list[Token], least: int, most: int, kind: str) -> int:
        result = symbols.evaluate(operand, statement.place)
        if not least <= result <= most:
            raise Fault(f"{result} is out of range for {kind}: {least} to {most}", operand[0])
        return result

    def byte(operand: list[Token]) -> bytes:
        return bytes([value(operand, -128, 255, "a byte") & 0xFF])

    def word(operand: list[Token]) -> bytes:
        return (value(operand, -0x8000, 0xFFFF, "a word") & 0xFFFF).to_bytes(2, "big")

    operands = statement.operands
    match statement.operation:
        case "" | "ORG":
            return b""
        case "EQU":
            symbols.evaluate(operands[0], statement.place)
            return b""
        case "ASSERT":
            _check(statement, symbols)
            return b""
        case "DB":
            return b"".join(byte(o) if as_string(o) is None else _text(o) for o in operands)
        case "DW":
            return b"".join(map(word, operands))
        case "PIXELS":
            return b"".join(map(_pixels, operands))

    opcode, kind = MNEMONICS[statement.operation]
    if kind is Operand.NONE:
        if operands:
            raise Fault(f"{statement.operation} takes no operand", operands[0][0])
        return bytes([opcode])
    operand = only_operand(statement)
    match kind:
        case Operand.REGISTER:
            register = value(operand, 0, 15, "a register")
            if opcode + register == 0:
                raise Fault("LDN cannot use R0, as opcode 00 is IDL; try LDA", operand[0])
            return bytes([opcode + register])
        case Operand.PORT:
            return bytes([opcode + value(operand, 1, 7, "a port")])
        case Operand.BYTE:
            return bytes([opcode]) + byte(operand)
        case Operand.SHORT:
            target = value(operand, 0, 0xFFFF, "an address")
            page = (statement.place.address + 1) >> 8
            if target >> 8 != page:
                raise Fault(
                    f"a short branch in page {page:02X} cannot reach {target:04X}; "
                    "move the code into one page, or use a long branch",
                    operand[0],
                )
            return bytes([opcode, target & 0xFF])
        case _:
            return bytes([opcode]) + word(operand)


def _check(statement: Statement, symbols: Symbols) -> None:
    condition, *rest = statement.operands
    messages = [as_string(operand) for operand in rest]
    if len(messages) > 1 or None in messages:
        raise Fault("ASSERT takes a condition and then a message in quotes", statement.token)
    if not symbols.evaluate(condition, statement.place):
        raise Fault(next(filter(None, messages), "this assertion is false"), condition[0])


def _text(operand: list[Token]) -> bytes:
    text = as_string(operand) or ""
    if not text.isascii():
        raise Fault("strings are ASCII; give other characters as numbers", operand[0])
    return text.encode()


def _pixels(operand: list[Token]) -> bytes:
    row = as_string(operand)
    if not row or set(row) - set("#."):
        raise Fault("a row of pixels is a string of '#' and '.'", operand[0])
    size = (len(row) + 7) // 8
    bits = row.replace("#", "1").replace(".", "0").ljust(8 * size, "0")
    return int(bits, 2).to_bytes(size, "big")
