// The buttons that take the corrected text out of the page.

import { setText } from "./dom.js";
import { settings } from "./settings.js";

const FEEDBACK_DURATION_MS = 1600;

export function connectExportButtons(getText, getFormat) {
  for (const button of document.querySelectorAll(".copy")) {
    const title = button.textContent;
    button.addEventListener("click", async () => {
      setText(button, await navigator.clipboard.writeText(getText()).then(() => "Copied", () => "Not allowed"));
      setTimeout(() => setText(button, title), FEEDBACK_DURATION_MS);
    });
  }
  for (const button of document.querySelectorAll(".download")) {
    button.addEventListener("click", () => downloadText(getText(), `corrected${getSuffix(getText(), getFormat())}`));
  }
}

function getSuffix(text, format) {
  if (format !== "transcript") return settings.catalog?.suffixes[format] ?? ".txt";
  if (text.startsWith("WEBVTT")) return ".vtt";
  return text.includes("-->") ? ".srt" : ".txt";
}

function downloadText(text, name) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FEEDBACK_DURATION_MS);
}
