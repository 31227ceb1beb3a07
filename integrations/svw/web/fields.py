"""Validation of the JSON object of a request."""

from collections.abc import Collection
from typing import Any

from svw.arguments import format_unknown_name_error
from svwcore.errors import InputError

type Json = dict[str, Any]

# The accepted types of each request field, and their description in an error message.
_FIELD_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(("text", "model", "label", "format"), ((str,), "a string")),
    **dict.fromkeys(("numbers", "verbatim"), ((bool,), "true or false")),
    **dict.fromkeys(("start", "width"), ((int,), "an integer")),
    "texts": ((list,), "a list of one or two strings"),
    "unquoted": ((list,), "a list with a string or null for each text"),
    "threshold": ((int, float), "a number"),
}


def parse_fields(request: object, required: Collection[str], optional: Collection[str]) -> Json:
    """Validate `request` and return its non-null fields."""
    fields = request if isinstance(request, dict) else {}
    for name in required:
        if fields.get(name) is None:
            raise InputError(f'expected a JSON object with "{name}"')
    for name, value in fields.items():
        if name not in required and name not in optional:
            raise InputError(format_unknown_name_error("field", name, (*required, *optional)))
        types, description = _FIELD_TYPES[name]
        if value is not None and type(value) not in types:
            raise InputError(f'"{name}" must be {description}, got {type(value).__name__}')
    if "texts" in fields and [type(text) for text in fields["texts"]] not in ([str], [str, str]):
        raise InputError(f'"texts" must be {_FIELD_TYPES["texts"][1]}')
    if (unquoted := fields.get("unquoted")) is not None and not _is_parallel_list(unquoted, fields["texts"]):
        raise InputError(f'"unquoted" must be {_FIELD_TYPES["unquoted"][1]}')
    return {name: value for name, value in fields.items() if value is not None}


def _is_parallel_list(values: list[object], texts: list[str]) -> bool:
    return len(values) == len(texts) and all(isinstance(value, str | None) for value in values)
