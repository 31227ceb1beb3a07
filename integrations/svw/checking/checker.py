"""The pipeline that every interface shares: read, split, score, exempt, explain, fix."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
lazy from copy import copy

from svw.arguments import DEFAULT_LABEL, resolve_class_index
from svw.checking.document import Document
from svw.checking.exempting import Exempter
from svw.checking.explaining import Policy, build_findings
from svw.checking.findings import FileResult, Finding, Sentence
from svw.checking.scoring import Scorer
from svw.checking.style import DenyMessage, HouseStyle, RuleLevel
from svw.markup import Prose, read_prose
from svwcore.decision import Label
from svwcore.errors import InputError, LimitError, TextTypeError
from svwcore.loading import load
from svwcore.model import Model
from svwcore.text.batches import iter_validated_blocks
from svwcore.text.sentences import split_sentences
lazy from svw.checking.fixing import attach_rewrites, find_fixes
lazy from svw.checking.usage import Usage, find_unused_directives, find_used_phrases
lazy from svw.rules import Match, apply_edits

MAX_FINDINGS = 100_000  # Per document. Each takes about 10 KB.
MAX_FIX_PASSES = 20  # Each pass improves the sentences that it edits, so two or three reach a fixed point.


class Checker:
    """Flag the sentences whose probability of `label` reaches `threshold`. Reusable and thread-safe.

    `model` is a bundled model's name, a file or a `Model`, and `threshold` defaults to the model's. Phrases in
    `allow` are masked. Block quotes and quoted speech are exempt unless `quotes` is true. The bodies of
    `code_directives` are code, and the values of the `front_matter` keys are prose. `rules`, `always` and `deny` have
    the shapes of the settings of those names. With `directives=False`, `svw ignore` and the other directives have no
    effect, which suits text from an application's users. No settings file is read.
    """

    def __init__(
        self,
        model: Model | str | os.PathLike[str] | bytes | None = None,
        threshold: float | None = None,
        *,
        allow: Iterable[str] = (),
        quotes: bool = False,
        label: Label | None = None,
        code_directives: Iterable[str] = (),
        front_matter: Iterable[str] = (),
        rules: Mapping[str, RuleLevel] = frozendict(),
        always: Iterable[str] = (),
        deny: Mapping[str, str | DenyMessage] = frozendict(),
        directives: bool = True,
    ) -> None:
        lists = {"allow": allow, "code_directives": code_directives, "front_matter": front_matter, "always": always}
        for name, value in lists.items():
            if isinstance(value, str):
                raise TextTypeError(f"{name} must be a list, such as [{value[:40]!r}], got a str")
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, got {threshold}")
        self.model = model if isinstance(model, Model) else load() if model is None else load(model)
        self.threshold = self.model.threshold if threshold is None else threshold
        hint = '--label or "label" names the class to flag'
        class_index = resolve_class_index(DEFAULT_LABEL if label is None else label, self.model, hint)
        self.label = self.model.classes[class_index]
        self._scorer = Scorer(self.model, self.label)
        self._style = HouseStyle(rules, always, deny)
        self._check_quotes = quotes
        self._exempter = Exempter(self._scorer, self._style, allow, quotes, obeys_directives=directives)
        self._code_directives, self._front_matter = frozenset(code_directives), frozenset(front_matter)

    def check(self, text: str, format: str = "markdown", path: str = "") -> list[Finding]:
        """Return the findings of a document in source order. `path` only labels them."""
        return list(self.check_document(text, format, path).findings)

    def check_many(self, texts: Iterable[str], format: str = "markdown") -> list[list[Finding]]:
        """Return the findings of each text. Much faster than calling `check` for each of many short texts."""
        return [
            list(result.findings)
            for block, _ in iter_validated_blocks(texts)
            for result in self.check_documents([("", self.read_document(text, format)) for text in block])
        ]

    def fix(self, text: str, format: str = "markdown", unsafe: bool = False) -> str:
        """Return `text` with the safe fixes applied, or with `unsafe` all of them. Idempotent."""
        return self.fix_document(text, format, self.check_document(text, format), unsafe)[0]

    def fix_document(
        self,
        text: str,
        format: str,
        result: FileResult,
        unsafe: bool = False,
        filter_result: Callable[[str, FileResult], FileResult] = lambda text, result: result,
    ) -> tuple[str, FileResult]:
        """Fix the findings of `result`, then check and fix again until no fix remains. Return the text and its result.

        `filter_result` receives each new text and its result, and omits the findings that must not be fixed.
        """
        for _ in range(MAX_FIX_PASSES):
            edits = [edit for finding in result.findings if (fix := finding.get_fix(unsafe)) for edit in fix.edits]
            if not edits:
                break
            text = apply_edits(text, edits)
            result = filter_result(text, self.check_document(text, format, result.path))
        return text, result

    def find_usage(self, text: str, format: str = "markdown") -> Usage:
        """Return the directives of a document that suppress nothing, and the `allow` entries that suppress something.

        Both are relative to a check with neither, so removing all that are unused never adds a finding.
        """
        prose, phrases = self.read_document(text, format), self._exempter.allowed_phrases
        if not (prose.comments or phrases):
            return Usage()
        (document,) = self.classify_documents([("", prose)])
        (result,) = self.build_results([document], rewrites=False)
        unexempted_checker = copy(self)
        unexempted_checker._exempter = Exempter(self._scorer, self._style, (), self._check_quotes, False)
        unexempted_findings = unexempted_checker.check_documents([("", prose)], rewrites=False)[0].findings
        return Usage(
            list(find_unused_directives(prose, document.directives, unexempted_findings)),
            frozenset(find_used_phrases(prose, phrases, unexempted_findings, result.findings)),
        )

    def sentences(self, text: str, format: str = "markdown") -> list[Sentence]:
        """Return every sentence of a document, with its score and status."""
        documents = self.classify_documents([("", self.read_document(text, format))])
        self.build_results(documents, rewrites=False)
        return documents[0].build_sentences()

    def check_document(self, text: str, format: str = "markdown", path: str = "", rewrites: bool = True) -> FileResult:
        """Return the findings, warnings and sentence count. `rewrites=False` skips the fix stage."""
        return self.check_documents([(path, self.read_document(text, format))], rewrites)[0]

    def check_documents(self, inputs: Sequence[tuple[str, Prose]], rewrites: bool = True) -> list[FileResult]:
        """Return a result for each (path, prose). One batch is much faster than many small documents."""
        return self.build_results(self.classify_documents(inputs), rewrites)

    def read_document(self, text: str, format: str) -> Prose:
        """Run the read stage."""
        if not isinstance(text, str):
            raise TextTypeError(f"text must be one str, not {type(text).__name__}")
        return read_prose(text, format, code_directives=self._code_directives, front_matter=self._front_matter)

    def classify_documents(self, inputs: Sequence[tuple[str, Prose]]) -> list[Document]:
        """Run the split, score and exempt stages, which give every sentence its status."""
        documents = [Document(path, prose, split_sentences(prose.text)) for path, prose in inputs]
        self._scorer.score_documents(documents)
        self._style.match_documents(documents)
        self._exempter.apply_exemptions(documents, self.threshold)
        return documents

    def build_results(self, documents: Sequence[Document], rewrites: bool) -> list[FileResult]:
        """Run the explain and fix stages on the flagged sentences of classified documents."""
        if any(len(document.flagged) > MAX_FINDINGS for document in documents):
            raise LimitError(f"over the limit of {MAX_FINDINGS:,} findings in one document; try svw filter")
        policy = self._create_policy(documents)
        explained_findings = build_findings(documents, self.model, self.label, policy)
        finding_lists = list(map(self._exempter.review_findings, documents, explained_findings, strict=True))
        if rewrites and any(finding_lists):
            inputs = list(zip(finding_lists, (document.prose for document in documents), strict=True))
            fixes = find_fixes(inputs, self.model, policy)
            finding_lists = [attach_rewrites(findings, prose, fixes) for findings, prose in inputs]
        return [
            FileResult(document.path, findings, document.warnings, len(document.sentence_ranges), self.model.version)
            for document, findings in zip(documents, finding_lists, strict=True)
        ]

    def _create_policy(self, documents: Sequence[Document]) -> Policy:
        """Reuse the matches of the flagged sentences: a search has a high fixed cost, which only a batch amortizes."""
        known_matches = {
            item.unquoted_text: item.required_matches for document in documents for item in document.flagged
        }

        def find_required_matches(sentence: str) -> Sequence[Match]:
            return known_matches[sentence] if sentence in known_matches else self._style.find_required_matches(sentence)

        return Policy(self.threshold, self._exempter.mask_sentence, find_required_matches)
