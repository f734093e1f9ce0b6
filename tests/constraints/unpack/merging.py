"""Merges gates into those that read them, so that a change has fewer steps to go through."""

from collections import Counter

from .netlist import Gate

MAX_INPUTS = 6  # of a node in fabric.v


def merge(gates, registers, buses):
    """`gates` come after their inputs, and feed the others. Returns the gates and the registers.

    A gate goes into its only reader, if there is room, and an inverter into each that can take it.
    """
    nodes = gates | registers
    uses = Counter(source for node in (nodes | buses).values() for source in set(node.inputs))
    merged = {}
    for name, node in nodes.items():
        for source in node.inputs:
            if source in gates and (uses[source] == 1 or len(merged[source].inputs) == 1):
                node = _substitute(node, source, merged[source])
        merged[name] = node
    return {name: merged[name] for name in gates}, {name: merged[name] for name in registers}


def _substitute(outer, name, inner):
    inputs = tuple(dict.fromkeys([*(s for s in outer.inputs if s != name), *inner.inputs]))
    if len(inputs) > MAX_INPUTS or name not in outer.inputs:
        return outer

    def output(gate, levels):
        return gate.table[sum(levels[source] << n for n, source in enumerate(gate.inputs))]

    rows = ({s: row >> n & 1 for n, s in enumerate(inputs)} for row in range(1 << len(inputs)))
    return Gate(tuple(output(outer, row | {name: output(inner, row)}) for row in rows), inputs)
