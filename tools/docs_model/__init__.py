"""Builds and measures the bundled `docs` model."""
