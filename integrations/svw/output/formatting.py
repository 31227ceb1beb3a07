"""Format counts, sizes, paths and users' text for a terminal or a CI log."""

from svwcore.text.escaping import escape_terminal


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.2%}"


def format_size(byte_count: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if byte_count >= scale:
            return f"{byte_count / scale:.1f} {unit}"
    return f"{byte_count:.0f} B"


def format_path(path: str) -> str:
    """Return `path` on one line that does not start with `::`, the prefix of a GitHub Actions command."""
    escaped = escape_terminal(path).replace("\n", "\ufffd")
    return f"./{escaped}" if escaped.lstrip().startswith("::") else escaped


def format_line(text: str, max_length: int = 200) -> str:
    """Return `text` on one escaped line of at most `max_length` characters, quoted if it starts with `::`."""
    line = escape_terminal(" ".join(text[: 4 * max_length].split()))
    line = f"'{line}'" if line.startswith("::") else line
    return line if len(line) <= max_length else f"{line[: max_length - 1]}…"
