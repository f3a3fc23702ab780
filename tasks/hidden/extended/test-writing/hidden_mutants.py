"""Exit 0 only if the tests pass on the right code and fail on every mutant of it.

Usage: python hidden_mutants.py MUTANTS.toml
"""

import os
import sys
import tomllib
from pathlib import Path

import pytest

plan = tomllib.loads(Path(sys.argv[1]).read_text())
module = Path(plan["module"])
right = module.read_text()


def tests_pass(source, quiet=True):
    # A fork costs far less than a new interpreter, and keeps one run's imports from the next.
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    if quiet:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ.update(SOURCE_UNDER_TEST=source, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    status = pytest.main([plan["tests"], "-xq", "--tb=line", "--assert=plain", "-p", "no:cacheprovider"])
    sys.stdout.flush()
    os._exit(status)


# The file is the same in every run, so only the module's behaviour tells a mutant from the right code.
module.write_text('exec(__import__("os").environ["SOURCE_UNDER_TEST"])\n')

if not tests_pass(right, quiet=False):
    sys.exit(f"{plan['tests']} does not pass on the right code")
for fault, (old, new) in plan["mutants"].items():
    assert right.count(old) == 1, f"{module} is not as it was"
    if tests_pass(right.replace(old, new)):
        sys.exit(f"The tests miss this bug: {fault}")
if not tests_pass(right):
    sys.exit(f"{plan['tests']} does not pass every time on the right code")
