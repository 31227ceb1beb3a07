from hypothesis import given
from hypothesis import strategies as st

from svw.filtering.segments import can_have_segments, split_documents, split_segments

PARTS = ["It is", "a", ".", "!", "?", "。", " ", "\n", "\r", "`", "```", "$", '"', "Mr", "1", "🎉", "http://a.b"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=10).map("".join)


@given(st.lists(TEXTS, max_size=5))
def test_split_documents_matches_separate_calls(texts):
    assert split_documents(texts) == list(map(split_segments, texts))


@given(TEXTS)
def test_can_have_segments_has_no_false_negative(text):
    assert can_have_segments(text) or len(split_segments(text)) <= 1
