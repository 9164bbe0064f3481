"""Audit an implementation of the Shapley value, from pytest or from Python."""

from axioms.testing.auditing import assert_agrees, audit, parametrize_with_checks
from axioms.testing.checks import Check
from axioms.testing.contract import Contract
from axioms.testing.forms import Encoding, as_batch, as_function, as_model, as_table
from axioms.testing.report import Report

__all__ = [
    "Check",
    "Contract",
    "Encoding",
    "Report",
    "as_batch",
    "as_function",
    "as_model",
    "as_table",
    "assert_agrees",
    "audit",
    "parametrize_with_checks",
]
