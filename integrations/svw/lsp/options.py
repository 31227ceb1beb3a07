"""The settings that belong to an editor. Those that change findings belong to the project, in svw.toml."""

from typing import NamedTuple

from lsprotocol.types import DiagnosticSeverity

from svw.arguments import format_unknown_name_error
from svw.checking.findings import Severity
from svwcore.errors import InputError

SEVERITIES = {severity.name.lower(): severity for severity in DiagnosticSeverity}
MAX_DEBOUNCE_MILLISECONDS = 10_000


class Options(NamedTuple):
    severity: DiagnosticSeverity = DiagnosticSeverity.Information  # Of a finding that is an error.
    debounce: float = 150  # Milliseconds without an edit before a document is checked.

    def convert_severity(self, severity: Severity) -> DiagnosticSeverity:
        """Display a warning one level below an error. The protocol gives lower severities higher numbers."""
        if severity == "error":
            return self.severity
        return DiagnosticSeverity(min(self.severity + 1, DiagnosticSeverity.Hint))

    def merge_settings(self, settings: object) -> Options:
        """Return a copy with `settings` applied. They are at the top level or under "svw", among unrelated keys."""
        if isinstance(settings, dict):
            settings = settings.get("svw", settings)
        if not isinstance(settings, dict):
            return self
        defaults = {"severity": Options().severity.name, "debounce": Options().debounce}
        settings = settings | {name: value for name, value in defaults.items() if settings.get(name, value) is None}
        severity = str(settings.get("severity", self.severity.name)).lower()
        if severity not in SEVERITIES:
            raise InputError(format_unknown_name_error("severity", severity, SEVERITIES))
        debounce = settings.get("debounce", self.debounce)
        if not isinstance(debounce, int | float) or not 0 <= debounce <= MAX_DEBOUNCE_MILLISECONDS:
            raise InputError(f'"debounce" must be milliseconds from 0 to {MAX_DEBOUNCE_MILLISECONDS}, got {debounce!r}')
        return Options(SEVERITIES[severity], debounce)
