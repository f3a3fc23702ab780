"""The web app of `agentbench serve`."""
