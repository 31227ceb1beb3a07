import pytest

CASES = {
    "page": ["<!DOCTYPE html><title>«Title»</title><style>a {}</style><H1>«One»</H1><p>«Two»<p>«Three»"],
    "inline": ['<p>«A <a href="a>b">link</a>,<br>&eacute;&#x41; &amp b.»</p>', "A link, éA &amp b."],
    "blank lines": ["<p>«One\n\n  two.»</p>"],
    "code": ["<p>«Run <code>a <b>b</b></code>.»</p><pre>\nc\n</pre><textarea>d</textarea>", "Run §."],
    "script": ["<script>a = '<p>b</p> {{'</script><p>«c }}»</p>"],
    "graphics and math": ["<p>«A <svg><text>b</text></svg> <math>c</math> \\(d^2\\).»", "A § § §."],
    "lists and tables": ["<ul><li>«a»<li>«b»</ul><table><tr><td>«c»<td>«d»</table>"],
    "comments": ["<!-- <p>a</p> --><![CDATA[b]]><?c d?>«Text»"],
    "templates": ["---\na: b\n---\n{% if a < b %}<p>«Hi {{ c }} <%= d %>.»</p>{# e #}{% endif %}", "Hi § §."],
    "bare signs": ["«a < b & c»"],
    "unclosed tag": ["«Text»<a href='"],
    "huge character number": ["«&#" + "9" * 5000 + ";»"],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("html", *CASES[case])


def test_read_prose_sets_block_kind_and_quoted(assert_prose_blocks):
    prose = assert_prose_blocks("html", "<h2>«a»</h2><blockquote><li>«b»</li></blockquote><td>«c»")
    assert [block[2:] for block in prose.blocks] == [("heading", False), ("item", True), ("cell", False)]
