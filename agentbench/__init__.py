"""Find out which of your local models can be your coding agent. docs/python-api.md describes these names."""

from agentbench.version import __version__ as __version__

__all__ = ["Check", "Evidence", "Outcome", "StoredRun", "UsageError", "load", "register_check", "run"]

# The command line starts here too, so nothing is imported until it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from agentbench.api import StoredRun, load, register_check, run
    from agentbench.checks.base import Check, Evidence, Outcome
    from agentbench.errors import UsageError
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'agentbench' has no attribute {name!r}")
        import agentbench.api

        return getattr(agentbench.api, name)
