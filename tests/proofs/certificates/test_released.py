"""Certificates that users have saved keep their meaning. Never regenerate these files.

Release 0.1.0 wrote those of version 1. Its search finds no proof with an added player, so the
steps of that one were given to its writer directly. Its checker accepts them all.
"""

import json
import runpy
from pathlib import Path

import pytest

from axioms import Axiom
from proofs import verify

HERE = Path(__file__).parent
OWN = [x for x in runpy.run_path(HERE / "released_axioms.py").values() if isinstance(x, Axiom)]

ONE, TWO = "up to 1 player with v(∅) = 0", "up to 2 players with v(∅) = 0"
YOUNG = ["efficiency", "symmetry", "strong-monotonicity"]
SHAPLEY = {"1": {"α_1": "1", "α_12": "1/2"}, "2": {"α_2": "1", "α_12": "1/2"}}
HALF = {"α_1": "1/2", "α_2": "1/2", "α_12": "1/2"}

# The games that the axioms bind, the axioms, and what follows: payoffs, an axiom or None.
CLAIMS = {
    "lion-v1": (
        "players among ['colour', 'ears', 'whiskers'] with any baseline",
        YOUNG,
        {"colour": "30", "ears": "-5", "whiskers": "55"},
    ),
    "baseline-v1": ("up to 2 players with any baseline", YOUNG, {"1": "3", "2": "5"}),
    "subgames-v1": (TWO, ["efficiency", "balanced-contributions"], SHAPLEY),
    "contradiction-v1": (TWO, ["efficiency", "individual-rationality"], None),
    "implication-v1": (TWO, ["anonymity"], "symmetry"),
    "own-if-v1": (TWO, ["efficiency"], "gains-and-losses"),
    "own-all-v1": (TWO, ["idle"], "null-player"),
    "own-all-concluded-v1": (TWO, ["null-player"], "idle"),
    "own-all-on-payoffs-v1": (TWO, ["equal-shares"], "all-alike"),
    "own-max-v1": (ONE, ["efficiency", "no-debts"], None),
    "own-conclusions-v1": (TWO, ["equal-shares"], {"1": HALF, "2": HALF}),
    # The file lists one player, but its axiom brings in a second.
    "own-added-player-v1": (TWO, ["newcomer"], {"1": "5"}),
    "implication-v2": (TWO, ["strong-monotonicity"], "marginality"),
}


@pytest.mark.parametrize("path", sorted(HERE.glob("*.json")), ids=lambda path: path.stem)
def test_a_saved_certificate_is_valid_and_prints_its_claim(path):
    games, axioms, follows = CLAIMS[path.stem]
    verification = verify(path, OWN)
    assert verification.fault == ""
    found, text = verification.to_json(), " ".join(str(verification).split())
    assert f"Take these axioms, for all real games of {games}:" in text
    assert found["axioms"] == axioms
    assert found["steps"] == path.read_text("utf-8").count('"shows"')
    assert found["players"] == len(json.loads(path.read_text("utf-8"))["players"])
    if follows is None:
        assert text.endswith("No rule has them all.")
    elif isinstance(follows, str):
        assert f"also has this one, on those games with v(∅) = 0: - {follows}" in text
        assert "left out" not in text
    else:
        assert "every rule that has those axioms pays" in text
        assert found["payoffs"] == follows
