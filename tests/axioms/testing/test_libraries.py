"""The findings of docs/findings.md. A failure here may mean that a library has been fixed."""

from pathlib import Path

import pytest

from axioms.testing import audit

GLUE = Path(__file__).parents[3] / "examples" / "libraries.py"


def glue(library, name):
    pytest.importorskip(library)
    return f"{GLUE}:{name}"


def test_shap_kernel_has_two_separate_faults(checks):
    kernel = checks(glue("shap", "shap_kernel"))
    tiny, eleventh = kernel["value-tiny"].run(), kernel["value-every-size"].run()
    assert (tiny.players, set(tiny.failure.actual)) == (2, {0})
    assert (eleventh.players, eleventh.failure.actual.count(0)) == (11, 1)


def test_shap_exact_is_right_on_binary_inputs_only(checks):
    assert audit(glue("shap", "shap_exact_binary"), max_players=5)
    failure = checks(glue("shap", "shap_exact"))["value-model-inputs"].run().failure
    assert "1700003600" in failure.notes[0]


@pytest.mark.parametrize(
    ("library", "name"), [("shap", "shap_permutation"), ("shapiq", "shapiq_permutation")]
)
def test_permutation_samplers_show_no_bias(checks, library, name):
    assert checks(glue(library, name), max_players=4)["value-every-size"].run().status == "passed"


def test_exact_libraries_pass():
    assert audit(glue("shapiq", "shapiq_exact"), max_players=4)
    assert audit(glue("shapley_value", "shapley_value_table"), max_players=4)


def test_shapley_values_calculator_has_wrong_weights(checks):
    outcome = checks(glue("shapley_value", "shapley_value_function"))["value-every-size"].run()
    assert (outcome.players, outcome.failure.actual) == (1, [0])
