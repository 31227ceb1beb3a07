// The Compare view: two wordings, read and scored as the Document view would.

import { callEndpoint } from "./connection.js";
import { Diagrams } from "./diagram.js";
import { getElement, renderList, setText } from "./dom.js";
import { isFlagged, isSkipped, SKIP_REASONS } from "./sentences.js";
import { settings } from "./settings.js";
import { persistValue } from "./storage.js";
import { Task, TYPING_DELAY_MS } from "./task.js";

const NAMES = ["A", "B"];

export class CompareView {
  #sections = [...document.querySelectorAll(".wording")];
  #inputs = this.#sections.map((section) => section.querySelector("textarea"));
  #diagrams = new Diagrams(this.#sections.map((section) => section.querySelector("figure")));
  #task = new Task(
    () => callEndpoint("compare", { texts: this.#inputs.map(({ value }) => value), ...settings.checkOptions }),
    (response, error) => this.#render(response, error),
  );

  constructor() {
    for (const input of this.#inputs) {
      persistValue(input);
      input.addEventListener("input", () => this.#requestComparison(TYPING_DELAY_MS));
    }
    settings.addEventListener("change", () => this.#requestComparison(0));
  }

  #requestComparison(delayMs) {
    getElement("compare").ariaBusy = "true";
    setText(getElement("verdict"), "Checking…");
    if (settings.catalog) this.#task.schedule(delayMs);
  }

  #render(response, error) {
    const { sentences = [null, null], comparison } = response ?? {};
    getElement("compare").ariaBusy = "false";
    setText(getElement("verdict"), error?.message ?? formatVerdict(comparison));
    this.#sections.forEach((section, index) => {
      const [status, words] = [section.querySelector(".verdict"), section.querySelector(".words")];
      status.dataset.state = sentences[index]?.status ?? "";
      setText(status, formatStatus(sentences[index]));
      const isLower = comparison?.lower === index;
      words.hidden = !comparison?.words[index].length;
      words.classList.toggle("opposing", isLower);
      setText(words.firstElementChild, `${isLower ? "Less" : "More"} ${settings.label} because of`);
      renderList(words.lastElementChild, comparison?.words[index] ?? [], () => document.createElement("bdi"), setText);
    });
    this.#diagrams.show(sentences);
  }
}

function formatVerdict(comparison) {
  if (!comparison) return "Type two wordings to compare them";
  if (comparison.lower === null) return "Too close to call";
  const [lower, higher] = [NAMES[comparison.lower], NAMES[1 - comparison.lower]];
  if (settings.label === "spoken") return `${lower} is more formal`;
  return settings.label === "written" ? `${higher} is more formal` : `${higher} is more like “${settings.label}”`;
}

function formatStatus(sentence) {
  if (!sentence) return "";
  if (isFlagged(sentence)) return `Flagged. ${sentence.message}`;
  return isSkipped(sentence) ? `Skipped: ${SKIP_REASONS[sentence.status]}` : "This wording passes";
}
