import pytest

from svw.markup import python, read_prose
from svwcore import InputError, LimitError

CASES = {
    "docstrings": [
        '"""«Module.»"""\nimport a\n"not one"\nclass B:\n    \'«Class.»\'\n    c = "no"\n    "«Attribute.»"\n'
        '    async def d(self):\n        r"""«One\n        two.»\n        """\n        print("no")  # no\n'
    ],
    "nested": ['if a:\n    pass\nelse:\n    def b(): "«Text.»"'],
    "wide characters before": ['def é(a="🎉"): "«Ünï.»"'],
    "escapes": ['"""«A\\tb \\"c\\" \\N{BULLET} \\\nd.»"""', 'A b "c" • d.'],
    "joined literals": ['("«One "  # a\n "two.»")', "One two."],
    "bytes and f-strings": ['def a(): b"no"\ndef c(): f"no {a}"'],
    "doctest": ['"""«Text.»\n\n>>> a()\nb\n\n```\nc\n\nd\n```\n"""'],
    "sphinx": ['"""«Text.»\n:param a: «One.»\n:type a: list of int\n:returns: «Two.»\n"""'],
    "google": [
        'def f():\n    """«Text.»\n\n    Args:\n        a (list of int): «One\n            two.»\n'
        '        *b: «Three.»\n\n    Example:\n        f(1)\n    """'
    ],
    "numpy": ['"""«Text.»\n\nParameters\n----------\na, b : list of int\n    «One.»\n\n«Notes»\n-----\n«Two.»\n"""'],
    "epytext": ['"""\n@param a: «One.»\n@type a: int\n"""'],
    "signature": ['"""f(a, b) -> int\n\n«Text.»"""'],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("python", *CASES[case])


@pytest.mark.filterwarnings("error")
def test_read_prose_does_not_warn_on_unknown_escape(assert_prose_blocks):
    assert_prose_blocks("python", '"«Text.»"\na = "\\d"')


@pytest.mark.parametrize(("source", "cause"), [("a = 1\ndef b(:", "line 2"), ("a\0", "null bytes")])
def test_read_prose_reports_syntax_error(source, cause):
    with pytest.raises(InputError, match=cause):
        read_prose(source, "python")


def test_read_prose_raises_past_size_limit():
    with pytest.raises(LimitError, match="has 5,000,001 characters; the limit is 5,000,000"):
        read_prose("#" * (python.MAX_PYTHON_CHARACTERS + 1), "python")


def test_read_prose_raises_on_deeply_nested_code():
    with pytest.raises(LimitError, match="nested too deeply"):
        read_prose("-" * 100_000 + "1", "python")


@pytest.mark.filterwarnings("error")
def test_read_prose_emits_no_syntax_warning():
    assert read_prose('"""Sums \\d."""\nx = 1if y else 2\n', "python").text.startswith("Sums")


@pytest.mark.parametrize(
    "statement",
    ["a = [\n 'é)', # (\n {1: '''\n]'''}, '🎉']", "from b import (c,\n  ddddddddd)", "a = f'{b['(']}' + c(1)"],
)
def test_blanking_long_literals_preserves_docstrings(assert_prose_blocks, monkeypatch, statement):
    monkeypatch.setattr(python, "_MAX_BRACKETED_CHARACTERS", 5)
    assert_prose_blocks("python", f'("«Module.»"\n)\n{statement}; b = ["é", 1, 2]; "«Attribute.»"\n')
