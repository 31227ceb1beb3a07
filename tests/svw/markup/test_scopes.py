"""`Comment.scope_end` includes the entire construct after a comment, and nothing else."""

import pytest

from svw.markup import read_prose

COMMENTS = {"rst": ".. svw ignore", "asciidoc": "// svw ignore", "latex": "% svw ignore", "python": "# svw ignore"}
# § is the comment. Each word "in" is in its scope, and each word "out" is not.
SOURCES = {
    "markdown": [
        "out\n\n§\nin\n\nout",
        "§\n<!-- a -->\n\n# in\nout",
        "§\n- in\n  - in\n\n  in\n- in\n\nout",
        "§\n1. in\n2. in\n# out",
        "- out\n  §\n- in\n- out",
        "- out\n§\n- in\n- out",
        "§\nin | in\n-|-\nin | in\n\nout",
        "§\n> in\n>\n> in\n\nout",
        "> §\n> in\n>\n> out",
        "§\n~~~\nx\n~~~\nout",
        "§\n\n    x\n\nout",
        "§\n$$\nx\n$$\nout",
        "§\n````{note}\nin\n\nin\n````\nout",
        '§\n!!! note "in"\n\n    in\n\n!!! tip\n\n    out',
        "§\n::::tip in\n:::note\nin\n:::\nin\n::::\nout",
        "§\n{{% hint %}}\nin\n\nin\n{{% /hint %}}\n\nout",
        "§\n<details><summary>in</summary>\n\nin\n\n</details>\n\nout",
        "§\n<b>in</b> in in\n\nout",
        "§\n<pre>x</pre>\n\nout",
    ],
    "mdx": ["{/* svw ignore */}\n\n<Tabs>\n  <Tab>in</Tab>\n\n  <Tab>in</Tab>\n</Tabs>\n\nout"],
    "html": [
        "§\n<ul><li>in<ul><li>in</ul><li>in</ul><p>out",
        "§\n<p>in<p>out</p>",
        "<p>out</p>§<ul><li>in<li>in</ul>out",
    ],
    "rst": [
        "§\n\n.. a\n\nin\n\n.. b\n\nout",
        "§\n\n- in\n- in\n\nout",
        "- §\n\n  in\n\n- out",
        "§\n\n.. note:: in\n\n   in\n\nout",
        "§\n\n.. code::\n\n   x\n\nout",
        "§\n\n==  ==\nin  in\n==  ==\n\nout",
    ],
    "asciidoc": [
        "§\n* in\n* in\n\nout",
        "* out\n§\n* in\n* out",
        "§\n[source]\n----\nx\n----\nout",
        "§\n.in\n[NOTE]\n====\nin\n\nin\n====\nout",
        "§\n|===\n|in |in\n|===\nout",
    ],
    "latex": [
        "§\n\\begin{itemize}\\item in\\item in\\end{itemize}\nout",
        "§\n\\begin{verbatim}x\\end{verbatim}\nout",
    ],
    "python": [
        '§\n@a\ndef f():\n    """in\n\n    in\n    """\ndef g(): "out"',
        '"out"\ndef f():  §\n    "in"',
        '§\nimport a\ndef f(): "out"',
        '§\n# A comment.\n"""in\n\nin"""\nclass A: "out"',
    ],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("format", "source"), [(format, source) for format in SOURCES for source in SOURCES[format]])
def test_scope_contains_next_construct(format, source, line_end):
    prose = read_prose(source.replace("§", COMMENTS.get(format, "<!-- svw ignore -->")).replace("\n", line_end), format)
    (comment,) = prose.comments
    assert not comment.is_inline
    assert prose.text[comment.prose_offset : comment.scope_end].split() == ["in"] * prose.text.count("in")
    assert prose.text.count("out") == source.count("out")
