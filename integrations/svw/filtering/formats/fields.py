"""Extract the text of a field from a nested record, such as `doc.body` or a list of chat messages."""

import json
from typing import Any

from svwcore.errors import InputError

_MESSAGE_KEYS = ("content", "text", "value")  # Of a chat message, or of one part of its content.


def extract_text(record: dict[str, Any], field: str) -> str:
    """Return the strings at the dotted path `field`, as paragraphs. A list is traversed, or indexed by a number."""
    try:
        value = _resolve_path(record, field)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and (strings := _collect_strings(value)):
            return "\n\n".join(strings)
    except LookupError:
        raise InputError(f'no "{field}" in {list(record)!r:.200}; set the key with --field') from None
    except RecursionError:
        raise InputError(f'"{field}" is nested too deeply') from None
    hint = f"; set a nested key with --field {field}.KEY" if value and isinstance(value, dict | list) else ""
    raise InputError(f'"{field}" is {json.dumps(value, default=repr):.40}, not a string{hint}')


def _resolve_path(value: Any, path: str) -> Any:
    first_key, _, rest = path.partition(".")
    if isinstance(value, dict):
        if path in value:  # A key may itself contain dots.
            return value[path]
        return _resolve_path(value[first_key], rest)
    if not isinstance(value, list):
        raise KeyError(path)
    if first_key.removeprefix("-").isdecimal():
        return _resolve_path(value[int(first_key)], rest) if rest else value[int(first_key)]
    items = [item for item in value if isinstance(item, dict) and first_key in item]
    if not items:
        raise KeyError(path)
    return [_resolve_path(item, path) for item in items]


def _collect_strings(value: Any) -> list[str]:
    """Omit the items that have no text, such as a tool call or an image."""
    if isinstance(value, list):
        return [string for item in value for string in _collect_strings(item)]
    if isinstance(value, dict):
        return next(filter(None, (_collect_strings(value.get(key)) for key in _MESSAGE_KEYS)), [])
    return [value] if isinstance(value, str) else []
