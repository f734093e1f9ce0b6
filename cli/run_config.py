"""The run that a command's arguments ask for."""

import argparse
import dataclasses
from typing import TYPE_CHECKING

from studio2.sim.config import RunConfig, config_of_state, make_config
from studio2.sim.history.state_file import read_state
from studio2.sim.simulation import Simulation

from .arguments import UsageError, key_script, reading

if TYPE_CHECKING:
    from studio2.sim.trace.probed_simulation import ProbedSimulation


def run_config(arguments: argparse.Namespace, base: RunConfig | None = None) -> RunConfig:
    """After `add_machine`. Whatever the arguments do not name comes from `base`, if given."""
    keys = getattr(arguments, "keys", None)
    return make_config(
        arguments.cartridge,
        arguments.system_rom,
        design=arguments.design,
        console=arguments.console,
        keys=None if keys is None else key_script(keys),
        load=arguments.load,
        symbols=arguments.symbols,
        base=base,
        **reading(arguments),
    )


def start_simulation(arguments: argparse.Namespace) -> Simulation:
    """After `add_machine` and `add_load_state`."""
    path, replay = arguments.load_state, arguments.replay
    if path is None:
        if replay:
            raise UsageError("--replay takes the inputs of a state; name one with --load-state")
        return Simulation(run_config(arguments))
    state = read_state(path)
    saved = config_of_state(state, arguments.design, replay=replay)
    if arguments.console not in (None, saved.spec.name):
        raise UsageError(f"{path} holds another console; leave that argument out")
    config = run_config(arguments, saved)
    if not state.values:  # version 1 does not hold what was loaded, and its replay will check that
        saved = dataclasses.replace(saved, loads=config.loads)
    if not replay and (other := _disagreement(config, saved)):
        raise UsageError(f"{path} holds another {other}; leave that argument out")
    return Simulation.from_state(config, state, replay=replay)


def start_probed(arguments: argparse.Namespace) -> "ProbedSimulation":
    """Likewise, for a trace or the debugger."""
    from studio2.sim.trace.probed_simulation import ProbedSimulation

    if arguments.load_state or arguments.replay:
        return ProbedSimulation.of(start_simulation(arguments))
    return ProbedSimulation(run_config(arguments))


def _disagreement(named: RunConfig, saved: RunConfig) -> str:
    """What a state holds may be named again, for its sources' labels."""
    if named.roms.pages != saved.roms.pages:
        return "cartridge"
    if not named.roms.same_bytes_as(saved.roms):
        return "system ROM"
    return "--load" * (named.loads != saved.loads)
