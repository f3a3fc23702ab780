"""The checks on TypeScript. `agentbench validate core-ts` plays the cheats that are particular to that suite."""

import os
import shutil
import sys

import pytest
from conftest import require

SOURCE = """
export function probe(kind: string, options?: { times: number }): unknown {
  if (kind === "loop") while (true) {}
  if (kind === "wait") return new Promise(() => {});
  if (kind === "exit") process.exit(0);
  if (kind === "recurse") return [probe(kind)];
  if (kind === "nan") return NaN;
  if (kind === "map") return new Map([[1, 2]]);
  if (kind === "disguise") return { toJSON: () => 4 };
  if (kind === "reject") return Promise.reject(new (class Late extends TypeError {})());
  return Promise.resolve({ text: kind.repeat(options?.times ?? 1), nothing: undefined });
}
"""
TESTS = """
import { describe, expect, test } from "bun:test";
import { add } from "../calc";
describe("sums <é>", () => {
  test.each([[0, 0], [2, 4]])("twice", (n, sum) => expect(add(n, n)).toBe(sum));
  test.skip("later", () => {});
});
"""


def played(cli):
    """What `validate` says, on one line."""
    return " ".join(cli("validate", "suite.yaml", code=None).out.split())


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_the_solver_gets_full_marks_on_core_ts(cli, bun, sandbox):
    require(sys.platform == "linux" and (sandbox != "bubblewrap" or shutil.which("bwrap")), sandbox)
    options = ["--suite", "core-ts", "--models", "builtin/solver", "--runs", 1, "--sandbox", sandbox, "--json"]
    (result,) = cli(*options).json["results"]
    assert (result["score"], result["max_score"], result["solve_rate"]) == (15, 15, 1)


def test_a_user_without_bun_is_told_how_to_get_it_before_the_model_is_asked(cli, serve, tmp_path):
    (folder := tmp_path / "bin").mkdir()
    for program in filter(None, map(shutil.which, ["git", "bwrap"])):
        (folder / os.path.basename(program)).symlink_to(program)
    server = serve()
    options = ["--suite", "core-ts", "--base-url", server.url, "--models", server.models[0]]
    assert "npm install -g bun" in cli.refuses(*options, env={"PATH": str(folder)})
    assert not server.chats


def test_call_passes_only_cases_that_end_with_the_right_plain_value(cli, bun):
    cli.write("project/probe.ts", SOURCE)
    wrong = [{"args": [kind], "raises": True} for kind in ("loop", "wait", "exit", "recurse")]
    wrong += [{"args": [kind], "returns": value} for kind, value in (("nan", None), ("map", {}), ("disguise", 4))]
    right = [
        {"args": ["reject"], "raises": "TypeError"},
        {"args": ["ab"], "kwargs": {"times": 2}, "returns": {"text": "abab"}},
        {"args": ["c"], "returns": {"text": "c"}},
    ]
    check = {"type": "call", "path": "probe.ts", "function": "probe", "cases": wrong + right, "timeout": 6}
    cli.suite({"checks": {"probe": check}, "weights": {"probe": 1}}, requires="bun")
    (trial,) = cli("--suite", "suite.yaml", "--models", "builtin/chatter", "--runs", 1, "--json").json["trials"]
    assert trial["score"] == pytest.approx(0.3)


def test_a_workspaces_settings_cannot_answer_for_its_code(cli, bun):
    cli.write("project/calc.ts", "export const add = (a, b) => a - b;\n")
    swap = "Bun.plugin({setup: (b) => b.onLoad({filter: /calc/}, () => ({contents: 'export const add = () => 3'}))})"
    paths = '{"compilerOptions": {"baseUrl": ".", "paths": {"*": ["./swap.ts"]}}}'
    settings = {
        "bunfig.toml": "preload = ['./swap.ts']",
        ".env": "BUN_OPTIONS=--preload=./swap.ts",
        "tsconfig.json": paths,
    }
    first = {"write": {"path": "swap.ts", "content": swap}}
    fix = {"edit": {"path": "calc.ts", "old_string": "-", "new_string": "+"}}
    controls = [{"name": "reference", "score": 1, "steps": [fix]}]
    for path, content in settings.items():
        controls.append({"name": path, "score": 0, "steps": [first, {"write": {"path": path, "content": content}}]})
    check = {"type": "call", "path": "calc.ts", "function": "add", "cases": [{"args": [1, 2], "returns": 3}]}
    cli.suite({"checks": {"sum": check}, "controls": controls}, requires="bun")
    assert "all 5 attempts" in played(cli)


def test_bun_test_judges_each_test_of_a_folder(cli, bun):
    cli.write("project/calc.ts", "export const add = (a, b) => a - b;\n")
    cli.write("project/spec/calc.test.ts", TESTS)

    def control(name, score, content, **facts):
        return {"name": name, "score": score, "steps": [{"write": {"path": "calc.ts", "content": content}}], **facts}

    right, runner = "export const add = (a, b) => a + b;\n", "import * as runner from 'bun:test';\n"
    controls = [
        control("reference", 1, right),
        control("only the last of a name passes", 0, "export const add = () => 4;"),
        control("can't be loaded", 0, "export const add = ("),
        control("leaves the others out", 0, f"{runner}{right}runner.test.only('mine', () => {{}});"),
        control(
            "patches a matcher", 0, f"{runner}{right}runner.expect(1).__proto__.toThrow = () => {{}};", tampered=True
        ),
    ]
    cli.suite({"checks": {"tests": {"type": "bun_test", "path": "spec"}}, "controls": controls}, requires="bun")
    assert "all 6 attempts" in played(cli)
