"""From strings to sentences and tokens."""
