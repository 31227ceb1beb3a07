"""Modules that need an optional dependency. The rest of the core never imports them."""
