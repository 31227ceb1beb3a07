// The state of this tab, which survives a reload. Session storage keeps tabs apart and ends with the tab.

import { getElement } from "./dom.js";

const unsavedKeys = new Set();

export function loadValue(key, defaultValue) {
  try {
    return JSON.parse(sessionStorage.getItem(`svw.${key}`)) ?? defaultValue;
  } catch {
    return defaultValue; // The browser denies storage.
  }
}

export function saveValue(key, value) {
  try {
    sessionStorage.removeItem(`svw.${key}`); // If the quota is exceeded, an older value must not return.
    sessionStorage.setItem(`svw.${key}`, JSON.stringify(value));
    unsavedKeys.delete(key);
  } catch {
    unsavedKeys.add(key);
  }
  getElement("unsaved").hidden = !unsavedKeys.size;
}

/** Restores the value of a text area, and saves it after each edit. */
export function persistValue(textArea) {
  textArea.value = loadValue(textArea.id, textArea.value);
  textArea.addEventListener("input", () => saveValue(textArea.id, textArea.value));
}
