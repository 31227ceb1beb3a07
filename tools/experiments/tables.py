"""Markdown tables, printed a row at a time because a row may take minutes."""


def print_header(*column_names: str) -> None:
    """Print a header whose first column is left-aligned, and the others right-aligned."""
    print()
    print_row(*column_names)
    print("|---|" + "--:|" * (len(column_names) - 1))


def print_row(*cells: object, digits: int = 3) -> None:
    texts = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)
