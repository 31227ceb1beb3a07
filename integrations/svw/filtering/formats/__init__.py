"""The formats of the filter. Each parses a block into records, and writes them back with only the result added."""
