"""The web tool: a local HTTP server, its JSON API and its page."""
