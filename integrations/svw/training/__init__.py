"""The implementation of `svw train`, `eval`, `compare` and `inspect`: flags, progress, evaluation and reports."""
