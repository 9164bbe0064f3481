"""Whether an implementation pays what the rule does: exactly, up to rounding, or on average."""

import math
from dataclasses import replace
from fractions import Fraction

from axioms.counterexamples.evaluation import Observed, UndefinedError
from axioms.testing.bias import find_bias, spread
from axioms.testing.failure import Failure
from axioms.testing.families import Trial
from axioms.testing.forms import Encoding, offering
from axioms.testing.reach import TABLE_SIZES
from axioms.testing.subject import Subject
from shapley import Game


def disagreement(
    subject: Subject, trial: Trial, rate: float = 1, seconds: float = math.inf
) -> Failure | bool:
    """A failure, or else whether any game was within the contract.

    A sampler gets about `seconds` for each game, with a false-alarm `rate` for all of them.
    """
    played = False
    for k, v in enumerate(trial.games):
        if owed := subject.owes(v):
            played = True
            with offering(trial.encoding):
                failure = _compare(subject, v, owed, rate / len(trial.games), seconds)
            if failure:
                notes = [f"It came right after {k} of the same players."] * (k > 0)
                if trial.encoding != Encoding():
                    inputs = "Each input is {:.12g}, against a background of {:.12g}."
                    notes.append(inputs.format(*trial.encoding))
                return replace(failure, notes=[*failure.notes, *notes])
    return played


def _compare(
    subject: Subject, v: Game, owed: Observed, rate: float, seconds: float
) -> Failure | None:
    try:
        if subject.contract.sampled:
            return _compare_means(subject, v, owed, rate, seconds)
        paid, baseline, baseline_tolerance = subject.answers(v)
    except UndefinedError as error:
        return Failure(v, owed.payoffs, error=error.reason)
    tolerance = paid.tolerance + owed.tolerance
    if any(abs(x - y) > tolerance for x, y in zip(owed.payoffs, paid.payoffs, strict=True)):
        return Failure(v, owed.payoffs, paid.payoffs, tolerance)
    if baseline is not None and abs(baseline - v.baseline) > baseline_tolerance:
        return Failure(v, owed.payoffs, paid.payoffs, tolerance, wrong_baseline=baseline)
    return None


def _compare_means(
    subject: Subject, v: Game, owed: Observed, rate: float, seconds: float
) -> Failure | None:
    if len(v.players) > (subject.contract.max_players or TABLE_SIZES[-1]):
        # With so many players a sound estimator's mean can rest on draws too rare ever to be seen.
        subject.pays(v)
        return None
    first = subject.answers(v)
    # A reported baseline may be an estimate too, so it is tested as one more payoff.
    baselines = [] if first.baseline is None else [v.baseline]

    def replicate(k: int) -> Observed:
        paid, baseline, baseline_tolerance = subject.answers(v, k) if k else first
        reported = [due if baseline is None else baseline for due in baselines]
        return Observed([*paid.payoffs, *reported], max(paid.tolerance, baseline_tolerance))

    expected = Observed([*owed.payoffs, *baselines], owed.tolerance)
    if not (bias := find_bias(replicate, expected, spread(v), rate, seconds)):
        return None
    note = f"That is the mean of {bias.replicates:,} runs, each with its own seed."
    if not bias.varies:
        note += " All gave the same answer: if it fixes a seed itself, let it take `seed` instead."
    means, n = [Fraction(f"{x:.4g}") for x in bias.means], len(v.players)
    errors = [abs(mean - due) for mean, due in zip(bias.means, expected.payoffs, strict=True)]
    if errors.index(max(errors)) == n:
        return Failure(v, owed.payoffs, wrong_baseline=means[n], notes=[note])
    return Failure(v, owed.payoffs, means[:n], notes=[note])
