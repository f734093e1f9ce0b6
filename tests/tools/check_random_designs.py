"""Compares far more random designs with Amaranth's simulator than CI has time for.

From the checkout: .venv/bin/python -m tests.tools.check_random_designs [--designs N] [--seed S]
"""

import argparse
import os
import sys
import tempfile

from studio2.sim import SimulationError
from tests.sim.engine.random_designs import check_random_design
from tests.sim.engine.random_memories import check_random_memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--designs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=200)
    arguments, failures = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as os.environ["STUDIO2_CACHE"]:
        for seed in range(arguments.seed, arguments.seed + arguments.designs):
            try:
                check_random_design(seed)
                check_random_memory(seed)
            except (SimulationError, AssertionError) as error:
                failures += 1
                print(f"seed {seed}: {error}", flush=True)
    print(f"{arguments.designs - failures} of {arguments.designs} designs agree")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
