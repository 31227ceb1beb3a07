"""`--report-unused`: the directives and `allow` entries that suppress nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator

from svw.output.formatting import format_count
from svw.runner.job import Job
from svw.workspace.workspace import Workspace
from svwcore.errors import SvwError


def iter_unused_warnings(jobs: Iterable[Job], workspace: Workspace) -> Iterator[str]:
    """Yield a warning for each unused directive, then for each `allow` entry that none of its documents uses."""
    file_counts: Counter[tuple[str, str]] = Counter()  # By the origin of the entry, and the phrase.
    used_entries: set[tuple[str, str]] = set()
    for job in jobs:
        entries = {
            phrase: ("--allow" if phrase in workspace.default_settings.allow else str(job.settings.file), phrase)
            for phrase in job.settings.allow
        }
        file_counts.update(entries.values())
        try:
            usage = workspace.get_checker(job.settings).find_usage(job.read_source(), job.format)
        except SvwError, OSError, MemoryError:  # The check reports the error. The document may use any entry.
            used_entries.update(entries.values())
            continue
        used_entries.update(entry for phrase, entry in entries.items() if phrase in usage.used_phrases)
        yield from map(job.format_warning, usage.unused_directives)
    for (origin, phrase), count in file_counts.items():
        if (origin, phrase) not in used_entries:
            files = format_count(count, "file")
            yield f'{origin}: unused allow entry "{phrase}": it suppresses no finding in the {files} checked'
