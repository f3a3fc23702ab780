"""Verdicts on what a trial left behind."""
