"""Expressions, for conditions and for `print`. docs/debugging.md has the syntax."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from studio2.firmware.images.symbol_table import hex_value

from ..engine.model import ADDRESSES
from ..engine.ports import SMALL_REGISTERS, Event
from ..errors import SimulationError
from ..trace.probed_simulation import ProbedSimulation
from ..trace.signals import TraceSignal
from ..trace.triggers import register_named

_MAX_TOKENS, _MAX_NESTING, _MAX_BITS = 200, 32, 64
_TOKEN = re.compile(r"\$?[\w.]+|<<|>>|[<>=!]=|&&|\|\||\S", re.ASCII)
_COMPARING = 3
# Unlike in C, `d & 80 == 0` tests the bit.
_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (1, lambda a, b: bool(a or b)),
    "&&": (2, lambda a, b: bool(a and b)),
    "==": (_COMPARING, operator.eq),
    "!=": (_COMPARING, operator.ne),
    "<": (_COMPARING, operator.lt),
    "<=": (_COMPARING, operator.le),
    ">": (_COMPARING, operator.gt),
    ">=": (_COMPARING, operator.ge),
    "|": (4, operator.or_),
    "^": (5, operator.xor),
    "&": (6, operator.and_),
    "<<": (7, lambda a, b: a << min(max(b, 0), _MAX_BITS)),
    ">>": (7, lambda a, b: a >> max(b, 0)),
    "+": (8, operator.add),
    "-": (8, operator.sub),
    "*": (9, operator.mul),
}
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "-": operator.neg,
    "~": operator.invert,
}
_CLOSING = {"(": ")", "[": "]"}
# Names that a source might well use too, with a longer way to say each.
_OURS = {name: f"cpu.{name}" for name in (*SMALL_REGISTERS, "address", "bus")}
_OURS |= {"frame": "console.frame", "line": "console.line", "i": "ra"}

Expression = Callable[[], int]


class _Operand(NamedTuple):
    value: Expression
    is_count: bool = False  #: It is shown in decimal, so a number beside it is decimal too.
    digits: str = ""  #: If it is only a number that could be decimal.


def parse(text: str, simulation: ProbedSimulation) -> Expression:
    """Something that gives its value, as the bench stands when it is called."""
    tokens = _TOKEN.findall(text[: 100 * _MAX_TOKENS])
    if len(tokens) > _MAX_TOKENS or len(text) > 100 * _MAX_TOKENS:
        raise SimulationError(f"an expression has at most {_MAX_TOKENS} parts; shorten it")
    parser = _Parser(tokens, simulation)
    whole = parser.expression(0, 0)
    if tokens:
        advice = "write == to compare" if tokens[0] == "=" else "is an operator missing?"
        raise SimulationError(f"unexpected {tokens[0][:20]!r}; {advice}")
    return whole.value


class _Parser:
    def __init__(self, tokens: list[str], simulation: ProbedSimulation) -> None:
        self._tokens, self._simulation, self._in_address = tokens, simulation, False

    def expression(self, tighter_than: int, depth: int) -> _Operand:
        left = self._term(depth)
        while self._tokens and _BINARY.get(self._tokens[0], (0,))[0] > tighter_than:
            level, apply = _BINARY[self._tokens.pop(0)]
            left = _join(apply, left, self.expression(level, depth), level == _COMPARING)
        return left

    def _term(self, depth: int) -> _Operand:
        if depth > _MAX_NESTING:
            raise SimulationError(f"an expression nests at most {_MAX_NESTING} deep; flatten it")
        if not self._tokens:
            raise SimulationError("this expression ends too soon; add the value that it lacks")
        token, simulation = self._tokens.pop(0), self._simulation
        if token in _UNARY:
            apply, inner = _UNARY[token], self._term(depth + 1)
            return _Operand(lambda: apply(inner.value()))
        if token not in _CLOSING:
            return self._name(token)
        outside, self._in_address = self._in_address, self._in_address or token == "["
        inner = self.expression(0, depth + 1)
        self._in_address = outside
        if self._tokens[:1] != [_CLOSING[token]]:
            raise SimulationError(f"a {token} is never closed; add the {_CLOSING[token]}")
        self._tokens.pop(0)
        return (
            inner
            if token == "("
            else _Operand(lambda: simulation.peek(inner.value() % ADDRESSES, 1)[0])
        )

    def _name(self, token: str) -> _Operand:
        simulation, names, name = self._simulation, self._simulation.symbols, token.lower()
        if register := register_named(name, names):
            return _Operand(lambda: simulation.register(register))
        if names.register_alias(name):
            address = names.address(name)
            return _Operand(lambda: simulation.peek(address, 1)[0])
        if name in names.values and name in _OURS and not self._in_address:
            raise SimulationError(
                f"{name} is a name in the source too; write {names.values[name]:04X} for that, "
                f"or {_OURS[name]} for the machine's"
            )
        if (number := names.values.get(name, hex_value(name))) is not None:
            return _Operand(lambda: number, digits=name * name.isdigit())
        if name.isascii() and name.isdigit() and len(name) < 20:  # too long for an address
            return _Operand(lambda: int(name, 16), digits=name)
        if name == "clocks":
            return _Operand(lambda: simulation.clocks, is_count=True)
        try:
            [signal] = (simulation.signals[each] for each in simulation.signals.match(token))
        except ValueError:
            raise SimulationError(
                f"{token[:40]!r} is no register, label, signal or hex number; "
                + (names.suggest_name(name) or "correct the spelling")
            ) from None
        if not signal.width:
            raise SimulationError(f"{signal.name} is text; compare cpu.opcode or cpu.sc instead")
        if signal.name.rpartition(".")[2] == "bus" and name in (
            "bus",
            f"{simulation.compiled.cpu}bus",
        ):
            return _Operand(lambda: _bus(simulation, signal))
        return _Operand(lambda: simulation.number(signal), is_count=signal.radix == "dec")


def _bus(simulation: ProbedSimulation, signal: TraceSignal) -> int:
    """At a watch, it is the byte that will be transferred, which a slow device has yet to give."""
    if simulation.shared.seen & (Event.READ | Event.WRITE):
        byte = simulation.probe.bus_byte()
        return -1 if byte is None else byte
    return simulation.number(signal)


def _join(
    apply: Callable[[int, int], int], left: _Operand, right: _Operand, compares: bool
) -> _Operand:
    a, b = _in_radix_of(left, right), _in_radix_of(right, left)
    return _Operand(
        lambda: int(apply(a(), b())), (left.is_count or right.is_count) and not compares
    )


def _in_radix_of(part: _Operand, other: _Operand) -> Expression:
    return (lambda: int(part.digits)) if part.digits and other.is_count else part.value
