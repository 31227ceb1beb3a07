"""The format that a Sphinx project assigns to .txt files. Its conf.py is parsed, never executed."""

import ast
import warnings
from pathlib import Path

from svw.workspace.files import MAX_SETTINGS_BYTES, read_project_file, validate_token_count
from svwcore.errors import InputError


def read_txt_format(conf_path: Path) -> str | None:
    try:
        content = read_project_file(conf_path, MAX_SETTINGS_BYTES)
    except OSError, InputError:
        return None  # Any program may have a conf.py.
    if b"source_suffix" not in content or b".txt" not in content:
        return None
    validate_token_count(conf_path, content, rb"\w+|\S", "words and symbols")
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as a SyntaxWarning for an invalid escape.
            module = ast.parse(content)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None  # Sphinx could not load it either.
    for statement in ast.walk(module):
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr):
            nodes = list(ast.walk(statement))
            names = {node.id for node in nodes if isinstance(node, ast.Name)}
            if "source_suffix" in names and any(_is_constant(node, ".txt") for node in nodes):
                return "markdown" if any(map(_maps_txt_to_markdown, nodes)) else "rst"
    return None


def _maps_txt_to_markdown(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Subscript):
        return _is_constant(target.slice, ".txt") and _is_constant(node.value, "markdown")
    entries = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
    return any(_is_constant(key, ".txt") and _is_constant(value, "markdown") for key, value in entries)


def _is_constant(node: ast.AST | None, value: str) -> bool:
    return isinstance(node, ast.Constant) and node.value == value
