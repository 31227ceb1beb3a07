// The document's text area. It scrolls and edits itself, so undo, selection and input methods are the browser's own.

import { Backdrop } from "./backdrop.js";
import { getElement } from "./dom.js";
import { persistValue } from "./storage.js";
import { applyEdits } from "./text.js";

const SCROLL_MARGIN_PX = 24;

export class Editor {
  text;
  #textArea = getElement("text");
  #backdrop = new Backdrop(getElement("backdrop"));

  /** `onEdit` receives the previous text. */
  constructor({ onEdit, onCursorMove }) {
    const textArea = this.#textArea;
    persistValue(textArea);
    textArea.setSelectionRange(0, 0);
    this.#backdrop.setText((this.text = textArea.value));
    textArea.addEventListener("input", () => {
      const previousText = this.text;
      this.#backdrop.setText((this.text = textArea.value));
      this.#syncScroll();
      onEdit(previousText);
    });
    textArea.addEventListener("scroll", () => this.#syncScroll());
    new ResizeObserver(() => this.#syncScroll()).observe(textArea);
    document.addEventListener("selectionchange", onCursorMove);
    for (const type of ["pointerdown", "blur"]) textArea.addEventListener(type, () => (textArea.inputMode = ""));
  }

  get cursor() {
    return this.#textArea.selectionStart;
  }

  get hasFocus() {
    return document.activeElement === this.#textArea;
  }

  /** Replaces the highlights. `rangesByName` is in painting order. */
  setHighlights(rangesByName) {
    for (const [name, ranges] of Object.entries(rangesByName)) this.#backdrop.setHighlight(name, ranges);
  }

  /** Focuses the text without opening an on-screen keyboard, which would cover the findings. */
  focus() {
    if (!this.hasFocus) this.#textArea.inputMode = "none";
    this.#textArea.focus({ preventScroll: true });
  }

  /** Moves the cursor to the start of `range`, and scrolls the range into view. */
  revealRange(range) {
    this.#textArea.setSelectionRange(range.start, range.start);
    this.#syncScroll();
    const [target, view] = [this.#backdrop.measureRange(range), this.#textArea.getBoundingClientRect()];
    if (target.top < view.top || target.bottom > view.bottom) {
      this.#textArea.scrollTop += target.top - view.top - Math.max(SCROLL_MARGIN_PX, (view.height - target.height) / 2);
      this.#syncScroll();
    }
  }

  /** Applies `edits` as one step of the undo history, which only `execCommand` can add to. */
  applyEdits(edits) {
    const start = edits.reduce((offset, edit) => Math.min(offset, edit.start), Infinity);
    const end = edits.reduce((offset, edit) => Math.max(offset, edit.end), 0);
    const replacement = applyEdits(this.text, edits, start, end);
    this.focus();
    this.#textArea.setSelectionRange(start, end);
    // Chromium's insertText takes quadratic time in the number of lines. Firefox has no insertHTML in a text area.
    const escaped = replacement.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const isInserted = replacement.includes("\n") && document.execCommand("insertHTML", false, escaped);
    if (!isInserted) document.execCommand(replacement ? "insertText" : "delete", false, replacement);
    this.#textArea.setSelectionRange(start, start);
  }

  undo() {
    this.focus();
    document.execCommand("undo");
  }

  #syncScroll() {
    getElement("backdrop").scrollTop = this.#textArea.scrollTop;
  }
}
