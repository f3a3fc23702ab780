"""The only HTTP to models."""
