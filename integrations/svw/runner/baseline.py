"""The findings that a project has accepted, so that only new ones are reported."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from unicodedata import normalize

from svw.checking.findings import FileResult, Span
from svw.workspace.files import MAX_BASELINE_BYTES, decode_project_file, is_missing, read_project_file
from svwcore.atomic import write_atomically
from svwcore.errors import InputError
lazy from svw.runner.locking import lock_file
lazy from svw.runner.renames import match_renames

FORMAT = "svw-baseline"
VERSION = 1

type Results = Mapping[Path, FileResult]  # By absolute path.


class Baseline:
    """Occurrence counts of accepted sentences, by file path relative to the baseline's directory.

    No positions are stored, so an entry still matches after its sentence is moved or rewrapped.
    """

    def __init__(self, path: Path) -> None:
        """Create an empty baseline that will be saved at `path`."""
        self.path = path
        self.model_versions: set[str] = set()
        self._directory = path.parent.resolve()
        self._files: dict[str, Counter[str]] = {}

    @classmethod
    def load_or_create(cls, path: Path) -> Baseline:
        has_content = path.is_dir() or (path.is_file() and path.stat().st_size > 0)
        return cls.load(path) if has_content else cls(path)

    @classmethod
    def load(cls, path: Path) -> Baseline:
        baseline = cls(path)
        try:
            text = decode_project_file(path, read_project_file(path, MAX_BASELINE_BYTES))
        except FileNotFoundError:
            raise InputError(f"{path}: no such baseline; create it with --write-baseline") from None
        try:
            baseline._parse_document(json.loads(text))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            hint = "; repair it, or delete it and write it again" if f'"{FORMAT}"' in text else ""  # A merge conflict.
            raise InputError(f"{path}: not a baseline, or a corrupt one: {error}{hint}") from None
        return baseline

    @classmethod
    @contextmanager
    def update(cls, path: Path, create: bool = False) -> Iterator[Baseline]:
        """Load the baseline and save it on exit, under a lock, so that concurrent runs lose no entries."""
        with lock_file(path):
            baseline = cls.load_or_create(path) if create else cls.load(path)
            original_content = None if create else baseline._serialize()
            yield baseline
            if (content := baseline._serialize()) != original_content:
                write_atomically(path, content)

    def filter_result(self, path: Path, result: FileResult) -> FileResult:
        """Call `follow_renames` and `apply_entries` for a document that is checked alone."""
        self.follow_renames({path: result})
        return self.apply_entries(path, result)

    def follow_renames(self, results: Results) -> None:
        """Move the entries of each missing file to the file without entries whose findings best match them."""
        flagged = {self._get_relative_name(path): result for path, result in results.items() if result.findings}
        new_files = {name: _count_sentences(result) for name, result in flagged.items() if name not in self._files}
        if sentences := set().union(*new_files.values()):
            missing_files = {
                name: counts
                for name, counts in self._files.items()
                if name not in flagged and not sentences.isdisjoint(counts) and is_missing(self._get_path(name))
            }
            for new_name, old_name in match_renames(missing_files, new_files).items():
                self._files[new_name] = self._files.pop(old_name)

    def apply_entries(self, path: Path, result: FileResult, new_spans: Collection[Span] = ()) -> FileResult:
        """Return `result`, of the file at the absolute `path`, with its accepted findings moved to `baselined`.

        If a sentence exceeds its count, the occurrences reported are those in `new_spans`, then the last ones.
        """
        unused_counts = self._files.get(self._get_relative_name(path), Counter()).copy() if self._files else None
        if not unused_counts:
            return result
        accepted_spans = set()
        for finding in sorted(result.findings, key=lambda finding: finding.span in new_spans):
            if unused_counts[sentence := _normalize_sentence(finding.text)]:
                unused_counts[sentence] -= 1
                accepted_spans.add(finding.span)
        return result._replace(
            findings=[finding for finding in result.findings if finding.span not in accepted_spans],
            baselined=[finding for finding in result.findings if finding.span in accepted_spans],
            stale_sentences=sorted(+unused_counts),
        )

    def accept_findings(self, results: Results, roots: Sequence[Path]) -> None:
        """Replace the entries of each file in `results`, and remove those of deleted files below `roots`."""
        self._replace_entries({path: _count_sentences(result) for path, result in results.items()}, results, roots)

    def remove_stale_entries(self, results: Results, roots: Sequence[Path]) -> int:
        """Like `accept_findings`, but never increase a count. Return the number of occurrences removed."""
        self.follow_renames(results)
        original_count = self._count_entries()
        entries = {
            path: _count_sentences(result) & self._files.get(self._get_relative_name(path), Counter())
            for path, result in results.items()
        }
        self._replace_entries(entries, results, roots)
        return original_count - self._count_entries()

    def find_deleted_files(self, roots: Sequence[Path]) -> list[Path]:
        """Return the absolute paths that have entries, are below any of `roots` and no longer exist."""
        paths = map(self._get_path, self._files)
        return [path for path in paths if any(map(path.is_relative_to, roots)) and is_missing(path)]

    def _replace_entries(self, entries: Mapping[Path, Counter[str]], results: Results, roots: Sequence[Path]) -> None:
        for path in (*self.find_deleted_files(roots), *entries):
            self._files.pop(self._get_relative_name(path), None)
        if not self._files:
            self.model_versions.clear()
        self.model_versions.update(result.model_version for result in results.values())
        self._files |= {self._get_relative_name(path): counts for path, counts in entries.items() if counts}

    def _count_entries(self) -> int:
        return sum(counts.total() for counts in self._files.values())

    def _serialize(self) -> bytes:
        files = {name: dict(sorted(sentences.items())) for name, sentences in sorted(self._files.items())}
        document = {"format": FORMAT, "version": VERSION, "models": sorted(self.model_versions), "files": files}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        return text.encode("utf-8", "backslashreplace")  # Escapes a lone surrogate as in JSON.

    def _get_path(self, name: str) -> Path:
        return Path(os.path.normpath(self._directory / name))

    def _get_relative_name(self, path: Path) -> str:
        try:
            return Path(os.path.relpath(path, self._directory)).as_posix()
        except ValueError:  # On another drive.
            return path.as_posix()

    def _parse_document(self, document: object) -> None:
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("not a baseline")
        version, models, files = map(document.get, ("version", "models", "files"))
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"a baseline of version {version}, which needs a newer svw")
        if version != VERSION or not isinstance(models, list) or not isinstance(files, dict):
            raise ValueError('it needs a "version", a list of "models" and a table of "files"')
        self.model_versions = set(map(str, models))
        for name, counts in files.items():
            if "\0" in name or not isinstance(counts, dict) or not all(map(_is_count, counts.values())):
                raise ValueError(f"{name} must map each sentence to a count")
            self._files[name] = Counter(counts)


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value >= 0


def _count_sentences(result: FileResult) -> Counter[str]:
    return Counter(_normalize_sentence(finding.text) for finding in result.findings)


def _normalize_sentence(sentence: str) -> str:
    return normalize("NFC", sentence)
