"""Converts URIs to local paths. The conversion in pygls mishandles `localhost`, and names that are not UTF-8."""

import re
from pathlib import Path


def parse_file_uri(uri: str) -> Path | None:
    """Return the path of `uri`, or None if it is not a local file."""
    try:
        return Path.from_uri(re.sub("%3[Aa]", ":", uri))  # VS Code escapes the colon of a drive.
    except ValueError:
        return None
