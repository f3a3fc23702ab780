"""Runs the benchmarks that are named, or all of them: `make bench ARGS=overhead`."""

import subprocess
import sys
from pathlib import Path

NAMES = ("overhead", "throughput", "endpoint", "timing", "pages", "scale")

if __name__ == "__main__":
    # Each in a process of its own, since a child's peak memory is never reported below its parent's.
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
