from types import SimpleNamespace

import pytest

from svw.datasets import Dataset, ReadOptions, streams


@pytest.fixture
def read_dataset(project):
    """Return a function that writes `files` and reads `paths`, or else all of `files`."""

    def read_dataset(files, *paths, model=None, for_training=False, **options):
        project.write(files)
        dataset = Dataset(paths or list(files), ReadOptions(**options), model, for_training=for_training)
        batches = list(dataset)
        return SimpleNamespace(
            rows=[row for batch in batches for row in zip(batch.texts, batch.labels, strict=True)],
            labels=[label for batch in batches for label in batch.labels],
            locations=[batch.format_location(index) for batch in batches for index in range(len(batch.texts))],
            weights=list(dataset.weights),
            warnings=dataset.log.format_warnings(),
        )

    return read_dataset


@pytest.fixture
def small_chunks(monkeypatch):
    """Make a short file span many chunks."""
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 97)
