// The headline of a check, and its notices. Only a text in which nothing was skipped is called clean.

import { formatCount, getElement, renderList, setText } from "./dom.js";
import { getFormatTitle } from "./settings.js";

const MAX_WARNINGS = 5;

/** `check` is null while a check is pending, else the response of /api/check or {error}. */
export function renderSummary(check, groups, text) {
  const [state, headline, detail] = describeCheck(check, groups, text);
  getElement("panel").dataset.state = state;
  setText(getElement("headline"), headline);
  setText(getElement("detail"), detail);
  getElement("format-prompt").hidden = !hasOtherFormat(check);
  if (hasOtherFormat(check)) {
    const [inferred, current] = [check.inferred_format, check.format].map(getFormatTitle);
    setText(getElement("format-question"), `This looks like ${inferred}, but it was read as ${current}.`);
  }
  const warnings = check?.warnings?.slice(0, MAX_WARNINGS) ?? [];
  renderList(getElement("warnings"), warnings, () => document.createElement("li"), (row, { line, message }) =>
    setText(row, `Line ${line}: ${message}`),
  );
}

function hasOtherFormat(check) {
  const isCompatible = check?.inferred_format === "markdown" && check.format === "mdx";
  return Boolean(check?.inferred_format) && check.inferred_format !== check.format && !isCompatible;
}

/** Returns the state, the headline and the detail. */
function describeCheck(check, { findings, ignored, skipped }, text) {
  if (!text.trim()) return ["empty", "Nothing to check yet", "Paste a page, or start typing."];
  if (!check) return ["checking", "Checking…", ""];
  if (check.error) return ["error", "Not checked", check.error];
  if (!check.sentences.length) {
    return ["partial", "Nothing was checked", `Read as ${getFormatTitle(check.format)}, the text has no sentences.`];
  }
  const counts = [`${formatCount(check.sentences.length - skipped.length, "sentence")} checked`];
  if (skipped.length) counts.push(`${skipped.length.toLocaleString("en")} skipped`);
  if (ignored.length) counts.push(`${ignored.length.toLocaleString("en")} ignored`);
  const detail = counts.join(" · ");
  if (findings.length) return ["findings", formatCount(findings.length, "finding"), detail];
  if (hasOtherFormat(check)) return ["partial", "Check the format", detail];
  if (skipped.length === check.sentences.length) return ["partial", "Nothing was checked", detail];
  if (skipped.length || check.warnings.length) return ["partial", "No findings in the checked text", detail];
  return ["clean", ignored.length ? "No findings left" : "No findings", detail];
}
