"""The machine that a command's arguments ask for."""

import argparse
import dataclasses
from typing import TYPE_CHECKING

from studio2.firmware.images.roms import load_roms
from studio2.sim import KeyScript, Machine
from studio2.sim.fitting import Fitting, fit
from studio2.sim.history.state_file import State, read_state
from studio2.sim.machine import resume

from .arguments import UsageError, key_script, reading

if TYPE_CHECKING:
    from studio2.firmware.images.names import Names
    from studio2.sim.trace.bench import Bench, Setup


def fitting(arguments: argparse.Namespace) -> Fitting:
    """After `add_machine`: the model, and what to load into it."""
    names = arguments.cartridge, arguments.system_rom, arguments.console, arguments.design
    return fit(*names, **reading(arguments))


def make_machine(fitted: Fitting, keys: KeyScript | str = "") -> Machine:
    library, (cartridge, system_rom) = fitted
    return Machine(cartridge, system_rom=system_rom, keys=keys, design=library)


def started_machine(arguments: argparse.Namespace, keys: str | None = None) -> Machine:
    """After `add_machine` and `add_load_state`."""
    script = None if keys is None else key_script(keys)
    if arguments.load_state is None:
        _check_no_replay(arguments)
        return make_machine(fitting(arguments), script or "")
    state = read_state(arguments.load_state)
    named = _with_named_roms(arguments, state)
    if not arguments.replay and (other := _disagreement(named, state)):
        raise UsageError(f"{arguments.load_state} holds another {other}; leave that argument out")
    return resume(
        named if arguments.replay else state, script, arguments.design, replay=arguments.replay
    )


def _check_no_replay(arguments: argparse.Namespace) -> None:
    if arguments.replay:
        raise UsageError("--replay takes the inputs of a state; name one with --load-state")


def _with_named_roms(arguments: argparse.Namespace, state: State) -> State:
    """With the console and the ROMs that the arguments name, in place of its own."""
    if arguments.console not in (None, state.console):
        raise UsageError(f"{arguments.load_state} holds another console; leave that argument out")
    if arguments.cartridge is None and arguments.system_rom is None:
        return state
    cartridge, system_rom = state.roms
    names = arguments.cartridge or cartridge, arguments.system_rom or system_rom, state.console
    return dataclasses.replace(state, roms=load_roms(*names, defaults=False, **reading(arguments)))


def _disagreement(named: State, state: State) -> str:
    """The state's own ROMs may be named, for their sources' labels."""
    if named.roms.pages != state.roms.pages:
        return "cartridge"
    return "" if named.roms.are(state.roms) else "system ROM"


def names_of(arguments: argparse.Namespace, machine: Machine) -> "Names":
    from studio2.sim.trace.bench import names_in

    return names_in(machine, arguments.cartridge, arguments.system_rom, arguments.syntax)


def setup_of(arguments: argparse.Namespace, keys: KeyScript) -> "Setup":
    """After `add_machine`."""
    from studio2.sim.trace.bench import Setup

    choice = {"design": arguments.design, "console": arguments.console, **reading(arguments)}
    return Setup.load(arguments.cartridge, arguments.system_rom, keys, **choice)


def probed_machine(arguments: argparse.Namespace) -> "Bench":
    """After `add_machine`, `add_load_state` and `add_keys`."""
    from studio2.sim.trace.bench import Bench

    if arguments.load_state:
        machine = started_machine(arguments, arguments.keys)
        return Bench.of(machine, names_of(arguments, machine))
    _check_no_replay(arguments)
    return Bench(setup_of(arguments, key_script(arguments.keys)))
