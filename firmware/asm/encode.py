"""The second pass, for one statement: its bytes, now that every name is known."""

from .first_pass import Statement, as_string, only_operand
from .opcodes import MNEMONICS, OperandKind, check_range, encode_instruction
from .source import Diagnostics, SourceError, Token
from .symbols import SymbolResolver


def encode(statement: Statement, symbols: SymbolResolver, report: Diagnostics) -> bytes:
    def value(operand: list[Token], kind: OperandKind) -> int:
        try:
            return check_range(symbols.evaluate(operand, statement.place), kind)
        except ValueError as error:
            raise SourceError(str(error), operand[0]) from None

    def byte(operand: list[Token]) -> bytes:
        return bytes([value(operand, OperandKind.BYTE) & 0xFF])

    def word(operand: list[Token]) -> bytes:
        return (value(operand, OperandKind.LONG) & 0xFFFF).to_bytes(2, "big")

    operands = statement.operands
    for token in (token for operand in operands for token in operand):
        if token.kind == "string" and "\\" in token.text and statement.operation == "DB":
            message = "a backslash is an ordinary character here, but an escape in asmx"
            report.warn(statement.place.line, SourceError(f"{message}; write it as $5C", token))
    match statement.operation:
        case "" | "ORG":
            return b""
        case "EQU":
            symbols.evaluate(operands[0], statement.place)
            return b""
        case "ASSERT":
            _check_assertion(statement, symbols)
            return b""
        case "DB":
            return b"".join(
                byte(o) if as_string(o) is None else _encode_string(o) for o in operands
            )
        case "DW":
            return b"".join(map(word, operands))
        case "DS":
            return byte(operands[1]) * symbols.evaluate(operands[0], statement.place)
        case "PIXELS":
            return b"".join(map(_encode_pixels, operands))

    if MNEMONICS[statement.operation][1] is OperandKind.NONE:
        if operands:
            raise SourceError(f"{statement.operation} takes no operand", operands[0][0])
        return encode_instruction(statement.operation, 0, 0)
    operand, place = only_operand(statement), statement.place
    try:
        return encode_instruction(
            statement.operation, symbols.evaluate(operand, place), place.address
        )
    except ValueError as error:
        raise SourceError(str(error), operand[0]) from None


def _check_assertion(statement: Statement, symbols: SymbolResolver) -> None:
    condition, *rest = statement.operands
    messages = [as_string(operand) for operand in rest]
    if len(messages) > 1 or None in messages:
        raise SourceError("ASSERT takes a condition and then a message in quotes", statement.token)
    if not symbols.evaluate(condition, statement.place):
        raise SourceError(next(filter(None, messages), "this assertion is false"), condition[0])


def _encode_string(operand: list[Token]) -> bytes:
    text = as_string(operand) or ""
    if not text.isascii():
        raise SourceError("strings are ASCII; give other characters as numbers", operand[0])
    return text.encode()


def _encode_pixels(operand: list[Token]) -> bytes:
    row = as_string(operand)
    if not row or set(row) - set("#."):
        raise SourceError("a row of pixels is a string of '#' and '.'", operand[0])
    size = (len(row) + 7) // 8
    bits = row.replace("#", "1").replace(".", "0").ljust(8 * size, "0")
    return int(bits, 2).to_bytes(size, "big")
