import pytest

CASES = {
    "titles": ["=====\n«Title»\n=====\n\n«Section»\n-------\n\n«One\ntwo.»\n\n----\n"],
    "inline": ["«A *b* **c** ``d`` `e` |f| [1]_ g_ \\*.»", "A b c § § § g *."],
    "links": ["«See `the site <https://a.b>`_, `a name`_ and `<https://c.d>`__.»", "See the site, a name and §."],
    "roles": ["«A :ref:`b\\* <c>` :py:func:`d` :own:`e` :math:`f <g>`.»", "A b* § § §."],
    "not markup": ["«2 * 3 * 4, snake_case and a|b.»"],
    "lists": ["- «One\n  two.»\n\n  #. «Three»\n  #. «Four»\n\n(a) «Five»"],
    "initial is not an enumerator": ["«A. Turing wrote\nthis.»"],
    "definitions": ["«Term»\n   «Meaning.»"],
    "fields": [":param a: «One\n   two.»\n:type a: list of int\n:orphan:"],
    "options": ["-a, --all  «Everything.»"],
    "line block": ["| «One»\n| «Two»"],
    "literal blocks": ["«Run:»:\n\n   a\n\n   b\n\n«Or» ::\n\n> c\n\n::\n\n\td\n\n«End»"],
    "literal block in an item": ["- «Run:»:\n\n     a\n\n  «Text»"],
    "doctest": [">>> a\nb\n\n«Text»"],
    "comments and targets": [".. a\n   b\n\n.. _c: https://d.e\n.. |f| image:: g\n\n«Text»"],
    "footnote": [".. [#a] «One\n   two.»"],
    "admonition": [".. note:: «One\n   two.»\n\n   «Three.»"],
    "version note": [".. versionadded:: 3.1 «One.»\n\n.. deprecated:: 2\n   «Two.»"],
    "titled directive": [".. admonition:: «Title»\n   :class: a\n\n   «Text.»"],
    "signature": [".. function:: f(a,\n      b)\n   :noindex:\n\n   «Text.»"],
    "custom directive": [".. own::\n   «One.»\n\n.. other:: «This is a whole sentence.»"],
    "code directives": [".. code-block:: c\n\n   a\n\n.. math:: b\n\n.. toctree::\n\n   c\n\n.. console::\n\n   d"],
    "figure": [".. figure:: a.png\n   :alt: b\n\n   «Caption.»"],
    "grid table": ["+-----+---+\n| «One» | «b» |\n+=====+===+\n| «Spanning»|\n+-----+---+"],
    "grid cell of two lines": ["+-----+\n| «One |\n| two» |\n+-----+", "One two"],
    "grid with wide characters": ["+------+---+\n| «日本» | «b» |\n+------+---+"],
    "simple table": ["===  ===\n«a»    «b»\n===  ===\n«c»    «One\n     two»\n===  ===\n\n«Text»"],
    "list table": [".. list-table::\n   :widths: 1\n\n   * - «a»\n     - «b»"],
    "csv table": ['.. csv-table:: «Title»\n   :widths: 1\n\n   «a», "«b, c»"'],
    "jinja": ["«Version {{ release }}.»", "Version §."],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("rst", *CASES[case])


def test_read_prose_sets_block_kind_and_quoted(assert_prose_blocks):
    prose = assert_prose_blocks("rst", "«a»\n=\n\n«b»\n\n   «c»\n\n- «d»\n\n.. epigraph::\n\n   «e»\n\n«f»")
    assert [block.kind for block in prose.blocks[:4]] == ["heading", "paragraph", "paragraph", "item"]
    assert [prose.text[block.start] for block in prose.blocks if block.quoted] == ["c", "e"]


def test_code_directives_excludes_custom_directive(assert_prose_blocks):
    assert_prose_blocks("rst", ".. session::\n\n   «ls»")
    assert_prose_blocks("rst", ".. Session::\n\n   ls", code_directives=["session"])
