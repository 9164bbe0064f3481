"""Exit 1 means refuted or failed, whatever happens to the program or to its streams."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from shapley import rules

FULL = Path("/dev/full")
needs_a_full_disk = pytest.mark.skipif(not FULL.exists(), reason="no device that is always full")
PRINTING = ["--help", "value --help", "value lion", "check banzhaf efficiency --players 3 --json"]


def shapley(command, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.PIPE):
    environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONUNBUFFERED": ""}
    arguments = [sys.executable, "-m", "shapley", *command.split()]
    return subprocess.run(arguments, env=environment, stdout=stdout, stderr=stderr)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize(
    ("command", "encoding"),
    [
        ("value lion", "cp1252"),
        ("derive lion", "ascii"),
        ("check banzhaf efficiency --players 3", "cp1252"),
        ("audit --help", "cp1252"),
        ("value łeb.csv", "cp1252"),
    ],
)
def test_a_pipe_gets_the_same_text_whatever_its_code_page(cli, command, encoding):
    piped, expected = shapley(command, encoding), cli(*command.split())
    text = (piped.stdout + piped.stderr).decode()
    assert not text.isascii()
    assert (piped.returncode, text.split()) == (
        expected.code,
        (expected.out + expected.err).split(),
    )


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe_ends_the_program_quietly(closed_pipe, command):
    ended = shapley(command, stdout=closed_pipe)
    assert (ended.returncode, ended.stderr) == (141, b"")


@needs_a_full_disk
@pytest.mark.parametrize("command", [*PRINTING, f"value lion --html {FULL}"])
def test_a_full_disk_gets_one_line(command):
    with FULL.open("w") as full:
        ended = shapley(command, stdout=full)
    assert (ended.returncode, ended.stderr.count(b"\n")) == (2, 1)
    assert b"No space left" in ended.stderr


@pytest.mark.parametrize("command", ["", "value nothing", "audit loud.py:rule --players 1"])
def test_losing_the_stream_for_messages_refutes_nothing(cli, closed_pipe, command):
    Path("loud.py").write_text("def rule(v):\n    print(v)\n    return [v.marginal(1, [])]\n")
    stdout = subprocess.PIPE if command else closed_pipe
    assert shapley(command, stdout=stdout, stderr=closed_pipe).returncode == 2


@pytest.mark.parametrize(
    "error", [KeyError(1), SystemExit(1), EOFError(), OSError(), BaseException()], ids=repr
)
def test_a_crash_exits_with_70(cli, monkeypatch, error):
    def crash(_):
        raise error

    monkeypatch.setattr(rules, "find", crash)
    outcome = cli("value", "lion")
    assert (outcome.code, outcome.out) == (70, "")
    assert "Traceback" in outcome.err and "crashed" in outcome.err


@pytest.mark.parametrize("ending", ["sys.exit(1)", "sys.exit(0)", "raise BaseException('no')"])
@pytest.mark.parametrize("start", ["", "def rule(v): "])
def test_a_users_code_does_not_choose_the_exit_code(cli, start, ending):
    Path("mine.py").write_text(f"import sys\n{start}{ending}\n")
    assert cli("value", "lion", "--rule", "mine.py:rule").refused("mine.py")


def test_ctrl_c_in_a_users_rule_is_no_bad_input(cli):
    Path("mine.py").write_text("def rule(v): raise KeyboardInterrupt\n")
    assert cli("value", "lion", "--rule", "mine.py:rule").code == 130
