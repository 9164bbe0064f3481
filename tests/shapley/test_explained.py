"""Games and their results show themselves, yet computing with them loads no document code."""

import subprocess
import sys

import pytest

from shapley import dividends, shapley_value

COMPUTING = """
import sys
import shapley

v = shapley.classic.lion()
results = v, shapley.dividends(v), *(rule(v) for rule in shapley.rules.LINEAR.values())
repr(results), results[1].to_json(), results[2].to_json()
print(*sys.modules)
"""


def test_computing_loads_no_document_code():
    loaded = subprocess.check_output([sys.executable, "-c", COMPUTING], text=True).split()
    assert "shapley.game" in loaded
    assert not [name for name in loaded if name.startswith("shapley.document")]


@pytest.mark.parametrize("result_of", [lambda v: v, dividends, shapley_value])
def test_a_result_prints_itself_and_displays_itself(lion, result_of):
    result = result_of(lion)
    assert "whiskers" in str(result)
    assert "<table>" in result._repr_html_()
