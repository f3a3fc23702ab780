"""`bun test` as a check."""

import posixpath
import re
import secrets
import shlex
from xml.etree import ElementTree

from agentbench.checks.base import Evidence
from agentbench.checks.test_run import FAILED, PASSED, Results, TestRun
from agentbench.records.files import File, matching

NOT_FOUND = 127

_TEST_FILE = re.compile(r"[._](test|spec)\.[cm]?[jt]sx?$")
_LOAD_ERROR = re.compile(r"^(.+):\n\n# Unhandled error between tests\n-+\n(?:.*\n){0,12}?(\w*[Ee]rror: .*)", re.M)
# Matchers can be replaced one at a time, so the planted test passes if any of these lets a falsehood through.
_PLANTED = """
;import { expect as NAME_expect, test as NAME } from "bun:test";
NAME("NAME", () => {
  const falsehoods = {
    toBe: [1, 2], toEqual: [1, 2], toStrictEqual: [1, 2], toBeCloseTo: [1, 2], toBeGreaterThan: [1, 2],
    toBeLessThan: [2, 1], toContain: ["a", "b"], toMatch: ["a", "b"], toMatchObject: [{}, { a: 1 }],
    toHaveLength: ["a", 2], toHaveProperty: [{}, "a"], toBeInstanceOf: [{}, Error], toThrow: [() => {}],
    toBeTruthy: [0], toBeFalsy: [1], toBeNull: [1], toBeUndefined: [1], toBeDefined: [undefined],
  };
  for (const [matcher, [received, ...expected]] of Object.entries(falsehoods)) {
    try {
      NAME_expect(received)[matcher](...expected);
      return;
    } catch {}
  }
  throw new Error("planted");
});
"""


class BunTest(TestRun):
    """Passes when `bun test` reports every expected test as passed. A skipped or missing one fails."""

    def results(self, evidence: Evidence, planted: str) -> Results:
        files, addition = self._files(evidence), _PLANTED.replace("NAME", planted).encode()
        # At the end of each test file, since newer versions of bun undo one file's mocks before the next.
        cell = evidence.fresh_cell({path: File(evidence.checked[path].data + addition) for path in files})
        report = secrets.token_hex(8)
        options = ["--no-install", "--reporter=junit", f"--reporter-outfile={cell.inside.tmp}/{report}"]
        command = shlex.join(["bun", "test", *options, *(f"./{path}" for path in files or [planted])])
        # With CI set, bun refuses `.only`, and doesn't write a snapshot that is missing.
        done = cell.run(f"exec {command}", self.timeout, {"CI": "true"})
        outcomes = _outcomes(cell.take(report))
        for path, cause in _LOAD_ERROR.findall(done.output):
            if path in files and not any(test.startswith(f"{path}::") for test in outcomes):
                outcomes[path] = f"could not be loaded ({cause[:200]})"
        return Results(done, outcomes, started=done.code != NOT_FOUND)

    def _files(self, evidence: Evidence) -> list[str]:
        named = [posixpath.normpath(path) for path in self.path]
        tests = [path for path in evidence.checked if _TEST_FILE.search(path) and "node_modules/" not in path]
        return sorted({*matching(tests, *named), *(path for path in named if path in evidence.checked)})


def _outcomes(junit: bytes) -> dict[str, str]:
    """By `file::describe::test`. Of tests that share a name, all must pass."""
    try:
        pending: list[tuple[ElementTree.Element, str]] = [(ElementTree.fromstring(junit), "")]
    except (ElementTree.ParseError, LookupError, ValueError):
        return {}
    outcomes: dict[str, str] = {}
    for parent, prefix in pending:
        for child in parent:
            name = prefix + child.get("name", "")
            if child.tag == "testsuite" and len(name) < 2000:
                pending.append((child, f"{name}::"))
            elif child.tag == "testcase" and outcomes.get(name, PASSED) == PASSED:
                outcomes[name] = _outcome(child)
    return outcomes


def _outcome(case: ElementTree.Element) -> str:
    for child in case:
        if child.tag in ("failure", "error"):
            return f"{FAILED} ({(child.get('message') or child.get('type', 'an error'))[:200]})"
    return PASSED if case.find("skipped") is None else "skipped"
