"""The JSON endpoints of the web tool, independent of HTTP."""

from collections.abc import Callable
from uuid import uuid4

from svw.checking.checker import Checker
from svw.checking.document import Document
from svw.checking.explaining import explain_text
from svw.checking.masking import find_exempt_quotations
from svw.checking.quotations import find_masked_tokens
from svw.markup import FORMATS
from svw.markup.comments import find_ignore_insertions
from svw.rules import RULES
from svw.web.comparison import compare_explanations
from svw.web.detection import infer_format
from svw.web.fields import Json, parse_fields
from svw.web.models import ModelRegistry
from svw.web.sentences import serialize_sentences
from svw.workspace.settings import Settings
from svwcore.errors import InputError, LimitError
from svwcore.explanation import Explanation
from svwcore.render.breakdown import ScoreBreakdown
from svwcore.render.svg import DEFAULT_WIDTH, render_breakdown

MAX_SENTENCES = 50_000
DEFAULT_FORMAT = "markdown"
AUTOMATIC_FORMAT = "auto"
_CHECK_OPTIONS = ("model", "label", "threshold", "format")


class Api:
    """Thread-safe."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models = ModelRegistry(settings)
        self.endpoints: dict[str, Callable[[object], Json]] = {
            "check": self.check_text,
            "explain": self.explain_texts,
            "compare": self.compare_texts,
            "ignore": self.find_ignore_edits,
        }

    def list_models(self) -> Json:
        return {
            "models": self._models.describe_models(),
            "formats": list(FORMATS),
            "suffixes": {name: format.suffixes[0] for name, format in FORMATS.items()},
            "rules": {name: rule.summary for name, rule in RULES.items()},
            "instance": uuid4().hex,  # Tells an open page that the server has restarted, perhaps with other settings.
        }

    def check_text(self, request: object) -> Json:
        fields = parse_fields(request, ["text"], _CHECK_OPTIONS)
        checker, inferred_format = self._models.get_checker(fields), infer_format(fields["text"])
        document = _classify_text(checker, fields["text"], _choose_format(fields, inferred_format))
        (result,) = checker.build_results([document], rewrites=True)
        return {
            "sentences": serialize_sentences(document, result.findings),
            "warnings": [{"message": message, "line": span.line} for message, span in result.warnings],
            "format": document.prose.format,
            "inferred_format": inferred_format,
        }

    def explain_texts(self, request: object) -> Json:
        fields = parse_fields(request, ["texts"], ("model", "label", "verbatim", "unquoted", "numbers", "width"))
        model = self._models.get_checker(fields).model
        allow = () if fields.get("verbatim") else self._settings.allow
        explanations = [explain_text(model, text, fields.get("label"), allow) for text in fields["texts"]]
        unquoted_texts = fields.get("unquoted", [None] * len(explanations))
        breakdowns = list(map(self._create_breakdown, explanations, unquoted_texts, strict=True))
        scale = max(breakdown.max_weight for breakdown in breakdowns)
        numbers, width = fields.get("numbers", False), fields.get("width", DEFAULT_WIDTH)
        return {
            "explanations": [
                {**explanation.to_dict(), "svg": render_breakdown(breakdown, numbers, width, scale)}
                for explanation, breakdown in zip(explanations, breakdowns, strict=True)
            ]
        }

    def _create_breakdown(self, explanation: Explanation, unquoted_text: str | None) -> ScoreBreakdown:
        """A quotation may start or end in another sentence, so only `unquoted_text` from a check reveals all."""
        if unquoted_text is not None:
            return ScoreBreakdown(explanation, find_masked_tokens(explanation, unquoted_text))
        return ScoreBreakdown(explanation, [] if self._settings.quotes else find_exempt_quotations(explanation.text))

    def compare_texts(self, request: object) -> Json:
        """Check each text as a document, and compare the sentence of each that has the most evidence for the label."""
        fields = parse_fields(request, ["texts"], _CHECK_OPTIONS)
        checker = self._models.get_checker(fields)
        format = _choose_format(fields, infer_format("\n\n".join(fields["texts"])))
        sentences = [_find_top_sentence(checker, text, format) for text in fields["texts"]]
        explanations = [explain_text(checker.model, item["prose"], str(checker.label)) for item in sentences if item]
        if len(explanations) < 2:
            return {"sentences": sentences, "comparison": None}
        return {
            "sentences": sentences,
            "comparison": compare_explanations(explanations[0], explanations[1], checker.model),
        }

    def find_ignore_edits(self, request: object) -> Json:
        """Return the edits that add an `svw ignore` comment to the sentence at the offset `start`."""
        fields = parse_fields(request, ["text", "start"], ["format"])
        format = _choose_format(fields, infer_format(fields["text"]))
        document = _classify_text(self._models.get_checker(fields), fields["text"], format)
        for prose_range in document.sentence_ranges:
            if document.prose.get_source_range(*prose_range)[0] == fields["start"]:
                insertions = find_ignore_insertions(document.prose, *prose_range)
                return {"edits": [{"start": offset, "end": offset, "replacement": text} for offset, text in insertions]}
        raise InputError(f'no sentence has "start" {fields["start"]}')


def _choose_format(fields: Json, inferred_format: str | None) -> str:
    format: str = fields.get("format", DEFAULT_FORMAT)
    return (inferred_format or DEFAULT_FORMAT) if format == AUTOMATIC_FORMAT else format


def _classify_text(checker: Checker, text: str, format: str) -> Document:
    (document,) = checker.classify_documents([("", checker.read_document(text, format))])
    if (sentence_count := len(document.sentence_ranges)) > MAX_SENTENCES:
        raise LimitError(f"the text has {sentence_count:,} sentences; the limit is {MAX_SENTENCES:,}")
    return document


def _find_top_sentence(checker: Checker, text: str, format: str) -> Json | None:
    document = _classify_text(checker, text, format)
    (result,) = checker.build_results([document], rewrites=True)
    sentences = serialize_sentences(document, result.findings)
    return max(sentences, key=lambda item: (item["status"] == "flagged", item["probability"]), default=None)
