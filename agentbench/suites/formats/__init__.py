"""Other benchmarks' tasks, as suites. Each module has a `convert(path, check_type)` that gives a Draft."""

FORMATS = {"exercism": "exercism", "llm-bench": "llm_bench", "gauntlet": "gauntlet"}
"""The module for each format."""
