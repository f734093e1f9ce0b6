"""Whether a programmer's output shows that the write worked. Its exit status does not.

openFPGALoader 0.10 to 1.1 exits with 0 after any failure in its iCE40 driver, and after most in
its Gowin driver, some of which it does not even print. iceprog does when the FPGA does not start.
"""

import re

from ..families.ecp5 import ECP5
from ..families.family import Family
from ..families.gowin import Gowin

# Case matters: a Gowin's status flags from before the write, such as "ID Verify Failed", are shown.
_FAILURE = re.compile(
    r"^.*\bFAIL\b.*|^Fail$|^(Error|Verification failed|Failed to)\b.*", re.MULTILINE
)
_VERIFIED = r"Verifying write.*\nDone"
_CHECKSUM = r"(CRC check|SRAM Flash): Success"

ICEPROG_SUCCESS = r"VERIFY OK.*cdone: high"


def can_verify(family: Family, options: list[str]) -> bool:
    """A GW1N's own flash cannot be read back, so its checksum must do."""
    is_gw1n = isinstance(family, Gowin) and family.die.startswith("GW1N")
    return not is_gw1n or "--external-flash" in options


def openfpgaloader_success(family: Family, *, volatile: bool, verified: bool) -> str:
    """What openFPGALoader prints only when all went well."""
    if isinstance(family, ECP5):
        return "Disable configuration: DONE" if volatile else rf"{_VERIFIED}.*Refresh: DONE"
    if not isinstance(family, Gowin):
        started = r"CDONE:?\s+(DONE|Done)"
        return started if volatile else rf"{_VERIFIED}.*{started}"
    if verified:
        return _VERIFIED
    # It has no checksum for a GW2A, but waits for the chip to say that it is configured.
    return _CHECKSUM if family.die.startswith("GW1N") else r"Flash SRAM.*\nDone|Load SRAM.*\nDONE"


def failure_reason(output: str, success_pattern: str) -> str | None:
    """Why the output does not show success, if it does not."""
    failures = [match[0].strip() for match in _FAILURE.finditer(output)]
    if failures:
        return f"it said {max(failures, key=len)!r}"
    return (
        None
        if re.search(success_pattern, output, re.DOTALL)
        else "it did not confirm that the write worked"
    )
