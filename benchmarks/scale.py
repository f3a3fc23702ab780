"""Each command, and the Python API, on large inputs and on a tenth of them."""

import json
import random
import shutil
import sys

from workload import AGENTBENCH, TASK, scratch, show, timed


def questions(count, chance):
    for number in range(count):
        a, b = chance.randrange(1000), chance.randrange(1000)
        reply = f"Adding {a} and {b} gives this.\nFINAL ANSWER: {a + b + (chance.random() < 0.3)}"
        yield (
            f"  - id: q{number}\n    prompt: What is {a} + {b}?\n"
            f"    checks:\n      sum: {{type: number, expected: {a + b}}}\n"
            f"    controls:\n      - {{name: recorded, score: 1, reply: {json.dumps(reply)}}}\n"
        )


def timings(folder, tenths):
    def run(*arguments):
        return timed([AGENTBENCH, *arguments], folder)

    solver, results = ("--models", "builtin/solver", "--runs", 1), ("--results", f"runs{tenths}")
    (folder / "many.yaml").write_text("name: many\ntasks:\n" + "".join(questions(1000 * tenths, random.Random(tenths))))
    yield "10,000 questions: load and plan", run(*solver, "--suite", "many.yaml", "--dry-run")
    yield "10,000 questions: run", run(*solver, "--suite", "many.yaml", *results)
    for format in ("md", "json", "html", "csv", "junit"):
        yield f"10,000 trials: `report --format {format}`", run("report", "--format", format, *results)
    yield "10,000 trials: `report --share`", run("report", "--share", *results)
    yield "10,000 trials: `show`", run("show", *results)
    yield "10,000 trials: `compare`", run("compare", "latest", "latest", *results)
    yield "10,000 trials: `regrade`", run("regrade", "latest", *results)
    yield (
        "10,000 trials: `agentbench.load()`",
        timed([sys.executable, "-c", f"import agentbench; agentbench.load(results='{results[1]}')"], folder),
    )

    talk = {"name": "long", "score": 0, "reply": "So on and so forth, line after line.\n" * 2800 * tenths}
    task = TASK | {"checks": {"same": {"type": "changed", "path": "calc.py"}}, "controls": [talk]}
    (folder / "long.yaml").write_text(json.dumps({"name": "long", "tasks": [task]}))
    stored = folder / run(*solver, "--suite", "long.yaml", "--quiet").out.strip()
    yield "A 1 MB transcript: `show`", run("show", stored, "t1.1.1")
    for number in range(50 * tenths):
        shutil.copytree(stored, folder / f"copies{tenths}" / f"run{number}", ignore=shutil.ignore_patterns("report.*"))
    yield "500 runs: `list`", run("list", "--results", f"copies{tenths}")


def measure():
    with scratch() as folder:
        tenth = dict(timings(folder, 1))
        for name, whole in timings(folder, 10):
            both = (f"{each.seconds:.2f} s, {each.peak_mib:.0f} MiB" for each in (whole, tenth[name]))
            yield name, "{} (a tenth: {})".format(*both), "under 3 s" if "plan" in name else ""


if __name__ == "__main__":
    show(measure())
