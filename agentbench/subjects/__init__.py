"""What is measured: a model in the agent loop, another agent, a command or a recording."""
