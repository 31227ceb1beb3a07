"""Resolve raw labels to classes, so that a typo never becomes a class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from svw.datasets.fasttext import LABEL_PREFIX
from svw.datasets.options import ReadOptions, decode_argument
from svw.datasets.rows import ReadLog, Rows
from svwcore.decision import Label
from svwcore.errors import InputError, LimitError
from svwcore.storage import MAX_CLASSES

MAX_LABEL_CHARACTERS = 200
_MISSING_VALUE = re.compile(r"(?i)n/?a|<na>|nan|null|\\N|\?+|#(?:n/a|ref!|value!|name\?|div/0!)")  # R, SQL, Excel.
_BOOLEAN_LABELS = {"0", "1", "0.0", "1.0", "false", "true", "False", "True"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class SkippedLabel:
    reason: str


class LabelResolver:
    """Resolve each distinct raw label once, and count the rows of each class."""

    def __init__(self, options: ReadOptions, classes: Sequence[Label] | None, log: ReadLog) -> None:
        self.multilabel = False
        self.counts: Counter[Label] = Counter()
        self.first_locations: dict[Label, str] = {}
        self._options, self._classes, self._log = options, classes, log
        self._renames = {self._compute_key(old): new for old, new in options.relabel} | dict(options.relabel)
        self._skipped_keys = set(map(self._compute_key, options.skip_label))
        self._exact_classes = {str(label): label for label in classes or ()}
        self._class_by_key = {self._compute_key(str(label)): label for label in classes or ()}
        self._resolved: dict[Any, Any] = {}

    def is_class(self, name: str) -> bool:
        key = self._compute_key(self._apply_renames(decode_argument(name)))
        return self._classes is not None and key in self._class_by_key

    def has_multilabel_row(self, rows: Rows) -> bool:
        return any(len(self._parse_names(raw_label)) > 1 for raw_label in set(rows.labels))

    def resolve_rows(self, rows: Rows) -> Rows:
        raw_counts = Counter(rows.labels)
        if not raw_counts.keys() <= self._resolved.keys():
            for index, raw_label in enumerate(rows.labels):
                if raw_label not in self._resolved:
                    self._resolved[raw_label] = self._resolve_label(raw_label, rows, index)
        skipped = set()
        for raw_label, count in raw_counts.items():
            if isinstance(label := self._resolved[raw_label], SkippedLabel):
                skipped.add(raw_label)
                location = rows.format_location(rows.labels.index(raw_label))
                self._log.add_warning(f"skipped {{}} row(s) {label.reason}", location, count)
            else:
                self.counts.update(dict.fromkeys(label if self.multilabel else [label], count))
        if skipped:
            rows = rows.take([index for index, raw_label in enumerate(rows.labels) if raw_label not in skipped])
        return rows._replace(labels=list(map(self._resolved.__getitem__, rows.labels)))

    def validate_inferred_classes(self) -> None:
        """Reject classes that suggest a misread multi-label column. Call after the last row."""
        if self._options.exact_labels or self._classes is not None:
            return
        # "billing;urgent" is probably two labels if either part also occurs in another label.
        parts = {label: re.split(r"\s*[,;|]\s*", str(label).strip("[]").replace("'", "")) for label in self.counts}
        part_counts = Counter(chain.from_iterable(map(set, parts.values())))
        for label, names in parts.items():
            if len(names) > 1 and any(part_counts[name] > 1 for name in names):
                raise InputError(
                    f"{self.first_locations[label]}: the label {label!r} looks like multiple labels; split it"
                    " with --label-separator, or keep it as one with --exact-labels"
                )
        # An indicator vector such as [0, 1, 0] would be read as the two labels 0 and 1.
        if self.multilabel and len(self.counts) == 2 and _BOOLEAN_LABELS.issuperset(self.counts):
            raise InputError(
                f"{next(iter(self.first_locations.values()))}: the labels look like an indicator vector; list the"
                " classes of each text, or keep these as two labels with --exact-labels"
            )

    def _resolve_label(self, raw_label: str | tuple[str, ...], rows: Rows, index: int) -> Any:
        names = self._parse_names(raw_label)
        selected = {self._apply_renames(n): None for n in names if self._compute_key(n) not in self._skipped_keys}
        if names and not selected:
            return SkippedLabel(f"labelled {names[0]!r}")
        if not names and not (self.multilabel and raw_label in ((), "[]")):
            if self._options.skip_incomplete:
                return SkippedLabel("with no label")
            fix = "add one, write [] if none applies" if self.multilabel else "add one"
            location = rows.format_location(index)
            raise InputError(f"{location} has no label; {fix}, or skip such rows with --skip-incomplete")
        if len(selected) > 1 and not self.multilabel:
            hint = "pass --multilabel" if self._classes is None else "the model is single-label"
            raise InputError(f"{rows.format_location(index)} has multiple labels, {list(selected)}; {hint}")
        classes = [self._resolve_class(name, rows.format_location(index)) for name in selected]
        return tuple(sorted(set(classes))) if self.multilabel else classes[0]

    def _parse_names(self, raw_label: str | tuple[str, ...]) -> list[str]:
        parts = list(raw_label) if isinstance(raw_label, tuple) else [] if raw_label == "[]" else [raw_label]
        if separator := self._options.label_separator:
            parts = [name for part in parts for name in _split_cell(part, separator)]
        names = (unicodedata.normalize("NFC", " ".join(part.split()).removeprefix(LABEL_PREFIX)) for part in parts)
        return list(dict.fromkeys(filter(None, names)))

    def _apply_renames(self, name: str) -> str:
        return self._renames.get(name) or self._renames.get(self._compute_key(name), name)

    def _resolve_class(self, name: str, location: str) -> Label:
        if self._classes is None:
            label = self._class_by_key.get(self._compute_key(name), name)
            if label != name:
                raise InputError(
                    f"{location}: the label {name!r} is nearly {label!r} ({self.first_locations[label]}); merge them"
                    f" with --relabel '{name}={label}', or keep both with --exact-labels"
                )
            if label not in self.first_locations:
                self._validate_new_class(name, location)
                self._class_by_key[self._compute_key(name)] = name
        elif (match := self._exact_classes.get(name, self._class_by_key.get(self._compute_key(name)))) is not None:
            label = match
        else:
            flags = "--label-separator, --relabel OLD=NEW" if self.multilabel else "--relabel OLD=NEW"
            raise InputError(
                f"{location}: the model has no class {name[:MAX_LABEL_CHARACTERS]!r}, only"
                f" {', '.join(map(repr, self._classes)):.200}; use {flags}, --skip-label or LABEL=PATH"
            )
        self.first_locations.setdefault(label, location)
        return label

    def _validate_new_class(self, name: str, location: str) -> None:
        if len(name) > MAX_LABEL_CHARACTERS or _UNPRINTABLE.search(name):
            raise InputError(
                f"{location}: the label {name[:40]!r} has control characters or over {MAX_LABEL_CHARACTERS}"
                " characters; check --label-column"
            )
        if _MISSING_VALUE.fullmatch(name) and not self._options.exact_labels:
            raise InputError(
                f"{location}: the label {name!r} usually denotes a missing value; skip such rows with"
                f" --skip-label '{name}', or make it a class with --exact-labels"
            )
        if len(self.first_locations) == MAX_CLASSES:
            raise LimitError(f"{location}: more classes than the limit of {MAX_CLASSES:,}; check --label-column")

    def _compute_key(self, name: str) -> str:
        """Return a key that ignores case, width, spacing, quotes, a leading "+" and a trailing "." or ".0"."""
        if self._options.exact_labels:
            return name
        normalized = unicodedata.normalize("NFKC", name[:MAX_LABEL_CHARACTERS]).casefold().strip("\"'\u200b\ufeff")
        return re.sub(r"^\+(?=\d)|(?<=\d)[.,]0+$|(?<=\w)\.$|(?<=[^\W\d])[\s_-](?=\w)", "", normalized)


def _split_cell(cell: str, separator: str) -> list[str]:
    if cell.startswith("[") and cell.endswith("]"):  # A list, as pandas writes it.
        return [part.strip(" '\"") for part in cell[1:-1].split(separator)]
    return cell.split(separator)
