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

    The rule runs in a child process, so that it can be stopped.

    Args:
        rule: A function of a game, a catalog name, or "file.py:name".
        axiom: An axiom, given in the same ways, or a list of them. By default, Young's three.
        players: The most players, 5 by default. "all" asks for a proof for every number.
        domain: The games to cover, such as "convex". By default, all.
        baseline: Whether v(∅) may be any number. By default it is 0.
        timeout: Seconds for each verdict, 60 by default.
        progress: Is called with a line of text on what is being done.

    Returns:
        A `Verdict`, which is true only if the axiom is proved. If it is refuted, the verdict has
        a counterexample with the fewest players. A list of axioms gives a tuple of verdicts.

    >>> check("banzhaf", "efficiency")
    <Verdict: efficiency is refuted for banzhaf, players=3>
    >>> [verdict.status for verdict in check("shapley", ["symmetry", "additivity"], players=3)]
    ['proved', 'proved']
    """
    if isinstance(axiom, list | tuple):
        return Verdicts(isolation.run([job(rule, axiom or YOUNG, **scope)], progress=progress))
    return isolation.run([job(rule, [axiom], **scope)], progress=progress)[0]
