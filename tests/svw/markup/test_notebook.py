import pytest

from svw.markup import read_prose
from svwcore import InputError, LimitError

NOTEBOOK = r"""{
 "metadata": {"cells": [{"source": "no"}]},
 "cells": [
  {"cell_type": "code", "source": ["no"], "outputs": [{"text": "no"}]},
  {"metadata": {"source": "no"}, "cell_type": "markdown", "source": [
    "# «Title»\n",
    "\n",
    "«One \"\u00e9\"\r\n",
    "\ud83c\udf89 `a`.»"
  ]},
  {"cell_type": "raw", "source": "no"},
  {"cell_type": "markdown", "source": []},
  {"source": "«Two.»\n```\nunclosed", "cell_type": "markdown"},
  {"cell_type": "markdown", "source": "«Three.»"}
 ]
}"""


def test_read_prose_maps_markdown_cells_to_json_offsets(assert_prose_blocks):
    prose = assert_prose_blocks("notebook", NOTEBOOK, "Title", 'One "é" 🎉 §.', "Two.", "Three.")
    assert [prose.get_cell_number(block.start) for block in prose.blocks] == [2, 2, 5, 6]


def test_cell_number_is_none_outside_notebooks():
    assert read_prose("Text").get_cell_number(0) is None


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{"cells": [\n<<<<<<< HEAD', "not valid JSON.*line 2"),
        ('{"worksheets": []}', "format 4"),
        ("[]", "format 4"),
        ('{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1 must be a string or a list of strings"),
    ],
)
def test_read_prose_raises_on_invalid_notebook(source, cause):
    with pytest.raises(InputError, match=cause):
        read_prose(source, "notebook")


def test_read_prose_raises_on_deeply_nested_json():
    with pytest.raises(LimitError, match="nested too deeply"):
        read_prose("[" * 200_000, "notebook")
