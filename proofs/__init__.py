"""Proofs from axioms: derivations, their certificates, and theorems for every number of players."""

from typing import TYPE_CHECKING

from shapley.lazy import lazy_attributes

if TYPE_CHECKING:
    from proofs.certificates.verification import verify as verify
    from proofs.derivation import derive as derive
    from proofs.theorems import prove as prove

__getattr__ = lazy_attributes(
    __name__,
    {
        "derive": "proofs.derivation",
        "prove": "proofs.theorems",
        "verify": "proofs.certificates.verification",
    },
)
