"""Glue for real libraries. Try: shapley audit examples/libraries.py:shap_kernel"""

from axioms.testing import Contract, as_batch, as_function, as_model


def shap_exact(v, encoding=None):
    from shap import ExactExplainer

    model, x, background = as_model(v, encoding)
    return ExactExplainer(model, background)(x[None], silent=True).values[0]


def shap_exact_binary(v):
    return shap_exact(v, encoding=(1, 0))


@Contract(sampled=True)
def shap_permutation(v, seed=None):
    from shap import PermutationExplainer

    model, x, background = as_model(v)
    return PermutationExplainer(model, background, seed=seed)(x[None], silent=True).values[0]


def shap_kernel(v):
    from shap import KernelExplainer

    model, x, background = as_model(v)
    return KernelExplainer(model, background).shap_values(x, silent=True)


def shapiq_exact(v):
    from shapiq import ExactComputer

    values = ExactComputer(as_batch(v), len(v.players))("SV")
    return [values[(k,)] for k in range(len(v.players))]


@Contract(sampled=True)
def shapiq_permutation(v, seed=None):
    from shapiq import PermutationSamplingSV

    n = len(v.players)
    values = PermutationSamplingSV(n, random_state=seed).approximate(20 * n, as_batch(v))
    return [values[(k,)] for k in range(n)]


def shapley_value_table(v):
    from shapley_value import ShapleyCombinations

    worths = {tuple(sorted(S)): float(v(S)) for S in v.coalitions()}
    return ShapleyCombinations(list(v.players)).calculate_shapley_values(worths)


def shapley_value_function(v):
    from shapley_value import ShapleyValueCalculator

    return ShapleyValueCalculator(as_function(v), list(v.players)).calculate_shapley_values()
