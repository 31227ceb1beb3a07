"""Settings and file discovery."""
