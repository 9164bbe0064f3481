from pathlib import Path

import pytest

YOUNG = ["efficiency", "symmetry", "marginality"]


def test_a_characterisation_is_saved_and_verified(cli, named):
    axioms = named("@budget @twins @merit")
    out = cli("characterize", *axioms, "--players", 3, "--certificate", "c.json", "--json")
    assert out.code == 0
    assert {"status": "unique", "rule": "shapley", "redundant": []}.items() <= out.json.items()
    assert cli("verify", "c.json").code == 1
    assert cli("verify", "c.json", *(f"--axiom={axiom}" for axiom in axioms)).code == 0


@pytest.mark.parametrize(
    ("line", "status", "code"),
    [
        ("characterize efficiency symmetry null-player additivity", "unique", 0),
        ("characterize efficiency,symmetry", "family", 0),
        ("characterize efficiency symmetry weak-monotonicity --linear", "family", 0),
        ("characterize efficiency strong-monotonicity --linear", "family", 0),
        ("characterize efficiency individual-rationality", "impossible", 0),
        ("characterize efficiency individual-rationality --linear", "impossible", 0),
        ("characterize efficiency --timeout 1e-9", "unknown", 3),
        ("implies anonymity --then symmetry", "proved", 0),
        ("implies symmetry --then additivity", "refuted", 1),
        ("implies symmetry additivity --then anonymity", "refuted", 1),
        ("implies anonymity --then symmetry --timeout 1e-9", "unknown", 3),
    ],
)
def test_each_answer_has_its_exit_code_and_its_documents(cli, line, status, code):
    out = cli(*line.split(), "--players", 2, "--json", "--html", "a.html", "--latex", "a.tex")
    assert (out.json["status"], out.code) == (status, code)
    assert out.json["among"] == ("linear rules" if "--linear" in line else "all rules")
    assert status in Path("a.html").read_text() and status in Path("a.tex").read_text()


def test_an_implication_is_saved_and_verified(cli):
    cli("implies", "anonymity", "--then", "symmetry", "--players", 3, "--certificate", "c.json")
    assert cli("verify", "c.json", "--json").json["then"] == "symmetry"
    assert "also has this one" in cli("verify", "c.json").out


def test_an_answer_without_a_certificate_says_so(cli):
    out = cli("characterize", "efficiency", "--players", 2, "--certificate", "c.json")
    assert out.code == 0 and "c.json was not written" in out.err
    assert not Path("c.json").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["--axioms", *YOUNG],
        ["--axioms", ",".join(YOUNG)],
        [f"--axioms={name}" for name in YOUNG],
    ],
)
def test_derive_takes_its_axioms_in_any_form(cli, words):
    out = cli("derive", "lion", *words, "--json", "--certificate", "c.json")
    assert out.json["payoffs"] == {"colour": "30", "ears": "-5", "whiskers": "55"}
    assert (out.json["axioms"], out.json["baseline"]) == (YOUNG, "20")
    assert len(out.json["steps"]) == cli("verify", "c.json", "--json").json["steps"]


def test_derive_says_when_it_cannot_fix_the_payoffs(cli):
    out = cli("derive", "lion", "--axioms", "efficiency")
    assert out.code == 3 and "could not fix" in out.out


def test_bad_input_is_refused(cli):
    assert cli("characterize", "eficiency").refused("did you mean efficiency")
    assert cli("characterize", "efficiency", "--players", 99).refused("limit is 8")
    assert cli("implies", "efficiency").refused("--then")
    assert cli("derive", "lion", "symmetry").refused("--axioms")
    assert cli("derive", "--players", 3, "--axioms", "symmetry").refused("characterize")
