"""Every setting, its default, and the values that it accepts from a flag or a file."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from svw.arguments import format_unknown_name_error, parse_encoding
from svw.checking.style import DenyMessage, HouseStyle, RuleLevel
from svw.workspace.patterns import MAX_GLOBSTARS, expand_braces, has_too_many_globstars
from svwcore.errors import InputError
from svwcore.loading import BUNDLED_MODELS, DEFAULT_MODEL

SETTINGS_FILES = ("svw.toml", "pyproject.toml")
MAX_LIST_LENGTH = 2000
MAX_STRING_LENGTH = 1000
_STRING_KEYS = ("model", "label", "encoding", "baseline", "format", "diff")
_STYLE_FIELDS = ("rules", "always", "deny")
_CHECKER_FIELDS = ("threshold", "label", "allow", "quotes", "code_directives", "front_matter", *_STYLE_FIELDS)


class Settings(NamedTuple):
    """The settings of one document."""

    file: Path | None = None  # The settings file.
    off: bool = False
    model: str | Path = DEFAULT_MODEL  # A bundled model's name, or a file.
    threshold: float | None = None
    label: str | None = None
    allow: tuple[str, ...] = ()
    quotes: bool = False
    code_directives: tuple[str, ...] = ()
    front_matter: tuple[str, ...] = ()
    rules: Mapping[str, RuleLevel] = frozendict()
    always: tuple[str, ...] = ()
    deny: Mapping[str, str | DenyMessage] = frozendict()
    encoding: str = "utf-8"
    baseline: Path | None = None
    max_rate: float | None = None
    diff: str | None = None
    exit_zero: bool = False
    # A run has one report, so it reads these from the settings of its first path.
    format: str = "text"
    stats: bool = False

    def merge_values(self, values: Mapping[str, Any]) -> Settings:
        """Return a copy with `values` applied: lists are appended, tables are merged, and other values replaced."""
        if not values:
            return self
        lists = {name: getattr(self, name) + value for name, value in values.items() if isinstance(value, tuple)}
        tables = {name: getattr(self, name) | value for name, value in values.items() if isinstance(value, frozendict)}
        return self._replace(**{**values, **lists, **tables})

    def get_checker_options(self) -> frozendict[str, Any]:
        """Return the keyword arguments of `Checker`, except `model`."""
        return frozendict({name: getattr(self, name) for name in _CHECKER_FIELDS})


def parse_values(table: Mapping[str, object], directory: Path, valid_keys: Collection[str]) -> dict[str, Any]:
    """Return the validated values of `table` by `Settings` field name. Relative paths are joined to `directory`."""
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in valid_keys:
            raise InputError(format_unknown_name_error("setting", key, valid_keys))
        try:
            parsed = PARSERS[key](value)
        except InputError as error:
            raise InputError(f'"{key}" {error}') from None
        values[key.replace("-", "_")] = directory / parsed if isinstance(parsed, Path) else parsed
    if style := {name: values[name] for name in _STYLE_FIELDS if name in values}:
        HouseStyle(**style)  # Raises while the settings file is known, and even if no document uses these values.
    return values


def _parse_boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError("must be true or false, without quotes")
    return value


def _parse_fraction(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError("must be a number from 0 to 1, such as 0.05 or 0.9")
    return float(value)


def _parse_string(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value or len(value) > MAX_STRING_LENGTH:
        raise InputError(f"must be a string of 1 to {MAX_STRING_LENGTH} characters")
    return value


def _parse_strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise InputError('must be a list of strings, such as ["one", "two"]')
    if len(value) > MAX_LIST_LENGTH:
        raise InputError(f"has more than the limit of {MAX_LIST_LENGTH} entries")
    return tuple(map(_parse_string, value))


def _parse_table(value: object, example: str) -> frozendict[str, object]:
    """Return an immutable copy, since settings are cache keys. `HouseStyle` validates the entries' meaning."""
    if not isinstance(value, dict):
        raise InputError(f"must be a table with entries such as {example}")
    entries: dict[str, object] = {}
    for key, entry in value.items():
        _reject_misplaced_setting(key, entry)
        is_message = isinstance(entry, dict) and all(isinstance(item, str) for item in entry.values())
        if not (isinstance(entry, str) or is_message):
            raise InputError(f'has an invalid value for "{key[:60]}"; write entries such as {example}')
        if not key.strip() or max(map(len, (key, *(entry.values() if is_message else [entry])))) > MAX_STRING_LENGTH:
            raise InputError(f'has a blank key or a string of over {MAX_STRING_LENGTH} characters at "{key[:60]}"')
        entries[key] = frozendict(entry) if is_message else entry
    return frozendict(entries)


def _parse_rule_levels(value: object) -> frozendict[str, str]:
    table = _parse_table(value, 'aside = "warning" or emoji = "off"')
    return frozendict({name.lower(): str(level).lower() for name, level in table.items()})


def _reject_misplaced_setting(key: str, value: object) -> None:
    """TOML puts a line that is appended to a file in its last table, where it could pass for a denied phrase."""
    message = f'contains the setting "{key}"; move it above the header of the table'
    if key in _STRING_KEYS and isinstance(value, str):
        raise InputError(f'{message}. To deny that word, write "{key.capitalize()}"')
    if key in PARSERS and isinstance(value, list | int | float):
        raise InputError(message)


def _parse_path(value: object) -> Path:
    path = value if isinstance(value, Path) else Path(_parse_string(value))
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise InputError(f"names a file that the locale cannot encode; set PYTHONUTF8=1: {path}") from None
    return path


def _parse_model(value: object) -> str | Path:
    return str(value) if value in BUNDLED_MODELS else _parse_path(value)


def _parse_patterns(value: object) -> tuple[str, ...]:
    patterns = [expansion for pattern in _parse_strings(value) for expansion in expand_braces(pattern)]
    for pattern in patterns:
        if has_too_many_globstars(pattern):
            raise InputError(f"has a pattern with ** more than {MAX_GLOBSTARS} times: {pattern}")
        if pattern.startswith("../"):
            raise InputError(f"has a pattern that leaves the directory of the settings file: {pattern}")
        if pattern.endswith("\\") or any(part[:1].isalnum() for part in pattern.split("\\")[1:]):
            raise InputError(f"has a pattern with \\ as a path separator; write / on every system: {pattern}")
    # Git's syntax has no "./", but users write it.
    return tuple(pattern[1:] if pattern.startswith("./") else pattern.replace("!./", "!/") for pattern in patterns)


PARSERS: dict[str, Callable[[object], object]] = {
    "off": _parse_boolean,
    "model": _parse_model,
    "threshold": _parse_fraction,
    "label": _parse_string,
    "allow": _parse_strings,
    "quotes": _parse_boolean,
    "code-directives": _parse_strings,
    "front-matter": _parse_strings,
    "rules": _parse_rule_levels,
    "always": lambda value: tuple(name.lower() for name in _parse_strings(value)),
    "deny": lambda value: _parse_table(value, 'utilize = "use" or "e.g." = { message = "Spell it out." }'),
    "encoding": lambda value: parse_encoding(_parse_string(value)),
    "baseline": lambda value: None if value is False else _parse_path(value),
    "max-rate": _parse_fraction,
    "format": _parse_string,
    "diff": _parse_string,
    "stats": _parse_boolean,
    "exit-zero": _parse_boolean,
    "include": _parse_patterns,
    "exclude": _parse_patterns,
    "paths": _parse_patterns,
}
RUN_KEYS = frozenset({"format", "stats"})
DOCUMENT_KEYS = frozenset(PARSERS) - RUN_KEYS - {"include", "exclude", "paths"}
