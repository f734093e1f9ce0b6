"""A user's design on its way to Verilog, where the engine's limits do not apply."""

import functools

from studio2.hdl.spec import MachineSpec

from ..design import Design, DesignSource
from ..engine.memories import MemoryShape
from ..engine.translate.amaranth_internals import elaborate
from ..engine.translate.design_info import DesignStructure


class VerilogPlatform:
    """What `elaborate` gets in place of None. It is no board, so it has no pins to request."""

    def add_file(self, filename: str, content: object) -> None:
        """Designs call this beside an `Instance`. The export's header names what it lacks."""


EXPORT_PLATFORM = VerilogPlatform()


class VerilogDesign(Design):
    """It may hold an `Instance`, I/O buffers, several free clocks and any number of CPUs."""

    def __init__(self, source: DesignSource, platform: VerilogPlatform | None) -> None:
        super().__init__(source)
        self.platform = platform

    @functools.cached_property
    def structure(self) -> DesignStructure:
        with self.component() as part:
            return DesignStructure(part, elaborate(part, self.platform), self.name)

    @property
    def spec(self) -> MachineSpec:
        return self.structure.spec

    def memory_shapes(self) -> dict[str, MemoryShape]:
        return self.structure.memory_shapes()
