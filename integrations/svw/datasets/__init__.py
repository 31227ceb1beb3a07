"""Stream labelled texts from data files: sources -> streams -> formats (one reader each) -> labels -> Dataset.

Every row is read, rejected with its location, or skipped with a warning.
"""

# The filter imports single modules of this package, and should not load the markup readers.
lazy from svw.datasets.dataset import Dataset
lazy from svw.datasets.options import ReadOptions
lazy from svw.datasets.rows import Rows

__all__ = ["Dataset", "ReadOptions", "Rows"]
