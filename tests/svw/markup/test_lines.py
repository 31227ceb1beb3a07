from svw.markup import LineIndex

LINES = LineIndex("\ufeffa🎉\r\nb\u2028\x0cc\rd\n")


def test_line_index_counts_code_points_and_only_cr_and_lf():
    assert [LINES.get_position(offset) for offset in (0, 1, 3, 5, 8, 10, 12)] == [
        *[(1, 1), (1, 1), (1, 3)],
        *[(2, 1), (2, 4), (3, 1), (4, 1)],
    ]


def test_get_line_text_excludes_line_end():
    assert [LINES.get_line_text(line) for line in range(1, 6)] == ["a🎉", "b\u2028\x0cc", "d", "", ""]


def test_line_range_excludes_line_end_and_clamps_past_last_line():
    assert [LINES.get_line_range(line) for line in (1, 2, 9)] == [(1, 3), (5, 9), (12, 12)]
