"""Find and fix spoken-style sentences in documents: `svw.Checker().check(text)`."""

# Importing this package must not import numpy: the command first sets the BLAS thread count.
lazy from svw.checking.checker import Checker
lazy from svw.checking.findings import (
    Cue,
    DocumentWarning,
    Edit,
    FileResult,
    Finding,
    Fix,
    Rewrite,
    Sentence,
    Severity,
    Span,
    Status,
)
lazy from svw.checking.style import DenyMessage, RuleLevel
lazy from svw.checking.usage import Usage
lazy from svw.rules.catalog import RULES, Rule

__all__ = [
    "RULES",
    "Checker",
    "Cue",
    "DenyMessage",
    "DocumentWarning",
    "Edit",
    "FileResult",
    "Finding",
    "Fix",
    "Rewrite",
    "Rule",
    "RuleLevel",
    "Sentence",
    "Severity",
    "Span",
    "Status",
    "Usage",
]
