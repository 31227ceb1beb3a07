"""Resolves the reference of `--diff` to the commit that documents are compared with."""

import re
from pathlib import Path

from svw.workspace.files import MAX_SETTINGS_BYTES, read_project_file
from svw.workspace.git import run_git
from svwcore.errors import InputError

_SUCCESS_OR_NO_MATCH = (0, 1)  # Git's other failures exit with 128.


def find_merge_base(repository: Path, reference: str) -> str | None:
    """Return the merge base of `reference` and the next commit, or None before the first commit."""
    if not (head := _resolve_commit(repository, "HEAD")):
        return None
    if commit_range := re.fullmatch(r"(.*?)\.{2,3}(.*)", reference):
        reference, end = (name or "HEAD" for name in commit_range.groups())
        if _resolve_commit(repository, end) != head:
            raise InputError(f"a range must end at HEAD; check out {end} and name one reference: --diff {reference}")
    if commit := _resolve_commit(repository, reference):
        # With more than two commits, git compares the first with a hypothetical merge of the others.
        parents = [head, *_read_merge_heads(repository)]
        if base := run_git(repository, "merge-base", commit, *parents, exit_codes=_SUCCESS_OR_NO_MATCH).strip():
            return base
    reason = "no merge base with HEAD" if commit else "no such branch, tag or commit"
    if run_git(repository, "rev-parse", "--is-shallow-repository").strip() == "true":
        reason += (
            " in this shallow clone; fetch the history with `git fetch --unshallow`"
            " (fetch-depth: 0 on GitHub Actions, GIT_DEPTH: 0 on GitLab)"
        )
        if not commit:  # `git clone --depth` fetches one branch, and `--unshallow` adds no other.
            reason += '; if the clone has only one branch, first run `git remote set-branches origin "*"`'
    raise InputError(reason)


def _resolve_commit(repository: Path, reference: str) -> str | None:
    arguments = ("--verify", "--quiet", "--end-of-options", f"{reference}^{{commit}}")
    object_id = run_git(repository, "rev-parse", *arguments, exit_codes=_SUCCESS_OR_NO_MATCH).strip()
    return object_id if object_id.isalnum() else None  # `^main` resolves to a negated ID.


def _read_merge_heads(repository: Path) -> list[str]:
    """Return the commits of an uncommitted merge. `rev-parse MERGE_HEAD` would return only the first."""
    path = repository / run_git(repository, "rev-parse", "--git-path", "MERGE_HEAD").removesuffix("\n")
    content = read_project_file(path, MAX_SETTINGS_BYTES) if path.exists() else b""
    return re.findall(r"\b[0-9a-f]{40,}\b", content.decode("latin-1"))
