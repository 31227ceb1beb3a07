// Diagrams of sentences. They are images, so that users' text cannot become markup of the page.

import { callEndpoint } from "./connection.js";
import { setText } from "./dom.js";
import { isFlagged } from "./sentences.js";
import { settings } from "./settings.js";
import { Task } from "./task.js";

/** Draws one sentence in each of `figures`, on one scale. A figure holds an image and a caption for errors. */
export class Diagrams {
  #figures;
  #sentences = [];
  #request;
  #task = new Task(() => callEndpoint("explain", this.#request), (response, error) => this.#render(response, error));

  constructor(figures) {
    this.#figures = figures;
    new ResizeObserver(() => this.show(this.#sentences)).observe(figures[0]); // The server wraps the words.
    settings.addEventListener("redraw", () => this.show(this.#sentences));
    settings.addEventListener("change", () => (this.#request = null));
  }

  /** `sentences` has a sentence or null for each figure. */
  show(sentences) {
    this.#sentences = sentences;
    const request = sentences.some(Boolean) && this.#figures[0].checkVisibility() ? this.#buildRequest() : null;
    if (request && JSON.stringify(request) === JSON.stringify(this.#request)) return;
    this.#request = request;
    if (request) {
      for (const figure of this.#figures) figure.ariaBusy = "true";
      this.#task.schedule();
    } else {
      this.#task.cancel();
      this.#render();
    }
  }

  #buildRequest() {
    const { model, label, numbers } = settings;
    // Without a label the server explains the predicted class, which reads better for a sentence that passes.
    const isPredicted = model.binary && !this.#sentences.filter(Boolean).every(isFlagged);
    const texts = this.#sentences.map((sentence) => sentence?.prose ?? "");
    const unquoted = this.#sentences.map((sentence) => sentence?.unquoted ?? null);
    const width = this.#figures[0].clientWidth;
    return { texts, unquoted, model: model.name, label: isPredicted ? null : label, verbatim: true, numbers, width };
  }

  #render(response, error) {
    if (error) this.#request = null;
    this.#figures.forEach((figure, index) => {
      const [image, caption] = figure.children;
      const [sentence, explanation] = [this.#sentences[index], response?.explanations[index]];
      figure.ariaBusy = "false";
      image.hidden = !(sentence && explanation);
      setText(caption, error?.message ?? "");
      if (image.hidden) return;
      image.src = `data:image/svg+xml,${encodeURIComponent(explanation.svg.toWellFormed())}`;
      image.alt = `${explanation.label}, ${Math.round(100 * explanation.confidence)}%: ${sentence.text}`;
    });
  }
}
