"""`check`: does this rule have this axiom?"""

from collections.abc import Iterable
from typing import Literal, TypedDict, Unpack, overload

from axioms.catalog import YOUNG, AxiomLike, DomainLike, find_axiom, find_domain
from axioms.scope import Scope
from axioms.verification import isolation
from axioms.verification.deciding import DEFAULT_PLAYERS, Job
from axioms.verification.verdict import Verdict, Verdicts
from shapley import rules
from shapley.errors import InputError, quoted
from shapley.limits import SYMBOLIC_PLAYERS, require_timeout
from shapley.progress import Progress, silent


class Options(TypedDict, total=False):
    """The games asked about, and the seconds allowed for each verdict."""

    players: int | Literal["all"]
    domain: DomainLike
    baseline: bool
    timeout: float


def job(
    rule: str | rules.RuleFunction,
    axioms: Iterable[AxiomLike],
    *,
    players: int | Literal["all"] = DEFAULT_PLAYERS,
    domain: DomainLike = "all",
    baseline: bool = False,
    timeout: float = 60,
) -> Job:
    if players != "all":
        if not isinstance(players, int) or players < 1:
            raise InputError(f'players is a whole number from 1, or "all", not {quoted(players)}')
        SYMBOLIC_PLAYERS.enforce(players)
    require_timeout(timeout)
    asked = list(map(find_axiom, axioms))
    return Job(
        rules.find(rule), asked, Scope(players, None, baseline, find_domain(domain)), timeout
    )


@overload
def check(
    rule: str | rules.RuleFunction,
    axiom: AxiomLike,
    *,
    progress: Progress = ...,
    **scope: Unpack[Options],
) -> Verdict: ...
@overload
def check(
    rule: str | rules.RuleFunction,
    axiom: list[AxiomLike] | tuple[AxiomLike, ...] = ...,
    *,
    progress: Progress = ...,
    **scope: Unpack[Options],
) -> Verdicts: ...
def check(
    rule: str | rules.RuleFunction,
    axiom: AxiomLike | list[AxiomLike] | tuple[AxiomLike, ...] = YOUNG,
    *,
    progress: Progress = silent,
    **scope: Unpack[Options],
) -> Verdict | Verdicts:
    """Prove an axiom for a rule on all games of 1 to `players` players, or refute it.

    A list of axioms gives a verdict for each; the default is Young's three. The scope is
    `players=5` (or "all"), `domain="all"`, `baseline=False` and `timeout=60`.

    >>> check("banzhaf", "efficiency")
    <Verdict: efficiency is refuted for banzhaf, players=3>
    """
    several = isinstance(axiom, list | tuple)
    asked = axiom or YOUNG if isinstance(axiom, list | tuple) else [axiom]
    verdicts = isolation.run([job(rule, asked, **scope)], progress=progress)
    return Verdicts(verdicts) if several else verdicts[0]
