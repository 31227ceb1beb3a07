"""The rules that name cues, the lexicon that finds them, and the edits that fix them."""

# Lazy, so that a document without findings never loads the lexicon.
lazy from svw.rules.catalog import RULES, Rule
lazy from svw.rules.edits import Match, apply_edits
lazy from svw.rules.matching import find_matches

__all__ = ["RULES", "Match", "Rule", "apply_edits", "find_matches"]
