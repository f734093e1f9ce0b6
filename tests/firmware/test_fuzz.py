import itertools

import pytest

from tests.tools.fuzz import TARGETS, fuzz


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_files_load_or_are_refused_plainly(target, tmp_path):
    assert set(itertools.islice(fuzz(target, 0, tmp_path), 400)) == {False, True}
