"""The RCA Studio II and Studio III and their chips, as synthesizable Amaranth.

Only the names exported here are public. docs/gateware.md describes their ports and timing.
"""

import typing

from .spec import CLOCK_HZ

if typing.TYPE_CHECKING:
    from .chips.cdp1802 import CDP1802
    from .chips.cdp1861 import CDP1861
    from .chips.cdp1864 import CDP1864
    from .chips.timing import StateCode
    from .consoles.studio2 import Console
    from .consoles.studio3 import Studio3

__all__ = ["CDP1802", "CDP1861", "CDP1864", "CLOCK_HZ", "Console", "StateCode", "Studio3"]


def __getattr__(name: str) -> object:
    """Imports the parts on first use: Amaranth would double the time that a warm start takes."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .chips.cdp1802 import CDP1802  # noqa: F401
    from .chips.cdp1861 import CDP1861  # noqa: F401
    from .chips.cdp1864 import CDP1864  # noqa: F401
    from .chips.timing import StateCode  # noqa: F401
    from .consoles.studio2 import Console  # noqa: F401
    from .consoles.studio3 import Studio3  # noqa: F401

    return locals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
