import itertools

import pytest

from tests.hdl.chips import cpu_vectors, display_vectors

from .cpu_bus import bus_rules, cpu_under_test
from .cpu_instructions import CLOCKS, instruction_rules
from .display_frame import frame_rules
from .rules import Refuted


def enabled_clocks(vectors):
    clocks = map(vectors.input_pins.unpack, vectors.inputs)
    return (
        pins | {"clear_n": 0, "wait_n": 1, "reset_n": 0} if pins["rst"] else pins
        for pins in clocks
        if pins["ce"] or pins["rst"]
    )


def test_bus_rules_hold_for_ever(tmp_path, report):
    rules = bus_rules()
    rules.prove_always(tmp_path, depth=3)
    report(f"formal: {len(rules)} rules of the 1802's bus, unbounded")


@pytest.mark.slow
def test_every_opcode_from_any_state(tmp_path, report):
    rules = instruction_rules()
    rules.prove_from_any_state(tmp_path, CLOCKS)
    report(f"formal: {len(rules)} rules for each of 256 opcodes, over {CLOCKS} clocks")


def test_frame_rules_hold_for_ever(tmp_path, report):
    rules = frame_rules()
    rules.prove_always(tmp_path, depth=12)
    report(f"formal: {len(rules)} rules of the 1861's frame, unbounded")


def test_each_bus_rule_is_covered():
    assert bus_rules().uncovered(enabled_clocks(cpu_vectors.generate(1, 20_000))) == []


def test_each_frame_rule_is_covered():
    assert frame_rules().uncovered(enabled_clocks(display_vectors.generate(1, 1))) == []


def test_each_instruction_rule_is_covered():
    pins = dict.fromkeys(["clear_n", "wait_n", "int_n", "dma_in_n", "dma_out_n", "ef_n"], 1)
    stimulus = (pins | {"data_in": 0xC0, "begin": clock == 9} for clock in range(9 + CLOCKS))
    assert instruction_rules().uncovered(stimulus) == []


def test_false_rules_are_refuted_by_name(tmp_path):
    cpu, rules, _ = cpu_under_test()
    rules.rule("It never reads.", 1, cpu.mrd_n)
    with pytest.raises(Refuted, match="It never reads"):
        rules.prove_always(tmp_path, depth=14)

    rules = instruction_rules()
    rules.rule(
        "The bus is never C8.",
        rules.past(rules.past(rules.inputs["begin"])),
        rules.inputs["data_in"] != 0xC8,
    )
    with pytest.raises(Refuted, match="never C8"):
        rules.prove_from_any_state(tmp_path, CLOCKS)


def test_an_empty_rule_is_reported():
    cpu, rules, _ = cpu_under_test()
    rules.rule("Both strobes.", cpu.tpa & cpu.tpb, 0)
    stimulus = itertools.islice(enabled_clocks(cpu_vectors.generate(1, 500)), 500)
    assert rules.uncovered(stimulus) == ["Both strobes."]
