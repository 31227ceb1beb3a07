"""Adds a phrase to `allow` in a settings file, preserving its comments, layout and line endings."""

from pathlib import Path
from typing import Any

lazy import tomlkit

from svw.workspace.files import MAX_SETTINGS_BYTES, decode_project_file, read_project_file
from svw.workspace.settings import parse_values
from svwcore.atomic import write_atomically
from svwcore.errors import InputError


def allow_phrase(path: Path, phrase: str) -> None:
    content = read_project_file(path, MAX_SETTINGS_BYTES) if path.exists() else b""
    text = decode_project_file(path, content)
    has_crlf = text.count("\r\n") == text.count("\n") > 0
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n") if has_crlf else text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    tools: Any = document.get("tool", {})
    table = next((tools[name] for name in tools if name.lower() == "svw"), document)
    allowed_phrases = table.get("allow", [])
    if phrase in allowed_phrases:
        return
    parse_values({"allow": [*allowed_phrases, phrase]}, path.parent, {"allow"})  # Never write invalid settings.
    if "allow" in table:
        allowed_phrases.append(phrase)
    else:
        table["allow"] = [phrase]
    text = document.as_string().replace("\n", "\r\n") if has_crlf else document.as_string()
    write_atomically(path, text.encode("utf-8-sig" if content.startswith(b"\xef\xbb\xbf") else "utf-8"))
