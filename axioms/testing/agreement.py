"""Whether an implementation pays what the rule does: exactly, up to rounding, or on average."""

from dataclasses import replace
from fractions import Fraction

from axioms.counterexamples.evaluation import Observed, UndefinedError
from axioms.testing.bias import THOROUGH, Replicates, contribution_range, find_bias
from axioms.testing.failure import Failure
from axioms.testing.families import Trial
from axioms.testing.forms import Encoding, using_encoding
from axioms.testing.subject import TABLE_SIZES, Subject
from shapley import Game


def disagreement(
    subject: Subject, trial: Trial, rate: float = 1, replicates: Replicates = THOROUGH
) -> Failure | bool:
    """A failure, or else whether any game was within the contract.

    For a sampler, `rate` is the chance of a false alarm in all the games together.
    """
    played = False
    for earlier, v in enumerate(trial.games):
        if not (expected := subject.expected(v)):
            continue
        played = True
        with using_encoding(trial.encoding):
            try:
                if subject.contract.sampled:
                    rate_per_game = rate / len(trial.games)
                    failure = _compare_means(subject, v, expected, rate_per_game, replicates)
                else:
                    failure = _compare(subject, v, expected)
            except UndefinedError as error:
                failure = Failure(v, expected.payoffs, error=error.reason)
        if failure:
            notes = list(failure.notes)
            if earlier:
                notes.append(f"It came right after {earlier} of the same players.")
            if trial.encoding != Encoding():
                inputs = "Each input is {:.12g}, against a background of {:.12g}."
                notes.append(inputs.format(*trial.encoding))
            return replace(failure, notes=notes)
    return played


def _run(
    subject: Subject, v: Game, replicate: int = 0
) -> tuple[Observed, Fraction | None, Fraction]:
    """The payoffs, the baseline if one came with them, and its tolerance."""
    actual, output = subject.actual_with_output(v, replicate)
    if output.baseline_error:
        raise UndefinedError(v, output.baseline_error)
    return actual, output.baseline, max(actual.tolerance, output.baseline_tolerance)


def _compare(subject: Subject, v: Game, expected: Observed) -> Failure | None:
    actual, baseline, baseline_tolerance = _run(subject, v)
    tolerance = actual.tolerance + expected.tolerance
    if any(abs(x - y) > tolerance for x, y in zip(expected.payoffs, actual.payoffs, strict=True)):
        return Failure(v, expected.payoffs, actual.payoffs, tolerance)
    if baseline is not None and abs(baseline - v.baseline) > baseline_tolerance:
        return Failure(v, expected.payoffs, actual.payoffs, tolerance, wrong_baseline=baseline)
    return None


def _compare_means(
    subject: Subject, v: Game, expected: Observed, rate: float, replicates: Replicates
) -> Failure | None:
    first, n = _run(subject, v), len(v.players)
    if n > (subject.contract.max_players or TABLE_SIZES[-1]):
        # With so many players a sound estimator's mean can rest on draws too rare ever to be seen.
        return None
    # A reported baseline may be an estimate too, so it is tested as one more payoff.
    baselines = [] if first[1] is None else [v.baseline]

    def estimate(replicate: int) -> Observed:
        actual, baseline, tolerance = _run(subject, v, replicate) if replicate else first
        reported = [baseline] if baselines and baseline is not None else baselines
        return Observed([*actual.payoffs, *reported], tolerance)

    exact = Observed([*expected.payoffs, *baselines], expected.tolerance)
    if not (bias := find_bias(estimate, exact, contribution_range(v), rate, replicates)):
        return None
    note = f"That is the mean of {bias.replicates:,} runs, each with its own seed."
    if not bias.varies:
        note += " All gave the same answer: if it fixes a seed itself, let it take `seed` instead."
    means = [Fraction(f"{x:.4g}") for x in bias.means]
    errors = [abs(mean - x) for mean, x in zip(bias.means, exact.payoffs, strict=True)]
    if errors.index(max(errors)) == n:
        return Failure(v, expected.payoffs, wrong_baseline=means[n], notes=[note])
    return Failure(v, expected.payoffs, means[:n], notes=[note])
