"""Simulates a design of one clock as gates, with a different planted fault in each of 64 lanes.

Compiling a part through CXXRTL takes up to 35 seconds, and gives one lane.
"""

import ctypes
import functools
import graphlib
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from studio2.sim.engine.compiler import find_compiler
from tests.hdl.formal.rules import yosys

LANES = 64
#: An input of this name, if there is one, gets each lane's number.
SELECTOR, SELECTOR_BITS = "fault", 6
_ALL = np.uint64(2**LANES - 1)
_TO_GATES = (
    *("proc", "flatten", "hierarchy -top chip", "memory_collect", "memory_nordff", "opt_clean"),
    *("techmap", "setundef -zero -undriven", "opt_expr -mux_bool", "opt_merge", "dffunmap"),
    *("opt_clean", "write_json -noscopeinfo gates.json"),
)
#: Each gate as a multiplexer's select, low and high. Nets 0 and 1 are the constants.
_AS_MULTIPLEXER = {
    "$_NOT_": lambda A: (A, 1, 0),
    "$_AND_": lambda A, B: (A, 0, B),
    "$_OR_": lambda A, B: (A, B, 1),
    "$_MUX_": lambda A, B, S: (S, A, B),
}


class _Port(ctypes.Structure):
    _fields_ = (
        ("words", ctypes.c_void_p),
        *((name, ctypes.c_uint32) for name in ("depth", "width", "address_bits", "after_gate")),
        *((name, ctypes.c_void_p) for name in ("address", "data", "enable")),
    )


@functools.cache
def _library():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, library = Path(__file__).with_suffix(".cpp"), Path(folder, "gates.so")
        command = [*find_compiler(), "-O3", "-shared", "-fPIC", source, "-o", library]
        subprocess.run(command, check=True)
        return ctypes.CDLL(str(library))


def _nets(bits):
    return np.array([int(bit) for bit in bits], np.uint32)


def _pointer(array):
    return array.ctypes.data_as(ctypes.c_void_p)


class GateSimulator:
    """The module `chip`, as the Yosys commands `script` leave it. Its clock is `clk`."""

    def __init__(self, folder, *script):
        yosys(folder, *script, *_TO_GATES, quietly=True)
        module = json.loads((folder / "gates.json").read_text())["modules"]["chip"]
        self._inputs, self._outputs = (
            {n: _nets(p["bits"]) for n, p in module["ports"].items() if p["direction"] == way}
            for way in ("input", "output")
        )
        [self._clock] = self._inputs.pop("clk")
        self._selector = self._inputs.pop(SELECTOR, ())
        names = module["netnames"].values()
        self._high = [1] + [
            net
            for name in names
            for net, digit in zip(
                name["bits"], name["attributes"].get("init", "")[::-1], strict=False
            )
            if digit == "1" and isinstance(net, int)
        ]
        self._spare = itertools.count(max(int(n) for name in names for n in name["bits"]) + 1)
        self._drivers, self._flops, self._memories, self._writes = {}, [], [], []
        for cell in module["cells"].values():
            pins = {pin: _nets(bits) for pin, bits in cell["connections"].items()}
            if cell["type"] == "$mem_v2":
                self._add_memory(cell["parameters"], pins)
            else:
                self._add_gate(cell["type"], {pin: int(net) for pin, [net] in pins.items()})
        self._schedule()
        self._last = None

    def _add_gate(self, kind, pins):
        if kind == "$_DFF_P_":
            assert pins["C"] == self._clock
            self._flops.append((pins["Q"], pins["D"]))
        elif kind in ("$_XOR_", "$_XNOR_"):
            self._drivers[inverse := next(self._spare)] = (pins["B"], 1, 0)
            ways = (pins["B"], inverse) if kind == "$_XOR_" else (inverse, pins["B"])
            self._drivers[pins["Y"]] = (pins["A"], *ways)
        else:
            output = pins.pop("Y")
            self._drivers[output] = _AS_MULTIPLEXER[kind](**pins)

    def _add_memory(self, parameters, pins):
        width, bits = (int(parameters[name], 2) for name in ("WIDTH", "ABITS"))
        assert (pins["WR_CLK"] == self._clock).all()
        shape = (len(self._memories), int(parameters["SIZE"], 2), width, bits)
        self._memories.append(np.array([digit == "1" for digit in parameters["INIT"][::-1]]))
        reads = (pins["RD_ADDR"].reshape(-1, bits), pins["RD_DATA"].reshape(-1, width))
        for address, data in zip(*reads, strict=True):
            self._drivers[port := next(self._spare)] = [shape, address, data, None]
            self._drivers |= {int(net): port for net in data}
        writes = [pins[name].reshape(-1, width) for name in ("WR_DATA", "WR_EN")]
        for nets in zip(pins["WR_ADDR"].reshape(-1, bits), *writes, strict=True):
            self._writes.append([shape, *nets])

    def _schedule(self):
        """A net's driver is a gate's tuple, a read port's list, or the number of that port."""
        needs = {tuple: list, list: lambda port: port[1].tolist(), int: lambda port: [port]}
        graph = {net: needs[type(driver)](driver) for net, driver in self._drivers.items()}
        gates, self._ports = [], []
        for net in graphlib.TopologicalSorter(graph).static_order():
            if isinstance(driver := self._drivers.get(net), tuple):
                gates.append((net, *driver))
            elif isinstance(driver, list):
                self._ports.append((len(gates), *driver))
        self._ports += [(len(gates), *port) for port in self._writes]
        self._gates, self._net_count = np.array(gates, np.uint32), next(self._spare)

    def play(self, inputs, lane=0):
        """From power-on. Each input is a number or an array; gives the outputs in each clock."""
        assert sorted(inputs) == sorted(self._inputs)
        columns = np.broadcast_arrays(*(inputs[name] for name in self._inputs))
        if not self._last or not all(map(np.array_equal, columns, self._last[0])):
            self._last = [column.copy() for column in columns], self._run(columns)
        rows, clocks, seen = self._last[1], len(columns[0]), {}
        for name, nets in self._outputs.items():
            seen[name] = np.zeros(clocks, np.uint32)
            sizes = map(ctypes.c_size_t, (len(nets), clocks, lane))
            _library().extract(_pointer(rows), *sizes, _pointer(seen[name]))
            rows = rows[len(nets) :]
        return seen

    def _run(self, columns):
        """Every lane of every output bit, in each clock."""
        nets = np.zeros(self._net_count, np.uint64)
        nets[self._high] = _ALL
        for bit, net in enumerate(self._selector):
            nets[net] = sum(1 << lane for lane in range(LANES) if lane >> bit & 1)
        memories = [contents * _ALL for contents in self._memories]
        ports = (_Port * len(self._ports))()
        for at, (gate, (memory, *shape), *pins) in enumerate(self._ports):
            pins = (None if each is None else each.ctypes.data for each in pins)
            ports[at] = _Port(memories[memory].ctypes.data, *shape, gate, *pins)

        columns = [np.ascontiguousarray(column, np.uint32) for column in columns]
        stimulus = (ctypes.c_void_p * len(columns))(*(column.ctypes.data for column in columns))
        words = enumerate(self._inputs.values())
        inputs = [(net, column, bit) for column, word in words for bit, net in enumerate(word)]
        outputs = np.concatenate(list(self._outputs.values()))
        recording = np.empty((len(outputs), len(columns[0])), np.uint64)
        arguments = [
            _pointer(nets),
            ctypes.c_size_t(len(columns[0])),
            stimulus,
            _pointer(recording),
        ]
        for table in (self._gates, self._flops, inputs, outputs):
            arguments += [_pointer(np.array(table, np.uint32)), ctypes.c_size_t(len(table))]
        arguments += [ports, ctypes.c_size_t(len(ports))]
        _library().run(*arguments, _pointer(np.empty(len(self._flops), np.uint64)))
        return recording
