"""Pure functions from stored trials to what they mean."""
