"""Times the web app's pages with 10,000 trials in a run and 500 runs, and the opening of report.html."""

import contextlib
import os
import random
import shutil
import statistics
import subprocess
import time

import httpx
from playwright.sync_api import sync_playwright
from workload import AGENTBENCH, TASK, scratch, server, show, solving, timed

from agentbench.records.trial import Verdict
from agentbench.reports.publish import publish
from agentbench.store.runs import run_folders
from agentbench.store.store import Store

TRIALS, RUNS, VISITS = 10_000, 500, 5
SHAPES = {"100 tasks": (100, 5), "10,000 tasks": (10_000, 1)}
"""Tasks and subjects. Repeats make up the rest."""
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def enlarge(small, folder, tasks, subjects):
    """A run of TRIALS copies of the small run's trial, with its transcript and diff, and varied outcomes."""
    with Store(small) as store:
        run, headline, (snapshot,), (trial,) = store.run(), store.headline(), store.snapshots().values(), store.trials()
        trace = store.trace(trial.id)
    rng, repeats, labels = random.Random(0), TRIALS // tasks // subjects, [f"model-{n}" for n in range(subjects)]
    plan, run.id = run.plan, folder.name
    snapshot.suite.tasks = [snapshot.suite.tasks[0].model_copy(update={"id": str(n)}) for n in range(tasks)]
    plan.subjects = [plan.subjects[0].model_copy(update={"label": label}) for label in labels]
    plan.pairings = [plan.pairings[0].model_copy(update={"subject": label, "repeats": repeats}) for label in labels]
    run.servings = dict.fromkeys(labels, run.servings[trial.subject])
    folder.mkdir()
    with Store.create(folder, run, headline, [snapshot]) as store:
        with store.transaction():
            for number in range(TRIALS):
                solved = rng.random() < 0.7
                differences = {
                    "id": f"t{number}",
                    "subject": labels[number % subjects],
                    "task": str(number // subjects % tasks),
                    "repeat": number // subjects // tasks + 1,
                    "solved": solved,
                    "score": float(solved),
                    "duration_s": rng.uniform(5, 50),
                    "verdicts": [Verdict(check=next(iter(TASK["checks"])), value=solved, passed=solved, reason="ran")],
                }
                store.add(trial.model_copy(update=differences), trace)
        publish(store)


@contextlib.contextmanager
def app(folder):
    command = [AGENTBENCH, "serve", "--port", "0"]
    env = os.environ | {"AGENTBENCH_PORTS": "", "HOME": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            link = httpx.URL(process.stdout.readline().decode().strip())
            with httpx.Client(base_url=link.copy_with(query=None), timeout=120, trust_env=False) as client:
                client.get(link)
                yield client
        finally:
            process.terminate()


def visits(client, name, path):
    times = []
    for _ in range(1 + VISITS):
        began = time.perf_counter()
        client.get(path).raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    return name, f"{times[0]:.0f} ms at first, then {statistics.median(times[1:]):.0f} ms", "under 300 ms"


def opening(name, file):
    """From asking for the file until a cell's trial is on the screen."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        began = time.perf_counter()
        page.goto(file.as_uri())
        page.click("button.cell >> nth=0")
        page.wait_for_selector("#drawer[open] .diff")
        return name, f"{time.perf_counter() - began:.2f} s ({file.stat().st_size / 2**20:.1f} MiB)", "under 2 s"


def measure():
    with scratch() as folder:
        with server() as url:
            timed(solving(url, "--runs", 1), folder)
        (small,) = run_folders(results := folder / "results")
        for number in range(RUNS - len(SHAPES) - 1):
            shutil.copytree(small, results / f"1-{number}")
        for tasks, subjects in SHAPES.values():
            enlarge(small, results / f"tasks-{tasks}", tasks, subjects)
        with app(folder) as client:
            pages = {f"Dashboard, {RUNS} runs": "/", "New run": "/new", "Suites": "/suites"}
            for shape, (tasks, _) in SHAPES.items():
                run, size = f"tasks-{tasks}", f"10,000 trials of {shape}"
                pages |= {
                    f"Run page, {size}": f"/runs/{run}",
                    f"Matrix page, {size}": f"/runs/{run}/matrix/0/unsolved/2",
                    f"Audit, searched and sorted, {size}": f"/runs/{run}/trials?q=ran&sort=-task&page=100",
                    f"One trial, {size}": f"/runs/{run}/trials/t9999",
                    f"Review, {size}": f"/runs/{run}/review",
                    f"Comparison, {size} a side": f"/compare?a={run}&b={run}",
                }
            rows = [visits(client, name, path) for name, path in pages.items()]
        for shape, (tasks, _) in SHAPES.items():
            rows.append(
                opening(f"Opening report.html, 10,000 trials of {shape}", results / f"tasks-{tasks}/report.html")
            )
    return rows


if __name__ == "__main__":
    show(measure())
