"""Each console that a board can hold, by the name in its spec."""

from .colour_system import ColourSystem
from .system import BaseSystem, MonoSystem

SYSTEMS: dict[str, type[BaseSystem]] = {"studio2": MonoSystem, "studio3": ColourSystem}
