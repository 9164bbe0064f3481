import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from shapley import classic
from shapley.commands.program import run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

CASES = Path(__file__).parents[2] / "shared" / "cases"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *phrases):
        """Bad input gets exit 2 and one line, which names the cause."""
        assert (self.code, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(phrase in self.err for phrase in phrases), self.err
        return True


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Run `shapley ...` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def shapley(*arguments):
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capfd.readouterr())

    return shapley


@pytest.fixture
def lion():
    return classic.lion()


@pytest.fixture(scope="session")
def cases():
    """Known answers that are kept outside the project."""
    if not CASES.is_dir():
        pytest.skip("no folder of outside cases")
    return lambda name: json.loads((CASES / name).read_text())
