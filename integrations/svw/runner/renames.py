"""Detects renamed files by their content, so that it works before `git add`, in a shallow clone and without git."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from posixpath import basename

MAX_FILES_PER_ITEM = 100  # A more common item identifies no file, and counting it would take quadratic time.


def match_renames[Item: Hashable](
    old_files: Mapping[str, Counter[Item]], new_files: Mapping[str, Counter[Item]]
) -> dict[str, str]:
    """Return the old name by new name, using each at most once. Both mappings count the items of each file.

    Two files match if they share at least half of the items of the smaller one. Identical files are matched first.
    """
    renames = _match_identical_files(old_files, new_files)
    unused_names = old_files.keys() - renames.values()
    index: defaultdict[Item, list[str]] = defaultdict(list)
    for old_name in unused_names:
        for item in old_files[old_name]:
            index[item].append(old_name)
    old_sizes = {name: old_files[name].total() for name in unused_names}
    candidates = []
    for new_name in new_files.keys() - renames.keys():
        overlaps: Counter[str] = Counter()
        for item, count in new_files[new_name].items():
            if len(old_names := index.get(item, ())) <= MAX_FILES_PER_ITEM:
                overlaps.update({name: min(count, old_files[name][item]) for name in old_names})
        new_size = new_files[new_name].total()
        candidates += [
            (-overlap, basename(old_name) != basename(new_name), new_name, old_name)
            for old_name, overlap in overlaps.items()
            if overlap and 2 * overlap >= min(old_sizes[old_name], new_size)
        ]
    for *_, new_name, old_name in sorted(candidates):
        if old_name in unused_names and new_name not in renames:
            unused_names.remove(old_name)
            renames[new_name] = old_name
    return renames


def _match_identical_files[Item: Hashable](
    old_files: Mapping[str, Counter[Item]], new_files: Mapping[str, Counter[Item]]
) -> dict[str, str]:
    renames: dict[str, str] = {}
    for get_name_key in (basename, lambda name: ""):  # A moved file takes precedence over a copy with another name.
        groups = defaultdict(list)
        for name in sorted(old_files.keys() - renames.values(), reverse=True):
            groups[get_name_key(name), frozenset(old_files[name].items())].append(name)
        for name in sorted(new_files.keys() - renames.keys()):
            if old_names := groups.get((get_name_key(name), frozenset(new_files[name].items()))):
                renames[name] = old_names.pop()
    return renames
