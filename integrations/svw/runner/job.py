"""One document of a run, and checking many of them: in batches, and in worker processes for large inputs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from svw.checking.findings import DocumentWarning, FileResult
from svw.output.terminal import describe_error
from svw.workspace.files import MEGABYTE, read_source
from svw.workspace.settings import Settings
from svw.workspace.workspace import Workspace
from svwcore.errors import SvwError
lazy from svw import processes

BATCH_BYTES = 400_000  # A batch has a fixed cost, but a larger one exceeds the CPU cache.
FILE_OVERHEAD_BYTES = 2000  # Opening and parsing any file costs about as much as checking this much more text.
MIN_BYTES_PER_WORKER = frozendict(fork=2 * MEGABYTE, spawn=10 * MEGABYTE)  # Less does not amortize its start-up.


class Job(NamedTuple):
    name: str  # As displayed in reports.
    path: Path  # Absolute.
    settings: Settings
    format: str
    size: int
    text: str | None = None  # From standard input or a pipe, which cannot be read twice, or retained.
    base_content: bytes | None = None  # With --diff, the version at the merge base. Empty for a new file.
    retains_text: bool = False  # Whether a check with fixes sets `text`, which the offsets of their edits index.

    def read_source(self) -> str:
        return read_source(self.name, self.settings.encoding, self.format) if self.text is None else self.text

    def format_warning(self, warning: DocumentWarning) -> str:
        return f"{self.name}:{warning.span.line}:{warning.span.column}: {warning.message}"


type CompletedJob = tuple[Job, FileResult]
type _Batches = dict[int, list[Job]]  # By index.


class JobError(SvwError):
    """The failure of one job. Unlike its cause, it always pickles, and retains no document through a traceback."""


type _Outcomes = dict[int, list[CompletedJob | JobError]]  # By batch index.


def run_jobs(jobs: Sequence[Job], workspace: Workspace, worker_count: int | None) -> list[CompletedJob | JobError]:
    """Return each completed job or its error, in order. The default `worker_count` grows with the input's size."""
    batches = dict(enumerate(_split_batches(jobs)))
    worker_count = (worker_count or _choose_worker_count(jobs)) if len(batches) > 1 else 1
    if worker_count > 1:
        outcomes = _run_in_processes(workspace, batches, worker_count)
    else:
        outcomes = _run_batches(workspace, batches)
    return [outcome for index in batches for outcome in outcomes[index]]


def _choose_worker_count(jobs: Sequence[Job]) -> int:
    max_count = processes.get_default_worker_count()
    return min(_sum_sizes(jobs) // MIN_BYTES_PER_WORKER[processes.START_METHOD], max_count)


def _sum_sizes(jobs: Iterable[Job]) -> int:
    return sum(job.size + FILE_OVERHEAD_BYTES for job in jobs)


def _split_batches(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    for _, group in groupby(jobs, key=lambda job: job.settings):
        batch: list[Job] = []
        batch_bytes = 0
        for job in group:
            batch.append(job)
            batch_bytes += job.size + FILE_OVERHEAD_BYTES
            if batch_bytes >= BATCH_BYTES:
                yield batch
                batch, batch_bytes = [], 0
        if batch:
            yield batch


def _run_in_processes(workspace: Workspace, batches: _Batches, worker_count: int) -> _Outcomes:
    remaining = dict(batches)
    outcomes: _Outcomes = {}
    if _sum_sizes(batches[0]) < 2 * BATCH_BYTES:  # Forked workers then inherit the model, its index and the patterns.
        outcomes[0] = _run_batch(remaining.pop(0), workspace)
    partitions = _partition_batches(remaining, min(worker_count, len(remaining)))
    for partition_outcomes in processes.call_in_parallel(partial(_run_batches, workspace), partitions):
        outcomes |= partition_outcomes
    return outcomes


def _partition_batches(batches: _Batches, count: int) -> list[_Batches]:
    """Return `count` partitions of nearly equal size: each batch, from the largest, joins the smallest partition."""
    partitions: list[_Batches] = [{} for _ in range(count)]
    sizes = [0] * count
    for index, batch in sorted(batches.items(), key=lambda item: _sum_sizes(item[1]), reverse=True):
        smallest = sizes.index(min(sizes))
        partitions[smallest][index] = batch
        sizes[smallest] += _sum_sizes(batch)
    return partitions


def _run_batches(workspace: Workspace, batches: _Batches) -> _Outcomes:
    return {index: _run_batch(batch, workspace) for index, batch in batches.items()}


def _run_batch(batch: Sequence[Job], workspace: Workspace) -> list[CompletedJob | JobError]:
    try:
        checker = workspace.get_checker(batch[0].settings)
    except (SvwError, OSError) as error:
        return [JobError(describe_error(error))] * len(batch)
    try:
        texts = [job.read_source() for job in batch]
        inputs = [(job.name, checker.read_document(text, job.format)) for job, text in zip(batch, texts, strict=True)]
        return [*map(_complete_job, batch, texts, checker.check_documents(inputs), strict=True)]
    except (SvwError, OSError, MemoryError) as error:
        if len(batch) == 1:
            prefix = f"{batch[0].name}: "
            return [JobError(prefix + describe_error(error).removeprefix(prefix))]
    return [result for job in batch for result in _run_batch([job], workspace)]  # Isolates the failing jobs.


def _complete_job(job: Job, text: str, result: FileResult) -> CompletedJob:
    needs_text = job.retains_text and any(finding.fix for finding in result.findings)
    return job._replace(text=text) if needs_text else job, result
