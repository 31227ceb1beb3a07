"""Reading svw.toml and the [tool.svw] table of pyproject.toml."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
lazy import tomllib

from svw.arguments import format_unknown_name_error
from svw.markup import FORMATS
from svw.workspace.files import MAX_SETTINGS_BYTES, decode_project_file, read_project_file, validate_token_count
from svw.workspace.patterns import Patterns, validate_pattern_limits
from svw.workspace.settings import DOCUMENT_KEYS, RUN_KEYS, SETTINGS_FILES, Settings, parse_values
from svwcore.errors import InputError

MAX_OVERRIDES_AND_FORMATS = 500
_TOP_LEVEL_KEYS = DOCUMENT_KEYS | RUN_KEYS | {"include", "exclude", "formats", "overrides"}
# tomllib uses memory that is quadratic in the depth of a dotted key.
_DEEP_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""


class SettingsFile:
    """One file's settings, for the documents below its directory. With no arguments, the defaults."""

    def __init__(self, path: Path | None = None, table: Mapping[str, Any] | None = None) -> None:
        self.directory = path.parent if path else Path()
        table = dict(table or {})
        formats = _require_table(table.pop("formats", {}), "[formats]")
        self._formats = [self._parse_format(pattern, format) for pattern, format in formats.items()]
        overrides = table.pop("overrides", [])
        if not isinstance(overrides, list):
            raise InputError("write each override under [[overrides]], with two pairs of brackets")
        if len(overrides) + len(self._formats) > MAX_OVERRIDES_AND_FORMATS:
            raise InputError(f"over the limit of {MAX_OVERRIDES_AND_FORMATS} overrides and formats")
        self._overrides = [self._parse_override(_require_table(override, "[[overrides]]")) for override in overrides]
        values = parse_values(table, self.directory, _TOP_LEVEL_KEYS)
        self.include = Patterns(values.pop("include", ()), self.directory)
        self.exclude = Patterns(values.pop("exclude", ()), self.directory)
        self.settings = Settings(path).merge_values(values)

    @classmethod
    def load(cls, directory: Path) -> SettingsFile | None:
        """Return the settings file in `directory`, or None if it has none."""
        for name in SETTINGS_FILES:
            path = directory / name
            if os.path.lexists(path) and (table := _read_table(path)) is not None:
                try:
                    settings_file = cls(path, _require_table(table, "[tool.svw]"))
                except InputError as error:
                    raise InputError(f"{path}: {error}") from None
                validate_pattern_limits(settings_file._list_patterns(), path)
                return settings_file
        return None

    def get_settings(self, path: Path) -> Settings:
        settings = self.settings
        for patterns, values in self._overrides:
            if patterns.match_path(path):
                settings = settings.merge_values(values)
        return settings._replace(off=True) if self.exclude.match_path(path) else settings

    def get_format(self, path: Path) -> str | None:
        """Return the format of the last entry of [formats] that matches `path`."""
        return next((format for patterns, format in reversed(self._formats) if patterns.match_path(path)), None)

    def _list_patterns(self) -> list[str]:
        groups = [self.include, self.exclude, *(patterns for patterns, _ in (*self._formats, *self._overrides))]
        return [line for patterns in groups for line in patterns.lines]

    def _parse_format(self, pattern: str, format: object) -> tuple[Patterns, str]:
        if isinstance(format, dict):  # TOML parses an unquoted name that contains a dot as a table.
            raise InputError('put the patterns of [formats] in quotes, as in "*.text" = "markdown"')
        if (name := str(format).lower()) not in FORMATS:
            raise InputError(format_unknown_name_error("format", str(format), FORMATS))
        if re.fullmatch(r"\.\w+", pattern):
            pattern = f"*{pattern}"  # A bare suffix.
        return Patterns(parse_values({"paths": [pattern]}, self.directory, {"paths"})["paths"], self.directory), name

    def _parse_override(self, table: Mapping[str, object]) -> tuple[Patterns, dict[str, Any]]:
        if top_level_keys := sorted(table.keys() & _TOP_LEVEL_KEYS - DOCUMENT_KEYS):
            raise InputError(f'"{top_level_keys[0]}" cannot differ by path; move it above the first [[overrides]]')
        values = parse_values(table, self.directory, DOCUMENT_KEYS | {"paths"})
        if "paths" not in values:
            raise InputError('each override needs a "paths" key, such as paths = ["blog/"]')
        return Patterns(values.pop("paths"), self.directory), values


def _read_table(path: Path) -> object:
    """Return the table of svw's settings, or None if the file has none."""
    content = read_project_file(path, MAX_SETTINGS_BYTES)
    is_pyproject = path.name == "pyproject.toml"
    if is_pyproject and b"svw" not in content.replace(b"\0", b"").lower():
        return None  # It configures only other tools, so its errors are not reported.
    text = decode_project_file(path, content)
    validate_token_count(path, content, rb"[.,=\[{]", "dots, commas, equals signs and opening brackets")
    try:
        if text.count(".") >= 32 and re.search(_DEEP_KEY, text):
            raise RecursionError
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    tools = document.get("tool")
    table = next((tools[name] for name in tools if name.lower() == "svw"), None) if isinstance(tools, dict) else None
    if is_pyproject or (table is not None and len(document) == 1):  # A table pasted from pyproject.toml works too.
        return table
    return document


def _require_table(value: object, header: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{header} must be a table")
    return value
