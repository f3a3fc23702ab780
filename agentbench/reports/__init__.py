"""Every view of a run, drawn from one summary."""
