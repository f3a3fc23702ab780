"""How true `agentbench time` is to hyperfine, and what it costs for each run. Needs hyperfine on the PATH."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 5
FEW, MANY = 10, 510


def agentbench(folder: Path, runs: int) -> tuple[float, float]:
    """The mean that it reports, and all the time that it took beside the command's, in milliseconds."""
    words = [sys.executable, "-P", "-m", "agentbench", "time", "--quiet", "--runs", str(runs), "true"]
    env = os.environ | {"XDG_STATE_HOME": str(folder)}
    started = time.perf_counter()
    done = subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True, text=True)
    wall_ms = (time.perf_counter() - started) * 1000
    mean = json.loads(Path(done.stdout.strip(), "benchmark.json").read_text())["timing"]["mean"]
    return mean, wall_ms - mean * runs


def hyperfine(folder: Path, runs: int) -> float:
    export = folder / "hyperfine.json"
    words = ["hyperfine", "-N", "--runs", str(runs), "--export-json", str(export), "sh -c true"]
    subprocess.run(words, check=True, capture_output=True)
    return float(json.loads(export.read_text())["results"][0]["mean"]) * 1000


def measure() -> list[tuple[str, str, str]]:
    """The two take turns, and each figure is the median of the rounds."""
    if not shutil.which("hyperfine"):
        raise SystemExit("This needs hyperfine. On Debian: apt-get install hyperfine")
    rounds = []
    with tempfile.TemporaryDirectory() as name:
        for _ in range(ROUNDS):
            (_, own_few), (ours, own_many) = (agentbench(Path(name), runs) for runs in (FEW, MANY))
            each = (own_many - own_few) / (MANY - FEW)
            rounds.append((ours, hyperfine(Path(name), MANY), each, own_few - each * FEW))
    ours, theirs, each, once = map(median, zip(*rounds, strict=True))
    return [
        (
            "Mean of `agentbench time true`, against `hyperfine -N 'sh -c true'`",
            f"{ours:.2f} ms against {theirs:.2f} ms",
            "within 1 ms",
        ),
        ("agentbench's own time for each further run, reports included", f"{each:.2f} ms", "under 5 ms"),
        ("agentbench's own time once, to start and to end", f"{once:.0f} ms", "none"),
    ]


if __name__ == "__main__":
    for what, result, target in measure():
        print(f"{what}: {result} (target: {target})")
