import pytest

CASES = {
    "header": ["= «Title»\nAn Author\nv1.0\n:toc: left\n:a: b \\\n  c\n\n«Text»"],
    "sections": ["[[a]]\n== «One» ==\n\n«Two»\n---\n\n.«Caption»\n«Text»"],
    "inline": ["«A *b* __c__ `d` +e+ {f} #g# snake_case&amp;.»", "A b c § § § g snake_case&."],
    "quotes": ["«\"`a`\" and ``b'' or `c`.»", '"a" and "b" or §.'],
    "links": ["«See https://a.b[the site^], xref:c.adoc[], <<d,e>> and kbd:[F1].»", "See the site, §, e and §."],
    "footnote": ["«One.»footnote:[«Two.»]"],
    "lists": ["* «One\ntwo.»\n** [x] «Three»\n+\n«Four»\n\n. «Five»"],
    "descriptions": ["«Term»:: «One.»\n«Other» ::\n  «Two.»"],
    "admonitions": ["NOTE: «One.»\n\n[TIP]\n====\n«Two.»\n\n****\n«Three.»\n****\n===="],
    "code": ["[source,c]\n----\na\n\nb\n----\n<1> «Callout»\n\n....\nc\n....\n\n d\n\n[source]\ne\n\n```c\nf\n```"],
    "math, verse and passthrough": ["[stem]\n++++\na\n++++\n\n[verse]\nb\n\n«Let stem:[c] be.»", "Let § be."],
    "comments": ["// a\n\n////\nb\n////\n\n«One\n// c\ntwo»", "One two"],
    "block macros": ["image::a.png[b]\n\ninclude::c.adoc[]\n\nifdef::d[]\n«Text»\nendif::[]"],
    "table": ["|===\n|«a» |«b \\| c»\n\n2+|«d»\nm|e a|\n* «f»\n* «g»\n|===", "a", "b | c", "d", "f", "g"],
    "column styles": ['[cols="1,2*m"]\n|===\n|«a» |b |c\n|«d» |e d|«f»\n|===\n\n|===\n|«g» |«h»\n|==='],
    "comment in a table": ["|===\n|«a»\n//|b\n|\n// c\n|«d»\n|==="],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("asciidoc", *CASES[case])


def test_read_prose_sets_block_kind_and_quoted(assert_prose_blocks):
    prose = assert_prose_blocks("asciidoc", "== «a»\n\n* «b»\n\n____\n«c»\n____\n\n[quote,X]\n«d»\n\n|===\n|«e»\n|===")
    assert [block.kind for block in prose.blocks] == ["heading", "item", "paragraph", "paragraph", "cell"]
    assert [prose.text[block.start] for block in prose.blocks if block.quoted] == ["c", "d"]
