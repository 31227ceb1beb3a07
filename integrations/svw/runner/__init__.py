"""Checking many documents: jobs, the baseline, changed sentences and the result of a run."""
