"""The Compare view in real browsers."""

import pytest

from tests.svw.web.drivers import wait_until

pytestmark = pytest.mark.slow


def compare_texts(tool, first, second):
    tool.click("[value=compare]")
    tool.paste_text(first, "#first")
    tool.paste_text(second, "#second")


def test_compare_ranks_saturated_wordings_and_names_the_words(tool):
    compare_texts(tool, "Wow, it is gonna be cool.", "Yeah, wow, it is gonna be cool.")
    tool.expect_texts("#verdict", "A is more formal")
    tool.expect_texts(".words", "More spoken because of Yeah")
    wait_until(lambda: [text.split(":")[0] for text in tool.get_texts(".wording img")], ["spoken, 95%"] * 2)
    assert tool.fits_viewport()
    tool.reload()
    tool.expect_texts("#verdict", "A is more formal")


def test_compare_does_not_rank_close_wordings(tool):
    compare_texts(tool, "It is cool.", "It is gonna run.")
    tool.expect_texts("#verdict", "Too close to call")
    tool.expect_texts(".words")
    tool.paste_text("", "#second")
    tool.expect_texts("#verdict", "Type two wordings to compare them")


@pytest.mark.parametrize("text", ["Run <code>wow cool</code> first.", "Run \\verb|wow cool| first."])
def test_compare_reads_markup_as_the_document_does(tool, text):
    tool.paste_text(text)
    tool.expect_texts("#headline", "No findings")
    compare_texts(tool, text, "It is cool.")
    assert tool.get_texts(".wording .verdict")[0] == "This wording passes"
