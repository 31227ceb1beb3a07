"""The implementation of `svw inspect`: a model's statistics, their text report, and plots."""
