import re

import pytest

from svw.markup import read_prose
from svwcore import PLACEHOLDER
from tools.fuzz.invariants import check_line_ends, check_ranges


@pytest.fixture(scope="session")
def assert_prose_blocks():
    """Return a function that asserts that the blocks of `marked` are exactly its «ranges», with any line ends.

    `texts` is their expected prose, with § for a placeholder. It defaults to the text between the marks.
    """

    def assert_blocks(format, marked, *texts, **options):
        source = re.sub("[«»]", "", marked)
        offsets = [mark.start() - index for index, mark in enumerate(re.finditer("[«»]", marked))]
        ranges = list(zip(offsets[::2], offsets[1::2], strict=True))
        prose = read_prose(source, format, **options)
        actual = [" ".join(prose.text[start:end].replace(PLACEHOLDER, "§").split()) for start, end, *_ in prose.blocks]
        assert actual == (list(texts) or [" ".join(source[start:end].split()) for start, end in ranges])
        assert [prose.get_source_range(block.start, block.end) for block in prose.blocks] == ranges
        check_ranges(prose)
        check_line_ends(prose)
        return prose

    return assert_blocks
