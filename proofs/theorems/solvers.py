"""z3 and cvc5, each given the same SMT-LIB text in a fresh solver."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from shapley.errors import InputError, quoted, require
from shapley.limits import require_timeout
from shapley.z3_context import z3_context

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Settings:
    """Which solver to ask, its random seed, and the seconds it has for each obligation."""

    solver: str = "z3"
    seed: int = 0
    timeout: float = 60

    def __post_init__(self) -> None:
        if self.solver not in tuple(SOLVERS):
            raise InputError(f"unknown solver {quoted(self.solver)}: choose {' or '.join(SOLVERS)}")
        if type(self.seed) is not int or not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"seed {quoted(self.seed)}: give a whole number from 0 to {MAX_SEED}")
        require_timeout(self.timeout)


def check(script: str, settings: Settings) -> str:
    """The solver's answer: "unsat", "sat", or "unknown" with its reason."""
    return SOLVERS[settings.solver](script, settings.seed, math.ceil(settings.timeout * 1000))


def _z3(script: str, seed: int, milliseconds: int) -> str:
    import z3

    solver = z3.SimpleSolver(ctx=z3_context())
    # Left to z3, Ctrl-C would come back as "unknown" and not as KeyboardInterrupt.
    solver.set(random_seed=seed, timeout=milliseconds, ctrl_c=False)
    solver.from_string(script)
    answer = solver.check()
    return f"unknown ({solver.reason_unknown()})" if answer == z3.unknown else str(answer)


def _cvc5(script: str, seed: int, milliseconds: int) -> str:
    cvc5 = require("cvc5", extra="cvc5")
    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {
        "seed": seed,
        "sat-random-seed": seed,
        "tlimit-per": milliseconds,
    }.items():
        solver.setOption(option, str(value))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


SOLVERS: Mapping[str, Callable[[str, int, int], str]] = MappingProxyType({"z3": _z3, "cvc5": _cvc5})
