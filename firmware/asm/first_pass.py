"""The first pass: follows includes, macros and conditions, and gives each statement an address."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..cartridge import CARTRIDGE_START, stored_title
from ..errors import FirmwareError
from .alternate_syntax import DIRECTIVE_ALIASES, normalize_line
from .ignored_code import check_after_end, check_comment
from .opcodes import MNEMONICS, OperandKind
from .source import (
    BUILTIN_INCLUDES,
    MAX_DEPTH,
    MAX_LINE_TOKENS,
    Diagnostics,
    FatalSourceError,
    Line,
    SourceError,
    SourceFiles,
    Token,
    WorkBudget,
    split_operands,
    tokenize,
    unquote,
)
from .symbols import Location, SymbolResolver

_DIRECTIVES = set(
    "= ALIGN ASSERT DB DS DW ELSE END ENDIF ENDM EQU IF INCLUDE MACRO ORG PIXELS TITLE".split()  # noqa: SIM905
)


@dataclass(slots=True)
class Statement:
    """A source line with its address; `operation` is empty if the second pass has no work."""

    place: Location
    operation: str = ""
    token: Token | None = None
    operands: list[list[Token]] = field(default_factory=list)


@dataclass
class _Macro:
    parameters: list[str]
    line: Line
    body: list[tuple[Line, list[Token]]] = field(default_factory=list)
    min_work: int = 0  # that any use of it must take


@dataclass
class _IfBlock:
    line: Line
    live: bool
    else_live: bool | None  # None once ELSE has been seen


class FirstPass:
    def __init__(self, report: Diagnostics, sources: SourceFiles) -> None:
        self.statements: list[Statement] = []
        self.symbols = SymbolResolver(report)
        self.title = ""
        self._report, self._files, self._budget = report, sources, WorkBudget(sources.max_work)
        self._address = CARTRIDGE_START
        self._scope = ""
        self._macros: dict[str, _Macro] = {}
        self._recording: _Macro | None = None
        self._conditions: list[_IfBlock] = []
        self._colonless: list[tuple[Token, Location]] = []  # labels
        # Lines still to read, innermost include or macro last.
        self._line_stack: list[Iterator[tuple[Line, list[Token] | None]]] = []

    def read(self, path: Path) -> None:
        self._line_stack.append((line, None) for line in self._files.lines(path))
        while self._line_stack:
            if (item := next(self._line_stack[-1], None)) is None:
                self._line_stack.pop()
                continue
            try:
                self._process_line(*item)
            except SourceError as fault:
                self._report.error(item[0], fault)
        if self._recording:
            self._report.error(self._recording.line, SourceError("this MACRO has no ENDM"))
        for condition in self._conditions:
            self._report.error(condition.line, SourceError("this IF has no ENDIF"))
        self.symbols.complete = True

    def check_labels(self) -> None:
        """After the second pass: a macro that is used above its definition looks like a label."""
        for label, place in self._colonless:
            if label.key in self._macros and not self.symbols.is_used(label, place):
                message = f"{label.text} is a label here, since the macro is defined further down"
                self._report.error(
                    place.line, SourceError(f"{message}; define that first, or add a colon", label)
                )

    def _process_line(self, line: Line, tokens: list[Token] | None) -> None:
        statement = Statement(Location(line, self._address, self._scope))
        self.statements.append(statement)
        if tokens is None:
            check_comment(line.text, self._is_any_operation)
            text = line.text and normalize_line(line.text, is_in_macro=bool(self._recording))
            tokens = tokenize(text) if text else []
        self._budget.charge(1 + len(tokens) + len(line.text) // 80)
        if not tokens and not self._recording:
            return

        label, token, rest = self._split_fields(tokens)
        operation = _operation_name(token) if token else ""
        if operation not in self._macros:
            operation = DIRECTIVE_ALIASES.get(operation, operation)
        if self._recording and operation == "MACRO" and label:
            self._report.error(self._recording.line, SourceError("this MACRO has no ENDM"))
            self._recording = None
        elif self._recording and operation != "ENDM":
            self._recording.body.append((line, tokens))
            return
        elif self._recording and label and _is_own_label(label, self._recording):
            self._recording.body.append((line, [label, Token("sign", ":", label.column)]))
            label = None
        live = not self._conditions or self._conditions[-1].live
        if label and live and operation not in ("=", "EQU", "MACRO"):
            if not label.text.startswith("."):
                self._scope = label.text
                statement.place = statement.place._replace(scope=label.text)
            self.symbols.define(label, statement.place)
            if len(tokens) == 1 or tokens[1].text != ":":
                self._colonless.append((label, statement.place))
        if operation in ("IF", "ELSE", "ENDIF"):
            self._conditional(operation, rest, statement.place, live)
        elif token and live:
            statement.token, statement.operands = (
                token,
                split_operands(rest, is_data=operation in ("DB", "DW")),
            )
            self._dispatch(operation, label, statement)
            self._compare_with_asmx(operation, label, statement)

    def _compare_with_asmx(self, operation: str, label: Token | None, statement: Statement) -> None:
        """Warns of a line that asmx would take without a word, and read otherwise."""
        token, place = statement.token, statement.place
        if operation == "ORG" and label and place.address != self._address:
            message = (
                f"{label.text} is {place.address:04X}, but {self._address:04X} in asmx and A18"
            )
            self._report.warn(
                place.line, SourceError(f"{message}; give it a line of its own", label)
            )
        is_bare = MNEMONICS.get(operation, (0, None))[1] is OperandKind.NONE
        if is_bare and token and token.column == 1 and not place.line.caller:
            message = f"{token.text} is {operation} here, but a label in asmx and A18"
            self._report.warn(
                place.line, SourceError(f"{message}; indent it, or add a colon", token)
            )

    def _split_fields(self, tokens: list[Token]) -> tuple[Token | None, Token | None, list[Token]]:
        """The label, the operation and the rest. In column 1 a label needs no colon."""
        label = None
        if tokens and tokens[0].kind == "name":
            second = _operation_name(tokens[1]) if tokens[1:] else ""
            if second == ":":
                label, tokens = tokens[0], tokens[2:]
            elif second in ("=", "EQU", "MACRO") or (
                tokens[0].column == 1
                and not self._is_operation(_operation_name(tokens[0]))
                and (
                    not second
                    or self._is_operation(second)
                    or (second in DIRECTIVE_ALIASES and tokens[2:])
                )
            ):
                label, tokens = tokens[0], tokens[1:]
        return label, tokens[0] if tokens else None, tokens[1:]

    def _is_operation(self, name: str) -> bool:
        return name in MNEMONICS or name in _DIRECTIVES or name in self._macros

    def _is_any_operation(self, word: str) -> bool:
        """In any spelling."""
        return self._is_operation(word.lstrip(".#")) or word in (*DIRECTIVE_ALIASES, "#DEFINE")

    def _conditional(self, operation: str, rest: list[Token], place: Location, live: bool) -> None:
        if operation == "IF":
            self._conditions.append(condition := _IfBlock(place.line, False, False))
            if not rest:
                raise SourceError("IF needs a condition")
            if live:
                condition.live = self.symbols.evaluate(rest, place) != 0
                condition.else_live = not condition.live
        elif not self._conditions:
            raise SourceError(f"{operation} has no IF before it")
        elif operation == "ENDIF":
            self._conditions.pop()
        elif (condition := self._conditions[-1]).else_live is None:
            raise SourceError("this IF already has an ELSE")
        else:
            condition.live, condition.else_live = condition.else_live, None
        if rest and operation != "IF":
            raise SourceError(f"{operation} takes no operand", rest[0])

    def _dispatch(self, operation: str, label: Token | None, statement: Statement) -> None:
        place, operands = statement.place, statement.operands
        match operation:
            case "=" | "EQU" | "MACRO" if not label:
                raise SourceError(f"{operation} needs a name before it", statement.token)
            case "=" | "EQU" if label:
                self.symbols.define(label, place, only_operand(statement))
                statement.operation, statement.operands = "EQU", [[label]]
            case "MACRO" if label:
                self._define_macro(label, statement)
            case "ENDM":
                if not self._recording:
                    raise SourceError("ENDM has no MACRO before it", statement.token)
                macro, self._recording = self._recording, None
                macro.min_work = self._min_work(macro)
                self._reject_trailing_operation(statement, but=macro)
            case "ORG":
                self._address = self._count_operand(statement, 0)
                statement.operation = operation
            case "DS" if len(operands) == 2:
                self._address += self._count_operand(replace(statement, operands=operands[:1]), 0)
                self._budget.charge((self._address - place.address) // 80)
                statement.operation = operation
            case "CPU" if operation not in self._macros:
                if [token.text for token in only_operand(statement)] != ["1802"]:
                    raise FatalSourceError("this source is for another processor than the 1802")
            case "DS":
                self._address += self._count_operand(statement, 0)
            case "ALIGN":
                self._address += -self._address % self._count_operand(statement, 1)
            case "INCLUDE":
                self._include(statement)
            case "TITLE":
                if self.title not in ("", title := _only_string(statement)):
                    message = f"this replaces the title {self.title!r}; remove one of them"
                    self._report.warn(place.line, SourceError(message, statement.token))
                self.title = title
                if (stored := stored_title(self.title)) != self.title:
                    message = f"a .st2 file has room for 31 ASCII letters, and will say {stored!r}"
                    self._report.warn(place.line, SourceError(message, operands[0][0]))
            case "END":
                self._end(statement)
            case _ if operation in self._macros:
                self._expand(self._macros[operation], statement)
            case _:
                self._address += _statement_size(operation, statement.token, operands)
                statement.operation = operation

    def _end(self, statement: Statement) -> None:
        rest, token = (line for line, _ in self._line_stack.pop()), statement.token
        self._reject_trailing_operation(statement)
        advice = "add a colon if it is a label, or else indent it"
        is_doubtful = token is not None and token.column == 1
        check_after_end(
            statement.place.line,
            rest,
            self._is_any_operation,
            self._report,
            advice if is_doubtful else None,
        )

    def _reject_trailing_operation(self, statement: Statement, but: _Macro | None = None) -> None:
        """END and ENDM ignore their operands, where others name an entry point or the macro."""
        if not (statement.operands and statement.token):
            return
        first = statement.operands[0][0]
        is_name = len(statement.operands[0]) == 1 and self.symbols.is_defined(
            first, statement.place
        )
        is_macro = but is not None and self._macros.get(first.key) is but
        if self._is_any_operation(first.key) and not (is_name or is_macro):
            word = statement.token.text
            message = f"{word} would drop this {first.text}; add a colon if {word} is a label"
            raise SourceError(f"{message}, or else start a new line", first)

    def _count_operand(self, statement: Statement, least: int) -> int:
        operand = only_operand(statement)
        value = self.symbols.evaluate(operand, statement.place)
        if not least <= value <= 0xFFFF:
            raise SourceError(f"{value} is out of range; use {least} to $FFFF", operand[0])
        return value

    def _push_lines(self, source: Iterator[tuple[Line, list[Token] | None]]) -> None:
        self._budget.check_depth(len(self._line_stack))
        self._line_stack.append(source)

    def _include(self, statement: Statement) -> None:
        line = statement.place.line
        name = _only_string(statement).replace("\\", "/")
        path = line.path.parent / name
        if not os.path.lexists(path) and name in (each.name for each in BUILTIN_INCLUDES.iterdir()):
            path = BUILTIN_INCLUDES / name
        if path == line.path and not self._conditions and not line.caller:
            self._budget.check_depth(MAX_DEPTH + 1)  # nothing could stop it
        try:
            lines = self._files.lines(path)
        except FirmwareError as error:
            raise FatalSourceError(str(error), statement.operands[0][0]) from None
        self._push_lines((line, None) for line in lines)

    def _define_macro(self, name: Token, statement: Statement) -> None:
        parameters = [operand[0].key for operand in statement.operands]
        self._recording = _Macro(parameters, statement.place.line)
        if any(len(operand) > 1 or operand[0].kind != "name" for operand in statement.operands):
            raise SourceError("a macro's parameters are names with commas between", statement.token)
        if len(set(parameters)) < len(parameters):
            raise SourceError(
                "two of these parameters have the same name; rename one", statement.token
            )
        if self._is_operation(_operation_name(name)):
            raise SourceError(f"{name.text} is already an instruction, directive or macro", name)
        self._macros[_operation_name(name)] = self._recording

    def _min_work(self, macro: _Macro) -> int:
        """Its lines, and those of the macros that it uses, as far as nothing could skip them."""
        work = 0
        for _, tokens in macro.body:
            token = self._split_fields(tokens)[1]
            operation = _operation_name(token) if token else ""
            if operation in ("IF", "END", "MACRO", "INCLUDE") or any(
                each.key in macro.parameters for each in tokens[:3]
            ):
                break
            used = self._macros.get(operation)
            work += 1 + len(tokens) + (used.min_work if used else 0)
        return work

    def _expand(self, macro: _Macro, statement: Statement) -> None:
        self._budget.check_room(macro.min_work)
        if len(statement.operands) != len(macro.parameters):
            wanted = ", ".join(macro.parameters).lower() or "no operand"
            raise SourceError(f"this macro takes {wanted}", statement.token)
        replacements = dict(zip(macro.parameters, statement.operands, strict=True))
        # Each use gets its own copy of the body's local labels.
        for _, tokens in macro.body:
            label = self._split_fields(tokens)[0]
            if label and label.text.startswith("."):
                replacements[label.key] = [
                    label._replace(text=f"{label.text}@{self._budget.spent}")
                ]

        def substitute(tokens: list[Token]) -> list[Token]:
            if sum(len(replacements.get(token.key, [token])) for token in tokens) > MAX_LINE_TOKENS:
                raise FatalSourceError(f"a line of this macro grows past {MAX_LINE_TOKENS} tokens")
            return [
                new._replace(column=token.column)
                for token in tokens
                for new in replacements.get(token.key, [token])
            ]

        caller = statement.place.line.caller or statement.place.line
        self._push_lines(
            iter([(line._replace(caller=caller), substitute(body)) for line, body in macro.body])
        )


def _operation_name(token: Token) -> str:
    """Directives may be written with a dot in front."""
    return token.key[1:] if token.key[:1] == "." and token.key[1:] in _DIRECTIVES else token.key


def _is_own_label(label: Token, macro: _Macro) -> bool:
    """Whether a label on ENDM marks the end of each use, and not the place of the definition."""
    used = (token.key for _, tokens in macro.body for token in tokens)
    return label.text.startswith(".") or label.key in used


def only_operand(statement: Statement) -> list[Token]:
    assert statement.token is not None
    if len(statement.operands) != 1:
        raise SourceError(f"{statement.token.key} takes one operand", statement.token)
    return statement.operands[0]


def as_string(operand: list[Token]) -> str | None:
    return unquote(operand[0]) if len(operand) == 1 and operand[0].kind == "string" else None


def _only_string(statement: Statement) -> str:
    operand = only_operand(statement)
    if (text := as_string(operand)) is None:
        raise SourceError("put this in quotes", operand[0])
    return text


def _statement_size(operation: str, token: Token | None, operands: list[list[Token]]) -> int:
    if operation in MNEMONICS:
        return MNEMONICS[operation][1].instruction_size
    if operation not in _DIRECTIVES:
        raise SourceError(f"{operation} is no instruction or macro; a label ends in ':'", token)
    if not operands:
        raise SourceError(f"{operation} needs an operand", token)
    lengths = [1 if (text := as_string(operand)) is None else len(text) for operand in operands]
    return {
        "DB": sum(lengths),
        "DW": 2 * len(operands),
        "PIXELS": sum((length + 7) // 8 for length in lengths),
        "ASSERT": 0,
    }[operation]
