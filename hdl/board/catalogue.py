"""Each console that a board can hold, by the name in its spec."""

from .colour.system import ColourSystem
from .system import BaseSystem, System

SYSTEMS: dict[str, type[BaseSystem]] = {"studio2": System, "studio3": ColourSystem}
