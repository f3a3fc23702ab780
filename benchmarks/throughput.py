"""How well agentbench keeps servers busy: one, a batching one, several boxes, and with a large fixture."""

import contextlib
import json

import httpx
from workload import TASK, scratch, server, show, solving, timed


def answering(url):
    """When the server was answering, as (from, until) pairs."""
    return httpx.get(f"{url}/busy", trust_env=False).json()


def utilisation(folder):
    with server(delay_s=1) as url:
        report = json.loads(timed(solving(url, "--runs", 3, "--json", suite="core"), folder).out)
        spans = answering(url)
    commands_s = sum(trial["metrics"]["tools_s"] for trial in report["trials"])
    share = sum(until - began for began, until in spans) / (spans[-1][1] - spans[0][0] - commands_s)
    return "Core suite at 1 s a reply: server busy, less the model's own commands", f"{share:.1%}", "97%"


def batching(folder):
    pace = {}
    for jobs, trials in ((1, 4), (32, 128)):
        with server(delay_s=1) as url:
            pace[jobs] = trials / timed(solving(url, "--runs", trials, "--jobs", jobs), folder).seconds
    return "`--jobs 32` against `--jobs 1`, at 1 s a reply", f"{pace[32] / pace[1]:.1f}× the trials a second", "25×"


def boxes(folder):
    seconds = {}
    for count in (1, 4):
        with contextlib.ExitStack() as stack:
            names = {f"box{number}": stack.enter_context(server(delay_s=0.5)) for number in range(count)}
            file = {
                "boxes": [{"id": name} for name in names],
                "targets": [{"name": name, "box": name, "base_url": url} for name, url in names.items()],
                "models": [{"target": name, "id": "scripted"} for name in names],
            }
            (folder / "boxes.yaml").write_text(json.dumps(file))
            seconds[count] = timed(solving(None, "--config", "boxes.yaml", "--runs", 16 // count), folder).seconds
    return "16 trials on 4 boxes against one, at 0.5 s a reply", f"{seconds[1] / seconds[4]:.2f}× as fast", "3.6×"


def large_fixture(folder):
    for number in range(5000):
        file = folder / "project" / f"package{number // 50}" / f"module{number}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(f"def function_{number}_{line}():\n    return {line}\n" for line in range(60)))
    (folder / "large.yaml").write_text(json.dumps({"name": "large", "tasks": [TASK]}))
    with server() as url:
        few, many = (timed(solving(url, "--runs", runs, suite="large.yaml"), folder).seconds for runs in (3, 23))
    each = (many - few) / 20
    return "A fixture of 5,000 files", f"{each:.2f} s a trial, and {few - 3 * each:.1f} s once", "under 1 s a trial"


def measure():
    with scratch() as folder:
        for benchmark in (utilisation, batching, boxes, large_fixture):
            yield benchmark(folder)


if __name__ == "__main__":
    show(measure())
