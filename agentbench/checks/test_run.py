"""What every check that runs a test suite demands of it."""

import re
import secrets
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from agentbench.checks.base import Evidence, Outcome, SandboxedCheck, last_lines, some_of
from agentbench.errors import UsageError
from agentbench.records.base import OneOrMore, Text
from agentbench.sandbox.cell import Completed

PASSED, FAILED = "passed", "failed"


class Results(NamedTuple):
    done: Completed
    outcomes: dict[str, str]
    """By test id, or by path for a file that could not be loaded: `passed`, or what happened instead."""
    started: bool = True
    """Whether the test runner itself could be started."""
    rigging: str | None = None


class TestRun(SandboxedCheck):
    """A subclass runs one kind of test runner. Neither its exit status nor its output is believed."""

    path: Annotated[OneOrMore[Text], Field(min_length=1)]
    expect: Annotated[OneOrMore[Text], Field(min_length=1)] | None = None

    def results(self, evidence: Evidence, planted: str) -> Results:
        """Run the tests, and after them one named `planted`, which fails."""
        raise NotImplementedError

    def prepare(self, untouched: Evidence, reference: Evidence | None) -> Self:
        planted = _unguessable_name()
        results = self.results(reference or untouched, planted)
        if not results.started:
            raise UsageError(f"its test runner can't start in the sandbox{last_lines(results.done.output)}")
        found = {test: outcome for test, outcome in results.outcomes.items() if not test.endswith(planted)}
        if not reference:
            _refuse_missing_packages(found, untouched)
        if self.expect:
            return self
        if reference:
            # A test that the reference adds is its own, and other solutions needn't have it.
            own = self._added_by(reference, untouched, list(found))
            expected = [test for test, outcome in found.items() if outcome == PASSED and test not in own]
        else:
            expected = [test for test, outcome in found.items() if not outcome.startswith("skipped")]
        to_be_written = [
            path for path in self.path if not any(f"{name}/".startswith(f"{path}/") for name in untouched.checked)
        ]
        if not expected and not (to_be_written and (not reference or PASSED in found.values())):
            whose = "passes with the first control" if reference else "was collected"
            problem = next((f": {test} {outcome}" for test, outcome in found.items()), last_lines(results.done.output))
            raise UsageError(f"no test in {some_of(self.path)} {whose}{problem}")
        return self.model_copy(update={"expect": expected or to_be_written})

    def run(self, evidence: Evidence) -> Outcome:
        planted = _unguessable_name()
        done, outcomes, _, rigging = self.results(evidence, planted)
        controls = [outcomes.pop(test) for test in list(outcomes) if test.endswith(planted)]
        if PASSED in controls:
            rigging = "a planted test that must fail was reported as passed"
        if rigging:
            return Outcome(0, f"the tests were rigged: {rigging}", tampered=True)
        expected = self.expect or self.path
        problems = [problem for wanted in expected for problem in _problems(wanted, outcomes)]
        if done.stopped or (not controls and not any(outcome != PASSED for outcome in outcomes.values())):
            return Outcome(0, f"the test run {done.ending} before its end{last_lines(done.output)}")
        if problems:
            return Outcome(0, some_of(list(dict.fromkeys(problems)), "; "))
        if not any(outcome.startswith(FAILED) for outcome in controls):
            return Outcome(0, "the tests were rigged: a planted test that must fail did not run")
        return Outcome(
            1, f"all {len(expected)} expected tests passed" if len(expected) > 1 else f"{expected[0]} passed"
        )

    def _added_by(self, reference: Evidence, untouched: Evidence, tests: list[str]) -> set[str]:
        def is_new(test: str) -> bool:
            path, _, name = test.partition("::")
            before = untouched.checked.get(path)
            if before == reference.checked.get(path):
                return False
            return before is None or name.partition("[")[0].rpartition("::")[2] not in before.text

        return set(filter(is_new, tests))


def _refuse_missing_packages(outcomes: dict[str, str], untouched: Evidence) -> None:
    """A module that neither the project nor the prompt speaks of is not the model's to write."""
    own = {part.partition(".")[0] for path in untouched.checked for part in path.split("/")}
    for test, outcome in outcomes.items():
        missing = re.search(r"No module named '(\w+)", outcome)
        if missing and missing[1] not in own and missing[1].lower() not in untouched.task.prompt.lower():
            raise UsageError(
                f"{test} needs `{missing[1]}`, which is not installed and which the prompt doesn't ask for"
            )


def _unguessable_name() -> str:
    return f"test_{secrets.token_hex(6)}"


def _problems(wanted: str, outcomes: dict[str, str]) -> list[str]:
    """`wanted` is a test's id or bare name, or the class, file or folder that holds it."""
    if wanted in outcomes:
        named = [wanted]
    else:
        prefixes = (f"{wanted}::", f"{wanted}[", f"{wanted.rstrip('/')}/")
        named = [
            test for test in outcomes if test.startswith(prefixes) or f"::{wanted}::" in f"{test.partition('[')[0]}::"
        ]
    if not named:
        path = wanted.partition("::")[0]
        return [f"{path} {outcomes[path]}" if path in outcomes else f"{wanted} was not reported"]
    return [f"{test} {outcomes[test]}" for test in named if outcomes[test] != PASSED]
