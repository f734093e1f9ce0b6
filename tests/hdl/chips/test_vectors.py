"""Each chip against its reference model, on every pin in every clock."""

import pytest

from . import cpu_vectors
from .compiled import CompiledChip
from .suites import SUITES


@pytest.mark.parametrize("name", SUITES)
def test_the_chip_agrees_with_its_model_and_coverage_has_no_hole(name, tmp_path, report):
    suite = SUITES[name]
    chip = CompiledChip(suite.design(), tmp_path)
    goals, covered, clocks = suite.model.coverage_goals(), set(), 0
    for vectors in suite.runs():
        chip.check(vectors)
        covered |= vectors.covered
        clocks += len(vectors)
    report(f"{name}: {clocks:,} clocks agree; {len(goals & covered)} of {len(goals)} bins covered")
    assert goals - covered == set()

    vectors.expected[-9] ^= vectors.defined[-9]
    with pytest.raises(AssertionError):
        chip.check(vectors)


def test_a_mismatch_names_the_seed_cycle_opcode_and_pin():
    vectors = cpu_vectors.generate(7, 2000)
    tpb, state = cpu_vectors.OUTPUTS.mask("tpb"), cpu_vectors.OUTPUTS.mask("sc")
    clock = next(i for i, pins in enumerate(vectors.expected) if pins & (tpb | state) == tpb)
    message = r"^seed 7, cycle \d+ \(fetch, opcode \w\w\), clock \d+: tpb is 0, not 1$"
    with pytest.raises(AssertionError, match=message):
        vectors.check(clock, vectors.expected[clock] ^ tpb)
