"""A node of the directory tree, and the git repository that contains it."""

import os
from functools import cached_property
from pathlib import Path


class Directory:
    """An absolute directory. Instances hash by identity, which makes them cheap cache keys."""

    def __init__(self, path: Path, parent: Directory | None) -> None:
        self.path = path
        self.parent = parent

    @cached_property
    def ancestors(self) -> list[Directory]:
        """This directory, then each parent up to the root of the file system."""
        directories = [self]
        while parent := directories[-1].parent:
            directories.append(parent)
        return directories

    @cached_property
    def is_repository_root(self) -> bool:
        return self.has_entry(".git")

    @cached_property
    def repository(self) -> Directory | None:
        return next((ancestor for ancestor in self.ancestors if ancestor.is_repository_root), None)

    @cached_property
    def ancestors_in_repository(self) -> list[Directory]:
        """`ancestors` up to the repository root, or all of them outside a repository."""
        return self.ancestors[: self.ancestors.index(self.repository) + 1] if self.repository else self.ancestors

    def has_entry(self, name: str) -> bool:
        return os.path.lexists(f"{self.path}/{name}")
