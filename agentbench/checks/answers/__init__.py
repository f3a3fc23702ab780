"""Checks on what a model answered."""

from agentbench.checks.base import Check

CHECKS: dict[str, type[Check]] = {}
