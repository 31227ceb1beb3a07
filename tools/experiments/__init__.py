"""Replications of published experiments. Each module with a `main` is a command; see docs/experiments.md."""
