"""Running a program that came as a Python package."""

import sys

_WITHOUT_THE_CURRENT_FOLDER = """
import sys
sys.path[:] = filter(None, sys.path)
import runpy
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


def python_module(name: str) -> list[str]:
    """As `python -m`, which would let a user's `random.py` stand in for Python's own."""
    return [sys.executable, "-c", _WITHOUT_THE_CURRENT_FOLDER, name]
