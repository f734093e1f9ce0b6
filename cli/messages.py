"""What the commands say on standard error."""

import contextlib
import re
import sys

from studio2.firmware.files.text import printable

# The assembler's lines start with file:line:column, where editors look for it.
_HAS_PLACE = re.compile(r":\d+:\d+: (error|warning): ")


def say(line: str) -> None:
    """Nobody may be listening, and that is no reason to stop."""
    with contextlib.suppress(OSError):
        print(printable(line), file=sys.stderr, flush=True)


def report(fault: object) -> None:
    lines = str(fault).split("\n")
    if all(map(_HAS_PLACE.search, lines)):
        for line in lines:
            say(line)
    else:
        say(f"studio2: {fault}")
