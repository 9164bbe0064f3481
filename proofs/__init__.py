"""Proofs from axioms: derivations, their certificates, and theorems for every number of players."""

from typing import TYPE_CHECKING

from shapley.lazy import lazy_attributes

if TYPE_CHECKING:
    from proofs.certificates.verification import verify as verify
    from proofs.reasoning import characterize as characterize
    from proofs.reasoning import implies as implies
    from proofs.reasoning import justify as justify
    from proofs.teaching.derivation import derive as derive
    from proofs.theorems import prove as prove

__getattr__ = lazy_attributes(
    __name__,
    {
        "characterize": "proofs.reasoning",
        "derive": "proofs.teaching.derivation",
        "implies": "proofs.reasoning",
        "justify": "proofs.reasoning",
        "prove": "proofs.theorems",
        "verify": "proofs.certificates.verification",
    },
)
