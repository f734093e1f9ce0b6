"""The language of Bruce Tomlin's asmx, version 2, for the 1802."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import FirmwareError
from ..opcodes import MNEMONICS
from ..source import FatalSourceError, Line
from .asmx_expressions import WORD, AsmxExpressions

_SPELLINGS = {
    "DB": "FCB BYTE DC.B DFB DEFB",
    "DW": "FDB WORD DC.W DFW DA DEFW",
    "DL": "LONG DC.L",
    "DS": "DS.B RMB BLKB DEFS",
    "DS.W": "BLKW",
    "ASCIIZ": "ASCIZ",
    "CPU": "PROCESSOR",
    "EQU": "=",
    "SET": ":= DEFL",
    "ORG": "AORG",
    "SEG": "RSEG SEG.U",
    "SUBR": "SUBROUTINE",
    "LIST": "OPT",
}
_OTHERS = """DRW DS.L HEX FCC ASCIIC END ENDM ALIGN EVEN INCLUDE INCBIN RORG REND ERROR ASSERT MACRO
IF ELSE ELSIF ENDIF 1802"""
_DIRECTIVES = {name: name for name in (*_SPELLINGS, *_OTHERS.split())} | {
    other: name for name, others in _SPELLINGS.items() for other in others.split()
}
_SIZES = {"DB": 1, "DW": 2, "DL": 4, "DS": 1, "DS.W": 2, "DS.L": 4}

_LABEL = re.compile(r"\f*(\.?)([A-Za-z_][\w$]*|(?<=\.)\w[\w$]*)[ \t]*(?::(?!=))?", re.ASCII)
_OPERATION = re.compile(r":=|=|[\w.]+", re.ASCII)
_FILE = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_DELIMITED = re.compile(r"([^\w\s])(.*?)\1(?!\1)", re.ASCII)
_ARGUMENT = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^,;"']+){0,1000}""")
_REPLACEABLE = re.compile(r";.*|\w[\w$]*| *## *|\\[0-9?]", re.ASCII)
_MAX_EXPANSION_LENGTH = 4096  # characters
_MAX_IF_DEPTH = 256


@dataclass
class _AsmxMacro:
    line: Line
    parameters: list[str]
    body: list[Line] = field(default_factory=list)


@dataclass
class _AsmxIfBlock:
    line: Line
    is_on: bool
    is_spent: bool  # no later branch can be on
    has_else: bool = False


class Asmx(AsmxExpressions):
    BARE_DIRECTIVES = ("ELSE", "EVEN", "REND")

    def start_pass(self) -> None:
        self._last_label = self._routine = self._segment = ""
        self._segments: dict[str, tuple[int, int]] = {}
        self._conditions: list[_AsmxIfBlock] = []
        self._macros: dict[str, _AsmxMacro] = {}
        self._recording: _AsmxMacro | None = None
        self._uses = 0

    def unclosed_blocks(self) -> Iterator[tuple[Line, str]]:
        yield from ((condition.line, "this IF has no ENDIF") for condition in self._conditions)
        if self._recording:
            yield self._recording.line, "this MACRO has no ENDM"

    def is_operation(self, word: str) -> bool:
        return word in MNEMONICS or word.removeprefix(".") in _DIRECTIVES or word in self._macros

    def needs_no_operand(self, word: str) -> bool:
        return word in self._macros or super().needs_no_operand(word)

    def statement(self) -> None:
        label = self._label()
        word = (self.take(_OPERATION) or [""])[0].upper()
        operation = word if word in MNEMONICS else _DIRECTIVES.get(word.removeprefix("."), word)
        is_on = not self._conditions or self._conditions[-1].is_on
        if label and not self._recording and (is_on or label.upper() == "ELSE"):
            self.check_label(label, label.upper(), word)
        if self._recording:
            self._record_macro_line(self._recording, operation, label)
        elif operation in ("IF", "ELSE", "ELSIF", "ENDIF"):
            self._conditional(operation)
        elif is_on:
            self._dispatch(operation, label)
            self.expect_end_of_line()

    def _label(self) -> str:
        """It starts in column 1. Even one in a line that is skipped starts a new scope."""
        match = _LABEL.match(self.text)
        if match and not (match[1] and match[2].upper() in _DIRECTIVES):
            self.at = match.end()
            self._last_label = self._last_label if match[1] else match[2]
        else:
            match = None
        self.scope = self._routine or self._last_label
        return "" if not match else f"{self.scope}.{match[2]}" if match[1] else match[2]

    def _record_macro_line(self, macro: _AsmxMacro, operation: str, label: str) -> None:
        if operation == "MACRO":
            self.value_error(f"the MACRO at {macro.line.path}:{macro.line.number} has no ENDM")
        if operation != "ENDM":
            macro.body.append(self.line)
            return
        if label:
            macro.body.append(self.macro_line(self.line, label, self.line))
        self._recording = None
        self._reject_trailing_operation("ENDM", but=macro)

    def _reject_trailing_operation(self, operation: str, but: _AsmxMacro | None = None) -> None:
        """asmx ignores the rest of such a line, where people name what it closes."""
        word = (self.peek(_OPERATION) or [""])[0].upper()
        is_name = self.is_defined(word) or (but is not None and self._macros.get(word) is but)
        if self.is_operation(word) and word not in ("IF", "MACRO") and not is_name:
            self.value_error(f"{operation} would drop this {word}; start a new line")

    def _conditional(self, operation: str) -> None:
        conditions = self._conditions
        if operation == "IF":
            if len(conditions) >= _MAX_IF_DEPTH:
                raise FatalSourceError(f"IFs nest at most {_MAX_IF_DEPTH} deep")
            is_dead = bool(conditions) and not conditions[-1].is_on
            conditions.append(_AsmxIfBlock(self.line, False, is_dead))
        elif not conditions:
            raise self.syntax_error(f"{operation} has no IF before it")
        elif operation != "ENDIF" and conditions[-1].has_else:
            raise self.syntax_error("this IF already has an ELSE")
        conditions[-1].has_else = operation == "ELSE"
        if operation in ("ELSE", "ENDIF"):
            self._reject_trailing_operation(operation)
        if operation == "ENDIF":
            conditions.pop()
        elif conditions[-1].is_spent:
            conditions[-1].is_on = False
        else:
            is_on = operation == "ELSE" or self.known_value() != 0
            conditions[-1].is_on = conditions[-1].is_spent = is_on
            self.expect_end_of_line()

    def _dispatch(self, operation: str, label: str) -> None:
        if operation in ("EQU", "SET"):
            if not label:
                raise self.syntax_error(f"{operation} needs a name before it")
            self.define(label.upper(), label, self.expression(), variable=operation == "SET")
            return
        if operation == "MACRO":
            self._define_macro(label)
            return
        # These give their label the new address.
        if operation == "ORG":
            self.set_address(self.known_value(), is_origin=True)
            self.offset = 0
        elif operation == "SEG":
            self._switch_segment((self.take(WORD) or [""])[0].upper())
        if label and operation != "SUBR":
            is_placed = operation == "RORG"
            self.define(label.upper(), label, self.address + self.offset if is_placed else None)

        if operation in MNEMONICS:
            self.instruction(operation, self.register)
        elif operation in self._macros and operation not in _DIRECTIVES:
            self._expand(self._macros[operation])
        elif operation not in ("", "ORG", "SEG", "1802"):
            self._directive(operation)

    def _directive(self, operation: str) -> None:
        match operation:
            case "DB" | "DW" | "DL":
                self.emit(self.data(_SIZES[operation]))
            case "DRW":
                self.emit(self.data(2, reverse=True))
            case "ASCIIZ":
                self.emit(self.data(1) + b"\0")
            case "ASCIIC":
                self.emit(bytes([self.byte(len(text := self.data(1)))]) + text)
            case "FCC":
                self._delimited_string()
            case "HEX":
                while digits := self.take(WORD):
                    if not re.fullmatch("[0-9A-Fa-f]+", digits[0]) or len(digits[0]) % 2:
                        raise self.syntax_error("HEX takes pairs of hex digits")
                    self.emit(bytes.fromhex(digits[0]))
            case "DS" | "DS.W" | "DS.L":
                self._reserve(_SIZES[operation])
            case "ALIGN" | "EVEN":
                step = 2 if operation == "EVEN" else self.known_value()
                if step <= 0 or step & step - 1:
                    raise self.syntax_error(f"ALIGN takes a power of two, not {step}")
                self.set_address(self.address + -self.address % step)
            case "RORG" | "REND":
                place = self.address + self.offset
                self.set_address(self.known_value() if operation == "RORG" else place)
                self.offset = place - self.address
            case _:
                self._control_directive(operation)

    def _control_directive(self, operation: str) -> None:
        match operation:
            case "INCLUDE":
                self.include(self._file_name())
            case "INCBIN":
                try:
                    self.emit(self.sources.read_bytes(self.find_include(self._file_name())))
                except FirmwareError as error:
                    raise FatalSourceError(str(error)) from None
            case "END":
                if not self.at_end_of_line():
                    self.expression()
                self.end(of_every_file=False)
            case "CPU":
                if (self.take(WORD) or [""])[0] != "1802":
                    raise FatalSourceError("this source is for another processor than the 1802")
            case "SUBR":
                self._routine = (self.take(WORD) or [""])[0]
            case "LIST":
                self.take(WORD)
            case "ASSERT":
                if not self.expression():
                    self.value_error("this assertion is false")
            case "ERROR":
                raise self.syntax_error(self.text[self.at :].strip() or "ERROR")
            case "ENDM":
                raise self.syntax_error("ENDM has no MACRO before it")
            case _:
                raise self.syntax_error(
                    f"{operation} is no instruction or macro; labels start in column 1"
                )

    def _file_name(self) -> str:
        if not (name := self.take(_FILE)):
            raise self.syntax_error("a file's name is missing")
        return re.sub(r"\\\\", "/", name[1] or name[2] or name[3] or "")

    def _delimited_string(self) -> None:
        if not (first := self.take(_DELIMITED)):
            raise self.syntax_error("FCC takes text between two of the same sign, as in /text/")
        self.emit(self.check_ascii(first[2]).replace(2 * first[1], first[1]).encode())
        if self.take_comma():
            is_text = not self.at_end_of_line() and self.text[self.at] == first[1]
            raise self.syntax_error(
                f"put the {'text' if is_text else 'bytes'} that follow on a new line"
            )

    def _reserve(self, size: int) -> None:
        count = self.known_value()
        if not self.take_comma():
            self.set_address(self.address + count * size)
        elif 0 <= count <= 0x10000:
            self.emit(self.encode_item(size, self.expression()) * count)
        else:
            raise self.syntax_error(f"{count} is out of range; use 0 to $FFFF")

    def _switch_segment(self, name: str) -> None:
        self._segments[self._segment], self._segment = (self.address, self.offset), name
        address, self.offset = self._segments.get(name, (0, 0))
        self.set_address(address, is_origin=True)

    def _define_macro(self, name: str) -> None:
        self._recording = macro = _AsmxMacro(self.line, [])
        if not name:
            name = (self.take(WORD) or [""])[0]
            self.take_comma()
        while parameter := self.take(WORD):
            macro.parameters.append(parameter[0].upper())
            self.take_comma()
        if not name or self._macros.setdefault(name.upper(), macro) is not macro:
            raise self.syntax_error("a macro needs a name of its own")

    def _expand(self, macro: _AsmxMacro) -> None:
        arguments: list[str] = []
        while not self.at_end_of_line():
            arguments.append((self.take(_ARGUMENT) or [""])[0].strip(" \t"))
            if not self.take_comma():
                break
        if len(arguments) > len(macro.parameters):
            raise self.syntax_error(
                f"this macro takes {', '.join(macro.parameters).lower() or 'no operand'}"
            )
        given = [*arguments, *[""] * (9 + len(macro.parameters))]
        words = dict(reversed([*zip(macro.parameters, given, strict=False)]))
        words |= {f"\\{number + 1}": given[number] for number in range(9)}
        words |= {"\\0": str(len(arguments)), "\\?": f"{self._uses:05}", "##": ""}
        self._uses += 1

        def expand(line: Line) -> Line:
            parts = [
                words.get(part.strip().upper(), part) for part in _REPLACEABLE.findall(line.text)
            ]
            if sum(map(len, parts)) > len(line.text) + _MAX_EXPANSION_LENGTH:
                raise FatalSourceError(
                    f"a line of this macro grows by over {_MAX_EXPANSION_LENGTH} letters"
                )
            rest = iter(parts)
            return self.macro_line(
                line, _REPLACEABLE.sub(lambda _: next(rest), line.text), self.line
            )

        self.push_lines(iter([expand(line) for line in macro.body]))
