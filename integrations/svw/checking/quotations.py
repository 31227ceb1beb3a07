"""The words of an explanation that its diagram shows as exempt."""

from svw.checking.ranges import Range
from svwcore.explanation import Explanation


def find_masked_tokens(explanation: Explanation, unquoted_text: str) -> list[Range]:
    """Return the tokens that are masked in `unquoted_text`, the explained text with its quotations masked."""
    return [
        (start, end) for start, end in explanation.tokens if unquoted_text[start:end] != explanation.text[start:end]
    ]
