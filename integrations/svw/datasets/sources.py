"""Resolve command-line paths to files, each with the label that its filename or directory implies."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from svw.datasets.compression import STANDARD_INPUT, strip_compression_suffix
from svw.datasets.options import ReadOptions
from svw.datasets.rows import ReadLog
from svw.markup import detect_format
from svwcore.errors import InputError

_FORMATS_BY_SUFFIX = frozendict(csv="table", tsv="table", tab="table", jsonl="json", ndjson="json", json="json")
_SYSTEM_FILES = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*")
_METADATA_FILES = re.compile(r"(?i)readme|licen[cs]e|copying")
_SPLIT_NAME = re.compile(r"(?i)(?<![a-z])(?:train(?:ing)?|test(?:ing)?|dev|val|valid|validation|eval)$")

type _ClassPredicate = Callable[[str], bool]


class Source(NamedTuple):
    path: str
    label: str  # The default for texts without a label in the file.
    has_explicit_label: bool = False  # From LABEL=PATH, which overrides the labels in the file.
    in_class_directory: bool = False

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path

    @property
    def suffix_format(self) -> str | None:
        inner_path = strip_compression_suffix(Path(self.path))
        return _FORMATS_BY_SUFFIX.get(inner_path.suffix[1:].lower()) or detect_format(inner_path)


class ReadContext(NamedTuple):
    source: Source
    options: ReadOptions
    log: ReadLog


def find_sources(paths: Sequence[str], options: ReadOptions, is_class: _ClassPredicate, log: ReadLog) -> list[Source]:
    finder = _SourceFinder(options, log)

    def is_dataset_root(directory: Path) -> bool:
        return len(paths) == 1 or any(is_class(entry.name) and entry.is_dir() for entry in _list_entries(directory))

    directories = [Path(path) for path in paths if path != STANDARD_INPUT and Path(path).is_dir()]
    _reject_parallel_directories([path for path in directories if not any(map(is_class, _list_candidate_labels(path)))])
    sources: list[Source] = []
    for argument in paths:
        label, equals, rest = argument.partition("=")
        is_explicit = bool(label and equals and rest) and not os.path.lexists(argument)
        name = os.path.expanduser(rest) if is_explicit else argument  # noqa: PTH111  Path would normalize the name.
        path = Path(name)
        if name != STANDARD_INPUT:
            os.stat(name)  # noqa: PTH116  Report a missing file before reading any.
        if name == STANDARD_INPUT or not path.is_dir():
            matches = [Source(name, label if is_explicit else _get_file_label(path), is_explicit)]
        elif is_explicit or is_class(_get_directory_label(path)) or not is_dataset_root(path):
            label = label if is_explicit else _get_directory_label(path)
            matches = finder.walk_class_directory(path, label, is_explicit)
        else:
            matches = list(finder.walk_dataset_root(path))
        if not matches:
            raise InputError(f"{name}: no data files or documents in this directory; --input-format accepts any file")
        sources += matches
    return _deduplicate_sources(sources, log)


def validate_inferred_labels(has_labels: Mapping[Source, bool]) -> None:
    """Reject labels inferred from file or directory names that were probably not meant as classes."""
    sources = [source for source in has_labels if not has_labels[source]]
    if sources and (labelled := next(filter(has_labels.get, has_labels), None)):
        raise InputError(
            f"{sources[0].name} has no labels, unlike {labelled.name}; omit it, or label it with LABEL=PATH"
        )
    split_names = sorted({source.label for source in sources if _SPLIT_NAME.search(source.label)})
    if len(split_names) > 1:
        raise InputError(
            f"the classes would be {split_names[0]!r} and {split_names[1]!r}, from file or directory names; pass one"
            " path for each class, select the labels with --label-column, or write LABEL=PATH"
        )
    files = [Path(source.path) for source in sources if not source.in_class_directory]
    directories = [directory for directory, count in Counter(file.parent for file in files).items() if count > 1]
    if len(directories) > 1 and not all(_SPLIT_NAME.search(directory.name) for directory in directories):
        raise InputError(
            f"{directories[0]} and {directories[1]} each contain multiple files, so either the files or the"
            " directories could be the classes; pass the directories themselves, or write LABEL=FILE"
        )


def _deduplicate_sources(sources: list[Source], log: ReadLog) -> list[Source]:
    """Keep the first source for each real path. A file read twice could be in both a training and a test split."""
    sources_by_path: dict[str, Source] = {}
    for source in sources:
        first = sources_by_path.setdefault(os.path.realpath(source.path), source)
        is_labelled = first.has_explicit_label or source.has_explicit_label or source.in_class_directory
        if is_labelled and first.label != source.label:
            raise InputError(f"{source.name} is in two classes, {first.label!r} and {source.label!r}")
        if first is not source:
            log.add_warning("skipped {} duplicate path(s)", source.name)
    return list(sources_by_path.values())


class _SourceFinder:
    def __init__(self, options: ReadOptions, log: ReadLog) -> None:
        self._accepts_any_suffix = options.input_format is not None
        self._log = log

    def walk_dataset_root(self, directory: Path) -> Iterator[Source]:
        entries = _list_entries(directory)
        has_directories = any(entry.is_dir() for entry in entries)
        for entry in entries:
            if entry.is_dir():
                if not (sources := self.walk_class_directory(entry, entry.name, is_explicit=False)):
                    self._log.add_warning("skipped {} directory tree(s) with no readable file", str(entry))
                yield from sources
            elif has_directories or _METADATA_FILES.fullmatch(_get_file_label(entry)):
                self._log.add_warning("skipped {} file(s) that belong to no class", str(entry))
            elif self._should_read(entry):
                yield Source(str(entry), _get_file_label(entry))

    def walk_class_directory(self, directory: Path, label: str, is_explicit: bool) -> list[Source]:
        sources, stack, visited = [], [directory], set()
        while stack:
            path = stack.pop()
            if not path.is_dir():
                if self._should_read(path):
                    sources.append(Source(str(path), label, is_explicit, in_class_directory=True))
            elif (real_path := os.path.realpath(path)) not in visited:  # Links may form a loop.
                visited.add(real_path)
                stack += reversed(_list_entries(path))
        return sources

    def _should_read(self, path: Path) -> bool:
        suffix = strip_compression_suffix(path).suffix
        if not path.is_file():
            self._log.add_warning("skipped {} broken link(s) or special files", str(path))
        elif self._accepts_any_suffix or Source(str(path), "").suffix_format or not suffix.strip(".0123456789"):
            return True
        else:
            self._log.add_warning("skipped {} file(s) of unknown format; --input-format accepts any file", str(path))
        return False


def _reject_parallel_directories(directories: list[Path]) -> None:
    """In train/pos, train/neg, test/pos and test/neg, either level could name the classes."""
    layouts = {tuple(entry.name for entry in _list_entries(directory) if entry.is_dir()) for directory in directories}
    if len(directories) > 1 and len(layouts) == 1 and len(names := layouts.pop()) > 1:
        raise InputError(
            f"{directories[0]} and {directories[1]} both contain {names[0]} and {names[1]}, so either could be the"
            f" classes; pass each class's directory, as {directories[0] / names[0]} or LABEL={directories[0]}"
        )


def _list_candidate_labels(directory: Path) -> list[str]:
    return [_get_directory_label(directory), *(entry.name for entry in _list_entries(directory))]


def _list_entries(directory: Path) -> list[Path]:
    return sorted(entry for entry in directory.iterdir() if not _SYSTEM_FILES.fullmatch(entry.name))


def _get_directory_label(directory: Path) -> str:
    return Path(os.path.abspath(directory)).name  # noqa: PTH100  Do not resolve symbolic links.


def _get_file_label(path: Path) -> str:
    return "" if str(path) == STANDARD_INPUT else strip_compression_suffix(path).stem
