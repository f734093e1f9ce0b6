"""The second pass, for one statement: its bytes, now that every name is known."""

from .layout import Statement, as_string, only_operand
from .opcodes import MNEMONICS, Operand, check_range, with_operand
from .source import Fault, Report, Token
from .symbols import Symbols


def encode(statement: Statement, symbols: Symbols, report: Report) -> bytes:
    def value(operand: list[Token], kind: Operand) -> int:
        try:
            return check_range(symbols.evaluate(operand, statement.place), kind)
        except ValueError as error:
            raise Fault(str(error), operand[0]) from None

    def byte(operand: list[Token]) -> bytes:
        return bytes([value(operand, Operand.BYTE) & 0xFF])

    def word(operand: list[Token]) -> bytes:
        return (value(operand, Operand.LONG) & 0xFFFF).to_bytes(2, "big")

    operands = statement.operands
    for token in (token for operand in operands for token in operand):
        if token.kind == "string" and "\\" in token.text and statement.operation == "DB":
            message = "a backslash is an ordinary character here, but an escape in asmx"
            report.warn(statement.place.line, Fault(f"{message}; write it as $5C", token))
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
        case "DS":
            return byte(operands[1]) * symbols.evaluate(operands[0], statement.place)
        case "PIXELS":
            return b"".join(map(_pixels, operands))

    if MNEMONICS[statement.operation][1] is Operand.NONE:
        if operands:
            raise Fault(f"{statement.operation} takes no operand", operands[0][0])
        return with_operand(statement.operation, 0, 0)
    operand, place = only_operand(statement), statement.place
    try:
        return with_operand(statement.operation, symbols.evaluate(operand, place), place.address)
    except ValueError as error:
        raise Fault(str(error), operand[0]) from None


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
