// An invisible copy of a text area's text, which carries the highlights: the Highlight API cannot reach into a control.

import { measureCommonAffixes } from "./text.js";

export class Backdrop {
  #element;
  #lines = [];
  #nodes = []; // One block for each line, so that a keystroke lays out one line again.
  #lineStarts = [];

  constructor(element) {
    this.#element = element;
  }

  /** Reuses the nodes of changed lines, for the reason that dom.js gives. */
  setText(text) {
    const lines = text.split("\n");
    const [prefix, suffix] = measureCommonAffixes(this.#lines, lines);
    const oldNodes = this.#nodes.slice(prefix, this.#nodes.length - suffix);
    const suffixNodes = this.#nodes.slice(this.#nodes.length - suffix);
    const fragment = new DocumentFragment();
    const newNodes = lines.slice(prefix, lines.length - suffix).map((line, index) => {
      const node = oldNodes[index] ?? fragment.appendChild(document.createElement("div")).appendChild(new Text());
      node.data = line;
      return node;
    });
    for (const node of oldNodes.slice(newNodes.length)) node.parentNode.remove();
    this.#element.insertBefore(fragment, suffixNodes[0]?.parentNode ?? null);
    this.#nodes = [...this.#nodes.slice(0, prefix), ...newNodes, ...suffixNodes];
    this.#lines = lines;
    let nextStart = 0;
    this.#lineStarts = lines.map((line) => (nextStart += line.length + 1) - line.length - 1);
  }

  /** Replaces the ranges of `::highlight(name)`. A highlight is painted over those that were set before it. */
  setHighlight(name, ranges) {
    const highlight = new Highlight();
    for (const { start, end } of ranges) {
      const [[startContainer, startOffset], [endContainer, endOffset]] = [this.#locate(start), this.#locate(end)];
      highlight.add(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
    }
    CSS.highlights.set(name, highlight);
  }

  measureRange({ start, end }) {
    const range = new Range();
    range.setStart(...this.#locate(start));
    range.setEnd(...this.#locate(end));
    return range.getBoundingClientRect();
  }

  /** Returns the text node that holds `offset`, and the offset in it. */
  #locate(offset) {
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return [this.#nodes[low], offset - this.#lineStarts[low]];
  }
}
