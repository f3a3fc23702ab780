"""The harness's own cost beside mini-swe-agent's and Inspect AI's, on a server that answers at once."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from workload import AGENTBENCH, HERE, scratch, server, show, solving, timed

ROUNDS = 3
PEERS = {
    "mini-swe-agent": ("mini", ["mini-swe-agent==2.4.6"]),
    "Inspect AI": ("inspect", ["inspect-ai==0.3.299", "openai"]),
}


def installed(name, packages):
    """Each peer has an environment of its own, made on first use."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agentbench-dev" / f"peer-{name}"
    if not (home / "whole").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", *packages], check=True)
        (home / "whole").touch()
    return home / "bin"


def measure():
    bins = {peer: installed(*setup) for peer, setup in PEERS.items()}
    with scratch() as folder, server() as url:

        def commands(trials, jobs):
            peers = {
                peer: [bins[peer] / "python", HERE / "peers" / f"with_{PEERS[peer][0]}.py", url, trials, jobs]
                for peer in PEERS
            }
            return {"agentbench": solving(url, "--runs", trials, "--jobs", jobs), **peers}

        def race(entrants, rounds=ROUNDS):
            """Medians of rounds in which the entrants take turns, so that drift hits all alike."""
            times = [
                {name: timed(command, folder).seconds for name, command in entrants.items()} for _ in range(rounds)
            ]
            return {name: median(each[name] for each in times) for name in entrants}

        def against(figures, unit, digits):
            own, *peers = figures.values()
            return f"**{min(peers) / own:.1f}×**: " + ", ".join(
                f"{name} {each:.{digits}f} {unit}" for name, each in figures.items()
            )

        race(commands(1, 1), rounds=1)  # so that no one pays for compiling its modules
        yield "200 trials, one at a time", against(race(commands(200, 1)), "s", 1), "3×"
        yield "200 trials, 8 jobs", against(race(commands(200, 8)), "s", 1), "3×"
        yield "15 trials, whole process", against(race(commands(15, 1)), "s", 2), "5×"
        helps = {"agentbench": [AGENTBENCH, "--help"], "mini-swe-agent": [bins["mini-swe-agent"] / "mini", "--help"]}
        yield "`--help`", against(race(helps, rounds=11), "s", 3), "3×"
        watched = {name: timed(command, folder, watch_family=True) for name, command in commands(200, 1).items()}
        yield (
            "Peak memory, 200 trials",
            against({name: each.peak_mib for name, each in watched.items()}, "MiB", 0),
            "3× less",
        )
        yield (
            "The same with all child processes",
            against({name: each.family_mib for name, each in watched.items()}, "MiB", 0),
            "",
        )
        longer = timed(commands(2000, 1)["agentbench"], folder)
        yield (
            "Peak memory, 200 and 2,000 trials",
            f"{watched['agentbench'].peak_mib:.0f} and {longer.peak_mib:.0f} MiB",
            "flat",
        )


if __name__ == "__main__":
    show(measure())
