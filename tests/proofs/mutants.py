"""The second half of `make mutants`: fail if a mutant survives that is not known to be harmless.

It reads the results of `mutmut run`. That tool never deletes a statement, and skips decorated
functions, so each guard is then removed in turn as well. A mutant is named by its function and
its change, because its number shifts with every edit.
"""

import ast
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

HARMLESS = Path(__file__).with_name("harmless_mutants.txt")


def mutmut(*arguments):
    command = [sys.executable, "-X", "utf8", "-m", "mutmut", *arguments]
    return subprocess.check_output(command, encoding="utf-8").splitlines()


def mutations():
    """For each of mutmut's mutants: its file, and its change if it survived."""
    for line in mutmut("results", "--all", "true"):
        mutant, status = line.strip().split(": ")
        *_, module, name = mutant.split(".")
        if status in ("killed", "timeout"):
            yield f"{module}.py", None
        else:
            function = name.partition("__mutmut")[0].replace("ǁ", ".")[2:]
            diff = mutmut("show", mutant)
            added = [line[1:].strip() for line in diff if line[:1] == "+" and line[:3] != "+++"]
            yield f"{module}.py", f"{function}: {' '.join(added)}"


def guards(tree):
    """Each `raise`, each call made for its effect, and each alternative that leads to a `raise`."""
    for node in ast.walk(tree):
        match node:
            case ast.Raise() | ast.Expr(ast.Call()):
                yield node, "pass"
            case ast.If(ast.BoolOp(ast.Or(), alternatives), [ast.Raise()]):
                yield from ((alternative, "False") for alternative in alternatives)


def replaced(source, node, text):
    lines = source.splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    return before + text.encode() + after


def removals(copy):
    """For each guard: its file, and the guard if the tests pass without it."""
    settings = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["tool"]["mutmut"]
    for folder in [*settings["source_paths"], *settings["also_copy"], "tests"]:
        shutil.copytree(folder, copy / folder)
    shutil.copy("pyproject.toml", copy)
    tests = ["-m", "pytest", "-xq", *settings["pytest_add_cli_args"]]
    tests += settings["pytest_add_cli_args_test_selection"]
    # Tests that fail anyway would seem to kill every mutant.
    subprocess.run([sys.executable, *tests], cwd=copy, check=True)
    for pattern in settings["only_mutate"]:
        (path,) = copy.glob(f"proofs/{pattern}")
        source = path.read_bytes()
        for node, text in guards(ast.parse(source)):
            path.write_bytes(replaced(source, node, text))
            # With -B, no mutant leaves its bytecode for the next.
            run = subprocess.run([sys.executable, "-B", *tests], cwd=copy, capture_output=True)
            yield path.name, None if run.returncode else f"without {ast.unparse(node)}"
        path.write_bytes(source)


def main():
    with tempfile.TemporaryDirectory() as copy:
        results = {"mutmut": list(mutations()), "guards removed": list(removals(Path(copy)))}
    for kind, mutants in results.items():
        made = Counter(file for file, _ in mutants)
        survived = Counter(file for file, change in mutants if change)
        for file in sorted(made):
            print(f"{kind}, {file}: {made[file]} made, {survived[file]} survived")
    survivors = {change for mutants in results.values() for _, change in mutants if change}
    if unexplained := survivors - set(HARMLESS.read_text("utf-8").splitlines()):
        sys.exit("\n".join([f"Kill these, or explain them in {HARMLESS}:", *sorted(unexplained)]))


if __name__ == "__main__":
    main()
