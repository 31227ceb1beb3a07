// The cards of the findings, and the lists of ignored and skipped sentences.

import { diffWords } from "./diff.js";
import { cloneTemplate, getElement, renderList, renderSegments, setText } from "./dom.js";
import { SKIP_REASONS } from "./sentences.js";
import { settings } from "./settings.js";

const PAGE_SIZE = 100;
const SCROLL_MARGIN_PX = 8;

/** A button's `data-action` names a method of `actions`, which receives the sentence of the button's row. */
export class FindingList {
  #sentenceByRow = new WeakMap();
  #pageStart = 0;
  /** The card of the selected finding, if there is one. */
  selectedCard;

  constructor(actions) {
    getElement("results").addEventListener("click", ({ target }) => {
      const button = target.closest("[data-action]");
      if (button) actions[button.dataset.action](this.#sentenceByRow.get(button.closest("li") ?? button));
    });
  }

  render({ findings, ignored, skipped }, selected) {
    const anchorIndex = findings.includes(selected) ? findings.indexOf(selected) : this.#pageStart;
    const index = Math.max(Math.min(anchorIndex, findings.length - 1), 0);
    const start = (this.#pageStart = index - (index % PAGE_SIZE));
    this.selectedCard = undefined;
    this.#renderRows("findings", findings.slice(start, start + PAGE_SIZE), (card, finding) => {
      renderCard(card, finding, finding === selected);
      if (finding === selected) this.selectedCard = card;
    });
    this.#renderPageButton("earlier", findings[start - 1], start);
    this.#renderPageButton("later", findings[start + PAGE_SIZE], findings.length - start - PAGE_SIZE);
    this.#renderGroup("ignored", ignored, () => "");
    this.#renderGroup("skipped", skipped, ({ status }) => `: ${SKIP_REASONS[status]}`);
  }

  /** Scrolls the list alone: `scrollIntoView` would also scroll a short page away from the cursor. */
  revealSelectedCard() {
    if (!this.selectedCard) return;
    const scroller = getElement("results").parentNode;
    const [card, view] = [this.selectedCard.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const overflow = Math.max(card.bottom + SCROLL_MARGIN_PX - view.bottom, 0);
    scroller.scrollTop += Math.min(overflow, card.top - SCROLL_MARGIN_PX - view.top);
  }

  #renderRows(name, sentences, update) {
    renderList(getElement(name), sentences, () => cloneTemplate(`${name}-row`), (row, sentence) => {
      this.#sentenceByRow.set(row, sentence);
      update(row, sentence);
    });
  }

  #renderPageButton(name, finding, count) {
    const button = getElement(name);
    button.hidden = !finding;
    this.#sentenceByRow.set(button, finding);
    setText(button, `${count.toLocaleString("en")} ${name}`);
  }

  #renderGroup(name, sentences, formatReason) {
    const group = getElement(name).closest("details");
    const limit = sentences.length > PAGE_SIZE ? `, of which ${PAGE_SIZE} are listed` : "";
    group.hidden = !sentences.length;
    setText(group.querySelector("summary"), `${sentences.length.toLocaleString("en")} ${name}${limit}`);
    this.#renderRows(name, sentences.slice(0, PAGE_SIZE), (row, sentence) => {
      setText(row.querySelector(".sentence"), sentence.text);
      setText(row.querySelector(".line"), `Line ${sentence.line}${formatReason(sentence)}`);
    });
  }
}

function renderCard(card, finding, isSelected) {
  const { rule, severity, line, message, cues, fix } = finding;
  const getPart = (name) => card.querySelector(`.${name}`);
  card.ariaCurrent = getPart("opener").ariaExpanded = String(isSelected);
  getPart("opener").tabIndex = isSelected ? 0 : -1; // Tab then leads straight to the selected finding's buttons.
  const rules = [...new Set([rule, ...cues.map((cue) => cue.rule)])];
  renderList(getPart("rules"), rules, () => document.createElement("span"), (badge, name) => {
    badge.title = settings.catalog.rules[name];
    setText(badge, name === "spoken-style" && settings.label !== "spoken" ? settings.label : name);
  });
  setText(getPart("line"), `${severity === "warning" ? "Warning · " : ""}Line ${line}`);
  renderSegments(getPart("sentence"), splitAtCues(finding));
  const messages = cues.length ? [...new Set(cues.map((cue) => cue.message))] : [message];
  renderList(getPart("reasons"), messages, () => document.createElement("span"), setText);
  getPart("details").hidden = !isSelected;
  if (!isSelected) return;
  getPart("fix").hidden = getPart("apply").hidden = !fix;
  getPart("edit").classList.toggle("primary", !fix);
  setText(getPart("edit"), fix ? "Edit" : "Reword");
  if (!fix) return;
  setText(getPart("fix-title"), fix.safe ? "Safe fix" : "Suggested fix: read it first");
  renderSegments(getPart("diff"), diffWords(finding.text, fix.text));
}

function splitAtCues({ text, cues }) {
  const characters = [...text]; // `cue.offset` counts code points.
  const segments = [];
  let end = 0;
  for (const cue of cues.toSorted((left, right) => left.offset - right.offset)) {
    segments.push([characters.slice(end, cue.offset).join(""), null], [cue.text, "mark"]);
    end = cue.offset + [...cue.text].length;
  }
  return [...segments, [characters.slice(end).join(""), null]];
}
