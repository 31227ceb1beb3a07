"""Readers that extract the prose of a document and map its offsets back to the source."""

from svw.markup.formats import FORMATS, detect_format, read_prose
from svw.markup.lines import LineIndex
from svw.markup.prose import Block, Comment, MarkupWarning, Prose

__all__ = ["FORMATS", "Block", "Comment", "LineIndex", "MarkupWarning", "Prose", "detect_format", "read_prose"]
