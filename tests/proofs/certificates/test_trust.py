"""What is loaded when a certificate is checked."""

import subprocess
import sys
from pathlib import Path

CHECKING = """
import json, sys
from axioms import AXIOMS
from proofs.certificates.checker import check
with open(sys.argv[1], encoding="utf-8") as file:
    assert check(json.load(file), AXIOMS).payoffs
print(*sys.modules)
"""


def test_the_checker_loads_no_search_solver_or_document():
    certificate = Path(__file__).with_name("lion-v1.json")
    loaded = subprocess.check_output([sys.executable, "-c", CHECKING, certificate], text=True)
    barred = "z3 flint sympy shapley.document axioms.verification proofs.reasoning"
    assert "proofs.certificates.inference" in loaded.split()
    assert set(barred.split()).isdisjoint(loaded.split())
