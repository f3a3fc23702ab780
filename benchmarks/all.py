"""Runs the benchmarks that are named, or all of them, and prints one table: `make bench ARGS=overhead`."""

import importlib
import sys

from workload import show

NAMES = ("overhead", "throughput", "endpoint", "timing", "pages", "scale")

if __name__ == "__main__":
    show(row for name in sys.argv[1:] or NAMES for row in importlib.import_module(name).measure())
