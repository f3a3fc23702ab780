"""Task files, and the other YAML that people write."""
