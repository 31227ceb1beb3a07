import pytest

CASES = {
    "paragraphs": ["«One\n  two *a*.»\n \n«Three.»"],
    "underlined title": ["«Title»\n=====\n«Text»\n\n-----"],
    "bullets": ["«Text:»\n- «One\n  two»\n2) «Three»"],
}


@pytest.mark.parametrize("case", CASES)
def test_read_prose_returns_marked_blocks(assert_prose_blocks, case):
    assert_prose_blocks("text", *CASES[case])


def test_read_prose_marks_quoted_mail(assert_prose_blocks):
    prose = assert_prose_blocks("text", "> «One\n> two»\n>\n> «Three»\n«Four»", "One two", "Three", "Four")
    assert [block.quoted for block in prose.blocks] == [True, True, False]
