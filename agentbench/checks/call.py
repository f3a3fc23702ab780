"""Calls a function with inputs that the model never saw. The expected values stay out here."""

import math
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from agentbench.checks.base import Evidence, Outcome, SandboxedCheck, last_lines, some_of
from agentbench.checks.drivers import drive
from agentbench.errors import UsageError
from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.files import File

ANSWER_FILE = "answer.py"
DRIVERS = {"py": "call_python.py"} | dict.fromkeys(("ts", "tsx", "js", "mjs"), "call_bun.ts")


class Case(Record):
    args: list[Any] = []
    kwargs: dict[str, Any] = {}
    returns: Any = None
    raises: OneOrMore[Text] | None = None
    """Names of exceptions. Their subclasses count, and `true` is any."""

    @model_validator(mode="after")
    def _expects_one_thing(self) -> Self:
        if ("returns" in self.model_fields_set) == bool(self.raises):
            raise ValueError("each case needs either `returns` or `raises`")
        return self

    def problem(self, report: dict[str, Any]) -> str | None:
        raised = report.get("raised")
        if isinstance(raised, list) and raised:
            if any(name == "true" or name in raised for name in self.raises or []):
                return None
            return f"raised {raised[0]!s:.60}: {report.get('message')!s:.120}"
        if "returned" not in report:
            return str(report.get("trouble", "was never reached"))[:200]
        if not self.raises and _equal(report["returned"], self.returns):
            return None
        wanted = f"raising {' or '.join(self.raises)}" if self.raises else f"{self.returns!r:.120}"
        return f"returned {report['returned']!r:.120} instead of {wanted}"


class Call(SandboxedCheck):
    """Its value is the share of cases in which the function returns or raises as given.

    Without a `path`, the function is taken from the code in the answer.
    """

    needs_fixture: ClassVar[bool] = False

    path: Text | None = None
    function: Text
    cases: Annotated[list[Case], Field(min_length=1)]
    timeout: Annotated[float, Field(gt=0)] = 20

    @model_validator(mode="after")
    def _has_a_driver(self) -> Self:
        if self.path and self.path.rpartition(".")[2] not in DRIVERS:
            raise ValueError(f"`path` must be a file that ends in .{', .'.join(DRIVERS)}")
        return self

    def prepare(self, untouched: Evidence, reference: Evidence | None) -> Self:
        if bool(self.path) != untouched.task.agentic:
            raise UsageError("it needs a `path` if the task has a fixture, and none if not. Fix the suite.")
        if self.path and not self.path.endswith(".py") and untouched.fresh_cell().run("bun --version", 20).code:
            raise UsageError("the sandbox has no `bun`. Install it, and add `requires: [bun]` to the suite.")
        return self

    def run(self, evidence: Evidence) -> Outcome:
        path, extra = self.path or ANSWER_FILE, {}
        if not self.path:
            from agentbench.checks.answers.code import code_of

            extra = {path: File(code_of(evidence.answer, self.function).encode())}
        calls = [{"args": case.args, "kwargs": case.kwargs} for case in self.cases]
        # One case that hangs must leave time for the others.
        job = {"path": path, "function": self.function, "calls": calls, "seconds": self.timeout / 4}
        driver = DRIVERS[path.rpartition(".")[2]]
        done, reports = drive(evidence.fresh_cell(extra), driver, job, self.timeout)
        if not reports:
            return Outcome(0, f"importing {path} {done.ending}{last_lines(done.output)}")
        if "unloadable" in reports[0]:
            return Outcome(0, f"{self.function} can't be imported from {path}: {reports[0]['unloadable']!s:.300}")
        reports += [{"trouble": f"gave nothing: the process {done.ending}"}] * (len(self.cases) - len(reports))
        problems = [
            f"{self._written(case)} {problem}"
            for case, report in zip(self.cases, reports, strict=False)
            if (problem := case.problem(report))
        ]
        held = len(self.cases) - len(problems)
        reason = f"{held} of {len(self.cases)} cases hold" + (f": {some_of(problems, '; ')}" if problems else "")
        return Outcome(held / len(self.cases), reason)

    def _written(self, case: Case) -> str:
        arguments = [*map(repr, case.args), *(f"{name}={value!r}" for name, value in case.kwargs.items())]
        return f"{self.function}({', '.join(arguments):.100})"


def _equal(got: Any, wanted: Any) -> bool:
    """As JSON: true is not 1, and floats may differ by rounding."""
    if isinstance(wanted, list):
        return isinstance(got, list) and len(got) == len(wanted) and all(map(_equal, got, wanted))
    if isinstance(wanted, dict):
        return (
            isinstance(got, dict) and got.keys() == wanted.keys() and all(_equal(got[key], wanted[key]) for key in got)
        )
    if isinstance(got, bool) or isinstance(wanted, bool):
        return got is wanted
    if isinstance(got, float) and isinstance(wanted, int | float) and abs(wanted) < 1e300:
        return math.isclose(got, wanted, rel_tol=1e-9 if isinstance(wanted, float) else 1e-12, abs_tol=1e-12)
    return bool(got == wanted)
