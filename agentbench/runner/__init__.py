"""Plans a run and carries it out. It emits events, and prints nothing."""
