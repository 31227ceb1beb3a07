// The form in which a writer rewords a finding. It edits the source, so links and other markup are kept.

import { getElement, setText } from "./dom.js";
import { checkText, isFlagged, isSkipped, SKIP_REASONS } from "./sentences.js";
import { settings } from "./settings.js";
import { loadValue, saveValue } from "./storage.js";
import { Task, TYPING_DELAY_MS } from "./task.js";
import { applyEdits } from "./text.js";

export class DraftForm {
  #form = getElement("draft");
  #input = getElement("draft-text");
  #drafts = new Map(loadValue("drafts", [])); // By the source that they replace, so they persist across selections.
  #text;
  #range;
  #task = new Task(() => this.#checkDraft(), (sentences, error) => this.#showVerdict(sentences, error));

  constructor({ onApply, onCancel }) {
    const close = (callback) => {
      const edit = this.#getEdit();
      this.#saveDraft(null);
      callback(edit);
    };
    this.#input.addEventListener("input", () => {
      this.#saveDraft(this.#input.value);
      this.#scheduleCheck(TYPING_DELAY_MS);
    });
    this.#input.addEventListener("keydown", (event) => {
      if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      close(event.key === "Enter" ? onApply : onCancel);
    });
    getElement("draft-apply").addEventListener("click", () => close(onApply));
    getElement("draft-cancel").addEventListener("click", () => close(onCancel));
  }

  /** Starts a draft of `range` of `text`, with `edits` applied. */
  start(text, range, edits) {
    [this.#text, this.#range] = [text, range];
    this.#saveDraft(applyEdits(text, edits, range.start, range.end));
  }

  /** Shows the form in `container` if `range` of `text` has a draft, and hides it otherwise. */
  render(container, text, range) {
    const draft = range && this.#drafts.get(text.slice(range.start, range.end));
    this.#form.hidden = draft === undefined;
    if (this.#form.hidden) return this.#task.cancel();
    [this.#text, this.#range] = [text, range];
    if (this.#form.parentNode !== container) container.append(this.#form);
    if (this.#input.value !== draft) this.#input.value = draft;
    this.#scheduleCheck(0);
  }

  focus() {
    this.#input.focus();
  }

  #getEdit() {
    return { ...this.#range, replacement: this.#input.value };
  }

  #saveDraft(draft) {
    const source = this.#text.slice(this.#range.start, this.#range.end);
    if (draft === null) this.#drafts.delete(source);
    else this.#drafts.set(source, draft);
    saveValue("drafts", [...this.#drafts]);
  }

  #scheduleCheck(delayMs) {
    setVerdict("checking", "Checking…");
    this.#task.schedule(delayMs);
  }

  /** Checks the entire document, because a fragment of markup may not read the same on its own. */
  async #checkDraft() {
    const edit = this.#getEdit();
    const { sentences } = await checkText(applyEdits(this.#text, [edit]), settings.checkOptions);
    return sentences.filter(({ start }) => edit.start <= start && start < edit.start + edit.replacement.length);
  }

  #showVerdict(sentences, error) {
    if (error) return setVerdict("error", error.message);
    const [finding, skipped] = [sentences.find(isFlagged), sentences.find(isSkipped)];
    const cues = finding?.cues.map(({ text }) => `“${text}”`).join(", ");
    if (finding) setVerdict("flagged", cues ? `Still flagged for ${cues}` : "Still flagged");
    else if (skipped) setVerdict("skipped", `Skipped: ${SKIP_REASONS[skipped.status]}`);
    else if (sentences.length) setVerdict("passed", "This wording passes");
    else setVerdict("skipped", "No sentence to check");
  }
}

function setVerdict(state, message) {
  getElement("draft-verdict").dataset.state = state;
  setText(getElement("draft-verdict"), message);
}
