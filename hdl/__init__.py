"""The RCA Studio II and its two chips, as synthesizable Amaranth.

Only the names exported here are public. docs/gateware.md describes their ports and timing.
"""

from .chips.cdp1802 import CDP1802
from .chips.cdp1861 import CDP1861
from .chips.timing import CLOCK_HZ, StateCode
from .consoles.studio2 import Console

__all__ = ["CDP1802", "CDP1861", "CLOCK_HZ", "Console", "StateCode"]
