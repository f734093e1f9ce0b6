"""Amaranth's operators, signed or not and of any width, made of operations on words."""

from .logic import ONE, WORD, ZERO, Bit, Bits, Graph, constant, invert, join, pieces, value_of

_LIMB = WORD // 2  # so that a product of two, or a sum with its carry, fits a word
_SHIFT_BITS = (WORD - 1).bit_length()
_BITWISE = {"&": "and", "|": "or", "^": "xor"}


def apply(graph: Graph, operator: str, operands: list[Bits]) -> Bits:
    """`operator` is spelled as in Amaranth's netlist, which has already matched the widths."""
    match operator, operands:
        case "~", [a]:
            return invert(a)
        case "-", [a]:
            return _negate(graph, a)
        case "b" | "r|", [a]:
            return (graph.any(a),)
        case "r&", [a]:
            return (graph.all(a),)
        case "r^", [a]:
            return (graph.parity(a),)
        case "m", [(select,), a, b]:
            return graph.mux(select, a, b)
        case "&" | "|" | "^", [a, b]:
            return graph.bitwise(_BITWISE[operator], a, b)
        case "+", [a, b]:
            return _add(graph, a, b)
        case "-", [a, b]:
            return _subtract(graph, a, b)
        case "*", [a, b]:
            return _multiply(graph, a, b)
        case "u//" | "u%", [a, b]:
            return _divide(graph, a, b)[operator == "u%"]
        case "s//" | "s%", [a, b]:
            return _divide_signed(graph, a, b)[operator == "s%"]
        case "<<", [a, b]:
            return _shift(graph, a, b, left=True)
        case "u>>" | "s>>", [a, b]:
            return part(graph, a, b, len(a), signed=operator == "s>>")
        case "==" | "!=", [a, b]:
            return (graph.equal(a, b) ^ (operator == "!="),)
        case "u<" | "u>" | "u<=" | "u>=" | "s<" | "s>" | "s<=" | "s>=", [a, b]:
            if operator[0] == "s":
                a, b = (bits[:-1] + invert(bits[-1:]) for bits in (a, b))
            if operator[1:] in (">", "<="):
                a, b = b, a
            return (less(graph, a, b) ^ operator.endswith("="),)
    raise NotImplementedError(f"the operator {operator}")


def part(
    graph: Graph, value: Bits, offset: Bits, width: int, *, signed: bool, stride: int = 1
) -> Bits:
    """`width` bits from `offset * stride`. Beyond the value they are its sign, or zero."""
    if signed:
        sign = value[-1]
        flipped = graph.mux(sign, invert(value), value)
        shifted = part(graph, flipped, offset, width, signed=False, stride=stride)
        return graph.mux(sign, invert(shifted), shifted)
    return _fit(_shift(graph, value, offset, stride=stride), width)


def less(graph: Graph, a: Bits, b: Bits) -> Bit:
    if len(a) <= WORD:
        return graph.arithmetic("less", a, b)[0]
    return _subtract(graph, (*a, ZERO), (*b, ZERO))[-1]


def _fit(bits: Bits, width: int) -> Bits:
    return bits[:width] + (ZERO,) * (width - len(bits))


def _add(graph: Graph, a: Bits, b: Bits, carry: Bit = ZERO) -> Bits:
    if len(a) <= WORD:
        return graph.arithmetic("add", graph.arithmetic("add", a, b), _fit((carry,), len(a)))
    total: Bits = ()
    for limb in pieces(len(a), _LIMB):
        *bits, carry = _add(graph, (*a[limb], ZERO), (*b[limb], ZERO), carry)
        total += tuple(bits)
    return total


def _subtract(graph: Graph, a: Bits, b: Bits) -> Bits:
    return graph.arithmetic("subtract", a, b) if len(a) <= WORD else _add(graph, a, invert(b), ONE)


def _negate(graph: Graph, a: Bits) -> Bits:
    return _subtract(graph, constant(0, len(a)), a)


def _multiply(graph: Graph, a: Bits, b: Bits) -> Bits:
    if len(a) <= WORD:
        return graph.arithmetic("multiply", a, b)
    total = constant(0, len(a))
    for limb in pieces(len(a), _LIMB):
        factor = _fit(a[limb], WORD)
        products = [
            graph.arithmetic("multiply", factor, _fit(b[other], WORD))
            for other in pieces(len(a) - limb.start, _LIMB)
        ]
        # Every second product can be laid end to end.
        for odd in (0, 1):
            row = constant(0, limb.start + odd * _LIMB) + join(products[odd::2])
            total = _add(graph, total, _fit(row, len(a)))
    return total


def _divide(graph: Graph, a: Bits, b: Bits) -> tuple[Bits, Bits]:
    if len(a) <= WORD:
        return graph.arithmetic("divide", a, b), graph.arithmetic("remainder", a, b)
    zero = rest = constant(0, len(a))
    quotient: Bits = ()
    for bit in reversed(a):
        *difference, _, borrow = _subtract(graph, (bit, *rest, ZERO), (*b, ZERO, ZERO))
        rest = graph.mux(borrow, (bit, *rest[:-1]), tuple(difference))
        quotient = (borrow ^ 1, *quotient)
    return graph.mux(graph.any(b), quotient, zero), graph.mux(graph.any(b), rest, zero)


def _divide_signed(graph: Graph, a: Bits, b: Bits) -> tuple[Bits, Bits]:
    """Rounds down, as Python does."""

    def signed(negative: Bit, bits: Bits) -> Bits:
        return graph.mux(negative, _negate(graph, bits), bits)

    quotient, rest = _divide(graph, signed(a[-1], a), signed(b[-1], b))
    [negative] = graph.bitwise("xor", a[-1:], b[-1:])
    rounded = graph.all((negative, graph.any(rest)))
    rest = signed(a[-1], rest)
    return (
        graph.mux(rounded, invert(quotient), signed(negative, quotient)),
        graph.mux(rounded, _add(graph, rest, b), rest),
    )


def _shift(graph: Graph, value: Bits, amount: Bits, *, left: bool = False, stride: int = 1) -> Bits:
    def moved(distance: int) -> Bits:
        gap = constant(0, min(distance, len(value)))
        return (gap + value)[: len(value)] if left else value[len(gap) :] + gap

    if len(value) <= WORD and stride == 1 and value_of(amount) is None:
        kind = "shift_left" if left else "shift_right"
        shifted = graph.arithmetic(kind, value, amount[:_SHIFT_BITS])
        return graph.mux(graph.any(amount[_SHIFT_BITS:]), moved(WORD), shifted)
    for power, bit in enumerate(amount):
        value = graph.mux(bit, moved(stride << power), value)
    return value
