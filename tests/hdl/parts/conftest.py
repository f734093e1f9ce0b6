import pytest

from .design import design_of
from .gates import GateSimulator


@pytest.fixture(scope="module")
def play(request, tmp_path_factory):
    """Runs the part that the test's module makes."""
    folder = tmp_path_factory.mktemp("part")
    (folder / "chip.il").write_text(design_of(request.module))
    return GateSimulator(folder, "read_rtlil chip.il").play
