import pytest

from svw.web.detection import infer_format


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It runs. Note: it is slow.", None),
        ("Note: it is slow.\n\nIt runs.", None),
        ("---\nTitle: Jobs\nAuthor: Team\n---\n\nIt runs.", None),
        ("# Jobs\n\nIt runs.", "markdown"),
        ("Write `\\section{A}`:\n\n```tex\n\\begin{a}\n\\end{a}\n\\emph{b}\n```\n", "markdown"),
        ("# Sums\n\nSee [it](a.md).\n\n$$\\begin{aligned}x\\end{aligned}$$\n", "markdown"),
        ("# Sums\n\n$$\n\\begin{aligned}x\\end{aligned}\\label{a}\n$$\n", "markdown"),
        ('<p align="center">Logo</p>\n\n# Jobs\n', "markdown"),
        ("import Tabs from '@theme/Tabs';\n\n# Jobs\n", "mdx"),
        ("% A draft\n\\documentclass{article}\n", "latex"),
        ("Jobs\r\n====\r\n\r\nRun it::\r\n\r\n  make\r\n", "rst"),
        ("Call :func:`run`.", "rst"),
        ("= Jobs\n\nIt runs.", "asciidoc"),
        ("== Jobs\n\n[source,sh]\n----\n# Build\n----\n\n== More\n", "asciidoc"),
        ("\ufeff<!DOCTYPE html>\n<title>Jobs</title>", "html"),
        ("<h1>Jobs</h1><p>It runs.</p>", "html"),
        ('{\n "cells": []}', "notebook"),
        ('# Licence\n"""Jobs."""\n', "python"),
        ("1\n00:00:01,000 --> 00:00:02,000\nIt runs.\n", "transcript"),
        ("Dr. Smith: It runs\nand stops\nSpeaker 2: Yes\n", "transcript"),
        ("[00:01] It runs\n[00:04] It stops\n", "transcript"),
    ],
)
def test_infer_format(text, expected):
    assert infer_format(text) == expected
