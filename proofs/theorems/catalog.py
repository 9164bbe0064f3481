"""The theorems, by the names that users ask for."""

from collections.abc import Mapping
from types import MappingProxyType

from proofs.theorems.chapters.additivity import dividend_form, shapleys_theorem
from proofs.theorems.chapters.independence import independence_of_youngs_axioms
from proofs.theorems.chapters.orders import random_order_form
from proofs.theorems.chapters.young import youngs_theorem
from proofs.theorems.lemmas import Lemma

THEOREMS: Mapping[str, Lemma] = MappingProxyType(
    {
        "young": youngs_theorem,
        "shapley": shapleys_theorem,
        "independence": independence_of_youngs_axioms,
        "dividends": dividend_form,
        "random-order": random_order_form,
    }
)
