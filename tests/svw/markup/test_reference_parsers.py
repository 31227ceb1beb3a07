"""The scanners extract the same words as docutils and Asciidoctor."""

import shutil

import pytest

from svw.markup import read_prose
from tools.compare_parsers import count_words, extract_asciidoctor_prose, extract_docutils_prose

RST = """\
Title words
===========

Plain *stressed* ``literal`` :ref:`label <target>` `link <https://example.org>`_ text::

   hidden code

.. hidden comment

.. note:: Noted
   twice.

.. code-block:: python

   hidden()

+-------+--------+
| left  | - item |
|       | - more |
+-------+--------+
"""
ASCIIDOC = """\
== Title words
:hidden: setting

Plain *stressed* `literal` https://example.org[label] text.
// hidden comment

NOTE: Noted
twice.

----
hidden()
----

[cols="1,m,a"]
|===
|left |hidden |
* item
* more
|===
"""
COMMON_WORDS = "Title words Plain stressed label text Noted twice left item more"


def test_rst_scanner_matches_docutils():
    assert (
        count_words(read_prose(RST, "rst").text)
        == count_words(extract_docutils_prose(RST))
        == count_words(f"{COMMON_WORDS} link")
    )


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("asciidoctor"), reason="needs Asciidoctor")
def test_asciidoc_scanner_matches_asciidoctor():
    assert (
        count_words(read_prose(ASCIIDOC, "asciidoc").text)
        == count_words(extract_asciidoctor_prose(ASCIIDOC))
        == count_words(COMMON_WORDS)
    )
