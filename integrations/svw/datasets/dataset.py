"""The labelled texts of all the paths on a command line, as one stream."""

from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, tee
from typing import Any
from unicodedata import normalize

from svw.datasets.formats import read_file
from svw.datasets.labels import LabelResolver
from svw.datasets.options import ReadOptions, decode_argument
from svw.datasets.rows import ReadLog, Rows
from svw.datasets.sources import ReadContext, Source, find_sources, validate_inferred_labels
from svwcore.errors import InputError
from svwcore.model import Model

# A learner must know from the start whether the task is multi-label, so a prefix of this size decides it.
_MULTILABEL_SAMPLE_CHARACTERS = 10_000_000
_ROW_OVERHEAD_CHARACTERS = 100
_MIN_ROWS_PER_CLASS = 2


class Dataset:
    """A single-pass iterable of `Rows`. With a `model`, every label must be one of its classes."""

    def __init__(
        self, paths: Sequence[str], options: ReadOptions, model: Model | None = None, *, for_training: bool = False
    ) -> None:
        self.log = ReadLog()
        self.labels = LabelResolver(options, model.classes if model else None, self.log)
        self.sources = find_sources(paths, options, self.labels.is_class, self.log)
        self.text_count = 0
        self.weights = array("d")  # Grows as rows are read, if they have weights.
        self._paths, self._options, self._model, self._for_training = paths, options, model, for_training
        self._training_set: Dataset | None = None
        self._has_labels: dict[Source, bool] = {}  # For each file read so far, unless it has an explicit label.

    def create_evaluation_set(self, paths: Sequence[str]) -> Dataset:
        """Return a validation or test set that accepts only this dataset's classes, and so must be read after it."""
        evaluation_set = Dataset(paths, self._options._replace(weight_column=None))
        evaluation_set._training_set = self
        return evaluation_set

    def create_document_set(self) -> Dataset | None:
        """Return the same data with one text for each file, if class directories were split into sentences by default.

        The user labelled the files, so a result for their sentences alone would mislead. Call after the last row.
        """
        is_split = not self._options.unit and all(layout.endswith(" by sentence") for layout in self.log.layout_counts)
        if not is_split or not all(source.in_class_directory for source in self.sources):
            return None
        return Dataset(self._paths, self._options._replace(unit="document"), self._model)

    def __iter__(self) -> Iterator[Rows]:
        for batch in self._detect_multilabel(chain.from_iterable(map(self._read_source, self.sources))):
            rows = self.labels.resolve_rows(self._normalize_texts(batch))
            self.text_count += len(rows.texts)
            self.weights.extend(rows.weights or ())
            if rows.texts:
                yield rows
        if not self.text_count:
            raise InputError("; ".join([f"{self._name}: there are no labelled texts", *self.log.format_warnings()]))
        self.labels.validate_inferred_classes()
        if self._for_training and self._model is None:
            self._validate_class_counts()

    def open_streams(self) -> tuple[Iterator[str], Iterator[Any]]:
        """Return iterators of the texts and the labels. Memory is constant if they are consumed in lockstep."""
        # `tee` frees its items dozens at a time, so it buffers single-use iterators instead of the lists.
        for_texts, for_labels = tee((iter(rows.texts), iter(rows.labels)) for rows in self)
        return chain.from_iterable(pair[0] for pair in for_texts), chain.from_iterable(pair[1] for pair in for_labels)

    def _read_source(self, source: Source) -> Iterator[Rows]:
        for rows in read_file(ReadContext(source, self._options, self.log)):
            if not rows.texts:
                continue
            has_labels = rows.labels[0] is not None and not source.has_explicit_label
            if not has_labels and not source.label:
                raise InputError(f"{source.name}: these texts have no labels; give them one with LABEL={source.path}")
            if not source.has_explicit_label:
                self._has_labels[source] = has_labels
            yield rows if has_labels else rows._replace(labels=[decode_argument(source.label)] * len(rows.texts))

    def _detect_multilabel(self, batches: Iterator[Rows]) -> Iterator[Rows]:
        """Set `labels.multilabel`, and return all of `batches`, including any that were consumed to decide it."""
        sample, size = [], 0
        if self._model:
            self.labels.multilabel = self._model.multilabel
        elif self._training_set:
            self.labels = LabelResolver(self._options, sorted(self._training_set.labels.counts), self.log)
            self.labels.multilabel = self._training_set.labels.multilabel
        elif self._options.multilabel or self._options.label_separator:
            self.labels.multilabel = True
        else:
            while size < _MULTILABEL_SAMPLE_CHARACTERS and (rows := next(batches, None)) is not None:
                sample.append(rows)
                size += sum(map(len, rows.texts)) + _ROW_OVERHEAD_CHARACTERS * len(rows.texts)
            self.labels.multilabel = any(map(self.labels.has_multilabel_row, sample))
        return chain(sample, batches)

    def _normalize_texts(self, rows: Rows) -> Rows:
        """Strip each text and convert it to NFC. Reject or skip the rows whose text is then empty."""
        texts = list(map(partial(normalize, "NFC"), map(str.strip, rows.texts)))
        rows = rows._replace(texts=texts)
        if all(texts):
            return rows
        location = rows.format_location(texts.index(""))
        if not self._options.skip_incomplete:
            raise InputError(f"{location} has no text; add it, or skip such rows with --skip-incomplete")
        self.log.add_warning("skipped {} row(s) with no text", location, texts.count(""))
        return rows.take([index for index, text in enumerate(texts) if text])

    def _validate_class_counts(self) -> None:
        counts, locations = self.labels.counts, self.labels.first_locations
        min_class_count = 1 if self.labels.multilabel else 2
        validate_inferred_labels(self._has_labels)
        if 0 < len(counts) < min_class_count:
            hint = "" if all(self._has_labels.values()) else "; pass one path for each class, or write LABEL=PATH"
            raise InputError(
                f"{self._name}: every text has the label {next(iter(counts))!r}, but training needs at least two"
                f" classes (read as {'; '.join(self.log.layout_counts)}){hint}"
            )
        rare = [label for label, count in counts.items() if count < _MIN_ROWS_PER_CLASS]
        if len(counts) - len(rare) < min_class_count or len(rare) > max(self.text_count, len(counts)) / 2:
            cause = f"the class {rare[0]!r} has only one ({locations[rare[0]]})" if rare else "no text has a label"
            raise InputError(f"too few training texts: {self.text_count:,} in {len(counts):,} classes; {cause}")
        for label in rare:
            self.log.add_warning("found {} label(s) with one text, possibly a typo", f"{label!r}, {locations[label]}")

    @property
    def _name(self) -> str:
        return self.sources[0].name + (f" and {len(self.sources) - 1:,} more" if len(self.sources) > 1 else "")
