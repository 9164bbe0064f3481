"""Users' code works wherever it was defined and called from, and can always be stopped."""

import ctypes.util
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from axioms import AXIOMS, audit, check
from shapley import rules, shapley_value

MINE = """
from axioms import Game, Rule

def rule(v):
    return [(v(v.players) - v.baseline) / len(v.players)] * len(v.players)

def total(phi: Rule, v: Game):
    return sum(phi(v).values()) == v(v.players) - v.baseline

def stuck_rule(v):
    return sum(range(10**18))

def stuck_axiom(phi: Rule, v: Game):
    while True:
        pass
"""


@pytest.fixture(params=["fork", "spawn"] if hasattr(os, "fork") else ["spawn"])
def mine(request, cli, monkeypatch):
    """Run a command beside mine.py, with and without fork."""
    monkeypatch.setenv("SHAPLEY_START_METHOD", request.param)
    monkeypatch.setattr("shapley.processes.GRACE", 0)
    Path("mine.py").write_text(MINE)
    return lambda line: cli(*line.replace("@", "mine.py:").split())


def run_script(text, tmp_path, **environment):
    (tmp_path / "script.py").write_text(text)
    command, env = [sys.executable, "script.py"], os.environ | environment
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    ("line", "code", "phrase"),
    [
        ("check @stuck_rule efficiency", 3, "the time limit of 0.3 s ran out"),
        ("check shapley @stuck_axiom", 3, "the time limit of 0.3 s ran out"),
        ("table @stuck_rule --axiom symmetry", 3, "?"),
        ("audit @stuck_rule", 1, "no answer within 0.3 s"),
        ("audit shapley --rule @stuck_rule", 2, "no answer within"),
        ("audit shapley --domain @stuck_rule", 2, "no answer within"),
        ("characterize @stuck_axiom", 3, "perhaps in stuck-axiom"),
        ("implies symmetry --then @stuck_axiom", 3, "perhaps in stuck-axiom"),
        ("derive lion --axioms @stuck_axiom", 3, "perhaps in stuck-axiom"),
        ("verify proof.json --axiom @stuck_axiom", 2, "no answer within 0.3 s"),
        ("value lion --rule @stuck_rule", 2, "no answer within 0.3 s"),
    ],
)
def test_every_command_stops_code_that_never_returns(mine, line, code, phrase):
    outcome = mine(f"{line} --timeout 0.3")
    assert (outcome.code, phrase in " ".join((outcome.out + outcome.err).split())) == (code, True)


@pytest.mark.parametrize(
    "line",
    [
        "check @rule @total symmetry --players 3",
        "table @rule nucleolus --axiom @total --players 2",
        "audit @rule --rule equal-division --players 2",
        "audit equal-division --rule @rule --players 2",
        "characterize @total symmetry marginality --players 2",
        "characterize @total symmetry --players 2 --linear",
        "implies @total symmetry marginality --then null-player --players 2",
        "value lion --rule @rule",
    ],
)
def test_every_command_runs_code_from_a_file(mine, line):
    assert mine(line).code == 0


def test_a_proof_from_a_users_axiom_is_verified(mine):
    assert mine("derive lion --axioms @total symmetry marginality --certificate p.json").code == 0
    assert mine("verify p.json --axiom @total --json").json["own_axioms"] == ["total"]


def test_an_answer_holds_the_objects_that_it_was_asked_about(mine):
    from axioms.catalog import find_axiom

    total = find_axiom("mine.py:total")
    answer = proofs.characterize([total, "symmetry", "marginality"], players=2)
    assert answer.rule is rules.shapley
    assert answer.axioms == [total, AXIOMS["symmetry"], AXIOMS["marginality"]]


def test_a_script_needs_no_main_guard(tmp_path):
    script = """
from axioms import audit, check
from shapley import shapley_value
print("once")
factor = 1
scaled = lambda v: [factor * x for x in shapley_value(v).values()]
print(check(scaled, "efficiency", players=2).status, audit(scaled, max_players=2).passed)
"""
    assert run_script(script, tmp_path, SHAPLEY_START_METHOD="spawn") == ["once", "proved", "True"]


@pytest.mark.skipif(not ctypes.util.find_library("gomp"), reason="needs GNU OpenMP")
def test_a_rule_may_use_openmp_that_was_used_before(tmp_path):
    script = """
import ctypes, ctypes.util
from axioms import audit, check
from shapley import classic, shapley_value

def parallel(v):
    nothing = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
    ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 2, 0)
    return shapley_value(v)

parallel(classic.lion())
print(check(parallel, "efficiency", players=1).status)
print(audit(parallel, max_players=1).passed)
"""
    assert run_script(script, tmp_path, OMP_WAIT_POLICY="passive") == ["tested", "True"]


def test_a_rule_may_use_a_thread_pool_that_was_used_before(lion):
    with ThreadPoolExecutor(2) as pool:

        def pooled(v):
            return pool.submit(shapley_value, v).result()

        pooled(lion)
        assert check(pooled, "efficiency", players=2).status == "tested"
        assert audit(pooled, max_players=2)


def test_an_implementation_may_hold_something_unpicklable():
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        assert audit(lambda v: database.execute("select 1") and shapley_value(v), max_players=2)


@pytest.mark.parametrize(
    "question",
    [
        "proofs.prove('young').status == 'proved'",
        "axioms.check('shapley', 'core-selection', players=3, domain='convex').status == 'proved'",
        "proofs.characterize(['efficiency', 'symmetry', 'marginality'], players=3).rule.name",
    ],
)
def test_three_threads_may_ask_at_once(tmp_path, question):
    script = f"""
from concurrent.futures import ThreadPoolExecutor
import axioms, proofs
with ThreadPoolExecutor(3) as pool:
    print(*pool.map(lambda _: bool({question}), range(3)))
"""
    assert run_script(script, tmp_path) == ["True"] * 3


@settings(max_examples=2, suppress_health_check=[])
@given(st.integers(2, 9))
def test_check_works_inside_a_hypothesis_test(factor):
    def rounded(v):
        return [float(f"{float(x * factor):.3g}") for x in shapley_value(v).values()]

    def unreadable(v):
        return [type(x)(str(x)) for x in shapley_value(v).values()]

    assert check(rounded, "efficiency", players=2).status == "refuted"
    verdict = check(unreadable, "efficiency", players=2)
    assert (verdict.status, verdict.cases > 200) == ("tested", True)


@pytest.mark.parametrize("worth", [None, 12345])
def test_a_rule_that_raises_a_bare_base_exception_is_undefined(worth):
    def rude(v):
        if worth is None or v(v.players) == worth:
            raise BaseException("no")
        return shapley_value(v)

    verdict = check(rude, "efficiency")
    assert (verdict.status, "raises BaseException: no" in verdict.reason) == ("undefined", True)


def test_a_notebook_cell_may_define_the_rule(tmp_path):
    nbformat, nbclient = map(pytest.importorskip, ["nbformat", "nbclient"])
    cell = """
import os
from axioms import audit, check
from shapley import shapley_value
def mine(v):
    return shapley_value(v)
for method in ("", "spawn"):
    os.environ["SHAPLEY_START_METHOD"] = method
    print(check(mine, "efficiency", players=2).status, audit(mine, max_players=2).passed)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    printed = "".join(output.text for output in notebook.cells[0].outputs)
    assert printed.split() == ["proved", "True"] * 2
