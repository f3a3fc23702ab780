"""Find out which of your local models can be your coding agent."""

__version__ = "0.1.0"
