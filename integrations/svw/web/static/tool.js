// The entry point: creates the views, switches between them, and connects to the server.

import { CompareView } from "./compare.js";
import { monitorServer } from "./connection.js";
import { DocumentView } from "./document.js";
import { getElement } from "./dom.js";
import { settings } from "./settings.js";
import { loadValue, saveValue } from "./storage.js";

const viewButtons = document.getElementsByName("view");

function showView(name) {
  saveValue("view", name);
  for (const button of viewButtons) {
    button.checked = button.value === name;
    getElement(button.value).hidden = !button.checked;
  }
}

for (const button of viewButtons) button.addEventListener("change", () => showView(button.value));
showView(loadValue("view", "document"));
new DocumentView();
new CompareView();
monitorServer((catalog) => settings.setCatalog(catalog));
