// The controls that apply to both views. A stored value of null follows the server's default.

import { getElement, setText } from "./dom.js";
import { loadValue, saveValue } from "./storage.js";

const FORMAT_MENUS = document.getElementsByName("format"); // One in each view.
const FORMAT_TITLES = {
  auto: "Auto format",
  markdown: "Markdown",
  mdx: "MDX",
  rst: "reStructuredText",
  html: "HTML",
  asciidoc: "AsciiDoc",
  latex: "LaTeX",
  notebook: "Jupyter notebook",
  python: "Python",
  text: "Plain text",
  transcript: "Transcript",
};

export const getFormatTitle = (name) => FORMAT_TITLES[name] ?? name;

/** Dispatches "change" when a setting that affects a result changes, and "redraw" when only diagrams are affected. */
class Settings extends EventTarget {
  /** The response of /api/models. */
  catalog;
  #values = loadValue("settings", { model: null, label: null, threshold: null, format: "auto", numbers: false });

  constructor() {
    super();
    const onChange = (id, getValues) =>
      getElement(id).addEventListener("change", ({ target }) => this.update(getValues(target)));
    onChange("model", ({ value }) => ({ model: value, label: null, threshold: null }));
    onChange("label", ({ value }) => ({ model: this.model.name, label: value }));
    onChange("threshold", (input) => {
      const threshold = input.value === "" ? null : Math.min(Math.max(input.valueAsNumber / 100, 0), 1);
      return { model: this.model.name, threshold };
    });
    for (const menu of FORMAT_MENUS) menu.addEventListener("change", () => this.update({ format: menu.value }));
    for (const checkbox of document.getElementsByName("numbers")) {
      checkbox.addEventListener("change", () => this.update({ numbers: checkbox.checked }, "redraw"));
    }
  }

  get model() {
    return this.catalog.models.find(({ name }) => name === this.#values.model) ?? this.catalog.models[0];
  }

  get label() {
    return this.#values.label ?? this.model.label;
  }

  get format() {
    return this.#values.format;
  }

  get numbers() {
    return this.#values.numbers;
  }

  get checkOptions() {
    return { model: this.model.name, label: this.label, threshold: this.#values.threshold, format: this.format };
  }

  setCatalog(catalog) {
    this.catalog = catalog;
    const isAvailable = this.model.name === this.#values.model && this.model.classes.includes(this.label);
    getElement("model").replaceChildren(...catalog.models.map(({ name }) => new Option(name, name)));
    for (const menu of FORMAT_MENUS) {
      menu.replaceChildren(...["auto", ...catalog.formats].map((name) => new Option(getFormatTitle(name), name)));
    }
    this.update(isAvailable ? {} : { model: null, label: null, threshold: null });
  }

  update(values, eventType = "change") {
    saveValue("settings", Object.assign(this.#values, values));
    this.#render();
    this.dispatchEvent(new Event(eventType));
  }

  /** Names the format that "auto" resolved to, or none. */
  showDetectedFormat(name) {
    setText(getElement("format").options[0], name ? `Auto: ${getFormatTitle(name)}` : FORMAT_TITLES.auto);
  }

  #render() {
    const { model, label } = this;
    getElement("model").value = model.name;
    getElement("label").replaceChildren(...model.classes.map((name) => new Option(name, name, false, name === label)));
    getElement("threshold").value = Number((100 * (this.#values.threshold ?? model.threshold)).toFixed(2));
    for (const menu of FORMAT_MENUS) menu.value = this.format;
    setText(getElement("settings-summary"), label === "spoken" ? model.name : `${model.name} · ${label}`);
    for (const checkbox of document.getElementsByName("numbers")) checkbox.checked = this.numbers;
    // A diagram colours the class that positive weights favour orange, and the marks follow it.
    document.documentElement.classList.toggle("positive", !model.binary || label === model.classes[1]);
  }
}

export const settings = new Settings();
