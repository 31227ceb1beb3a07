// The Document view. Invariant: `#check` is null unless it is the result for the current text and settings, and no
// finding can be acted on while it is null.

import { callEndpoint } from "./connection.js";
import { Diagrams } from "./diagram.js";
import { getElement, setText } from "./dom.js";
import { DraftForm } from "./draft.js";
import { Editor } from "./editor.js";
import { connectExportButtons } from "./export.js";
import { FindingList } from "./findings.js";
import { checkText, findEditableRange, findSentenceAt, isFlagged, isSkipped, shiftSentences } from "./sentences.js";
import { settings } from "./settings.js";
import { loadValue, saveValue } from "./storage.js";
import { renderSummary } from "./summary.js";
import { Task, TYPING_DELAY_MS } from "./task.js";
import { countCodePoints, createUtf16Mapper, mapRange } from "./text.js";

export class DocumentView {
  #check = null;
  #sentences = []; // While a check is pending, those of the last one that no edit has replaced.
  #groups = { findings: [], ignored: [], skipped: [] };
  #selected;
  #advancesAfterCheck = true;
  #ignoredTexts = new Set(loadValue("ignored", []));
  #task = new Task(
    () => checkText(this.#editor.text, settings.checkOptions),
    (check, error) => this.#showCheck(check ?? { error: error.message }),
  );
  #editor = new Editor({ onEdit: (text) => this.#handleEdit(text), onCursorMove: () => this.#followCursor() });
  #diagrams = new Diagrams([getElement("diagram")]);
  #draft = new DraftForm({ onApply: (edit) => this.#applyEdits([edit]), onCancel: () => this.#select(this.#selected) });
  #list = new FindingList({
    select: (sentence) => this.#select(sentence),
    apply: ({ fix }) => this.#applyEdits(fix.edits),
    edit: (finding) => this.#startDraft(finding),
    ignore: (finding) => this.#setIgnored(finding, true),
    restore: (finding) => this.#setIgnored(finding, false),
    comment: (finding) => this.#insertIgnoreComment(finding).catch((error) => this.#showMessage(error.message)),
  });

  constructor() {
    const onClick = (id, listener) => getElement(id).addEventListener("click", listener);
    onClick("next", () => this.#goToFinding(1));
    onClick("previous", () => this.#goToFinding(-1));
    onClick("undo", () => this.#editor.undo());
    onClick("apply-safe", () => this.#applyEdits(this.#getSafeFixes().flatMap(({ edits }) => edits)));
    onClick("switch-format", () => settings.update({ format: this.#check.inferred_format }));
    const explanation = getElement("explanation");
    explanation.open = loadValue("explanation", matchMedia("(width > 860px) and (height > 640px)").matches);
    explanation.addEventListener("toggle", () => {
      saveValue("explanation", explanation.open);
      this.#renderSelection();
    });
    document.addEventListener("keydown", (event) => this.#handleShortcut(event));
    settings.addEventListener("change", () => this.#requestCheck([], 0));
    connectExportButtons(() => this.#editor.text, () => getElement("editor").dataset.format);
  }

  #handleShortcut(event) {
    if (event.key === "F8" && !getElement("document").hidden) {
      event.preventDefault();
      this.#goToFinding(event.shiftKey ? -1 : 1);
    } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.id === "text" && this.#check) {
      event.preventDefault();
      const buttons = this.#list.selectedCard?.querySelectorAll(".primary") ?? [];
      [...buttons].find((button) => button.checkVisibility())?.click();
    }
  }

  #handleEdit(previousText) {
    this.#advancesAfterCheck = false;
    this.#requestCheck(shiftSentences(this.#sentences, previousText, this.#editor.text), TYPING_DELAY_MS);
  }

  #requestCheck(sentences, delayMs) {
    [this.#check, this.#sentences] = [null, sentences];
    if (settings.catalog) this.#task.schedule(delayMs);
    this.#render();
  }

  #showCheck(check) {
    [this.#check, this.#sentences] = [check, check.sentences ?? []];
    settings.showDetectedFormat(settings.format === "auto" && this.#editor.text.trim() && check.format);
    if (check.format) getElement("editor").dataset.format = check.format;
    this.#render();
    if (this.#advancesAfterCheck && !this.#list.selectedCard) this.#reveal(this.#findAdjacentFinding(1));
    this.#advancesAfterCheck = false;
  }

  #applyEdits(edits) {
    this.#editor.applyEdits(edits);
    this.#advancesAfterCheck = true;
    this.#requestCheck(this.#sentences, 0);
  }

  #getSafeFixes() {
    return this.#groups.findings.map(({ fix }) => fix).filter((fix) => fix?.safe);
  }

  #startDraft(finding) {
    const { text } = this.#editor;
    this.#draft.start(text, findEditableRange(finding, this.#sentences, text), finding.fix?.edits ?? []);
    this.#renderSelection();
    this.#draft.focus();
  }

  #setIgnored(finding, isIgnored) {
    if (isIgnored) this.#ignoredTexts.add(finding.text);
    else this.#ignoredTexts.delete(finding.text);
    saveValue("ignored", [...this.#ignoredTexts]);
    this.#render();
    this.#select(isIgnored ? this.#findAdjacentFinding(1) : finding);
  }

  async #insertIgnoreComment(finding) {
    const [check, { text }] = [this.#check, this.#editor];
    const start = countCodePoints(text.slice(0, finding.start));
    const { edits } = await callEndpoint("ignore", { text, start, format: check.format });
    if (check !== this.#check) return;
    if (!edits.length) throw new Error("No comment can go there without changing the page. Use the allow setting.");
    const toUtf16 = createUtf16Mapper(text);
    this.#applyEdits(edits.map((edit) => mapRange(edit, toUtf16)));
  }

  #showMessage(message) {
    setText(getElement("message"), message);
  }

  /** Returns the finding after (1) or before (-1) the cursor, wrapping around at the ends. */
  #findAdjacentFinding(direction) {
    const findings = direction > 0 ? this.#groups.findings : this.#groups.findings.toReversed();
    const offset = this.#selected?.start ?? this.#editor.cursor;
    return findings.find(({ start }) => direction * (start - offset) > 0) ?? findings[0];
  }

  #goToFinding(direction) {
    this.#select(this.#findAdjacentFinding(direction));
  }

  #select(sentence) {
    this.#editor.focus();
    this.#reveal(sentence);
  }

  #reveal(sentence) {
    if (!sentence) return;
    this.#editor.revealRange({ start: sentence.ranges[0]?.start ?? sentence.start, end: sentence.end });
    this.#selected = sentence;
    this.#renderSelection();
  }

  #findSelectedSentence() {
    return findSentenceAt(this.#sentences, this.#editor.text, this.#editor.cursor);
  }

  #followCursor() {
    if (this.#findSelectedSentence() === this.#selected) return;
    this.#selected = this.#findSelectedSentence();
    this.#renderSelection();
  }

  #render() {
    const flagged = this.#sentences.filter(isFlagged);
    const { findings = [], ignored = [] } = Object.groupBy(flagged, ({ text }) =>
      this.#ignoredTexts.has(text) ? "ignored" : "findings",
    );
    this.#groups = { findings, ignored, skipped: this.#sentences.filter(isSkipped) };
    this.#selected = this.#findSelectedSentence();
    renderSummary(this.#check, this.#groups, this.#editor.text);
    const safeCount = this.#getSafeFixes().length;
    getElement("apply-safe").hidden = safeCount < 2;
    setText(getElement("apply-safe"), `Apply ${safeCount.toLocaleString("en")} safe fixes`);
    getElement("next").disabled = getElement("previous").disabled = !findings.length;
    getElement("results").inert = !this.#check;
    getElement("document").ariaBusy = String(!this.#check);
    this.#showMessage("");
    this.#editor.setHighlights({
      finding: findings.flatMap(({ ranges }) => ranges),
      skipped: this.#groups.skipped.flatMap(({ ranges }) => ranges),
      cue: findings.flatMap(({ cues }) => cues),
    });
    this.#renderSelection();
  }

  #renderSelection() {
    const [selected, { text }] = [this.#selected, this.#editor];
    this.#list.render(this.#groups, selected);
    const card = this.#list.selectedCard;
    const ranges = selected?.ranges ?? [];
    this.#editor.setHighlights({ "selected-finding": card ? ranges : [], selected: card ? [] : ranges });
    const range = card && this.#check ? findEditableRange(selected, this.#sentences, text) : undefined;
    this.#draft.render(card?.querySelector(".details"), text, range);
    this.#list.revealSelectedCard();
    setText(getElement("subject"), selected ? `Line ${selected.line}` : "");
    getElement("explanation-hint").hidden = Boolean(selected);
    this.#diagrams.show([selected]);
  }
}
