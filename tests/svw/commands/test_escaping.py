"""No output format may pass users' text on as a command to a terminal or a CI runner."""

import re

import pytest

from svw.reports import FORMATS

PAYLOAD = "##[error]a ##vso[task.complete] ##teamcity[x]"
SENTENCE = f"Yeah, we're gonna {PAYLOAD} \x1b[2J wing it."
COMMANDS = [
    *(f"check a.txt --format {name}" for name in FORMATS),
    *(f"explain - --format {name}" for name in ("text", "json", "svg", "html")),
    *(f"{name} --format {format}" for name in ("eval a.svw a.csv", "inspect a.svw") for format in ("text", "json")),
    *(f"compare a.csv --methods logistic --format {name}" for name in ("text", "json")),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_output_contains_no_control_sequence(svw, project, command):
    rows = [f"{text} {index},{label}" for index in range(20) for text, label in [("red", PAYLOAD), ("blue", "b")]]
    project.write({"a.txt": SENTENCE, "a.csv": "\n".join(["text,label", *rows, f"red {PAYLOAD},b"])})
    assert svw("train a.csv -o a.svw").code == 0
    result = svw(command, stdin=SENTENCE.encode())
    assert result.code in (0, 1)
    assert not re.search(r"##\w*\[|\x1b", result.out + result.err)
