// Narrows the findings, totals, rankings and clean files. The URL's fragment stores the filters, so Back undoes one.

const form = document.querySelector("#filters");
const rankings = document.querySelector(".rankings");
const FIELDS = ["path", "phrase", "rule", "confidence"];
const MAX_ROWS = Number(rankings.dataset.maxRows);
const MAX_EXPANDED_ROWS = 1000;
const numberFormat = new Intl.NumberFormat("en");

const files = [...document.querySelectorAll("[data-sentences]")].map(parseFile);
const findingCount = files.reduce((sum, file) => sum + file.findings.length, 0);
const expandedFields = new Set();
let typedField = null; // Consecutive edits of one field share a history entry.

function parseFile(element) {
  const path = element.querySelector(".path").textContent;
  const findings = [...element.querySelectorAll("article")].map((article) => ({
    element: article,
    confidence: Number(article.dataset.confidence),
    keys: { path: [path], phrase: JSON.parse(article.dataset.phrases), rule: article.dataset.rules.split(" ") },
  }));
  return { element, path, findings, sentenceCount: Number(element.dataset.sentences) };
}

function formatCount(count, noun) {
  return `${numberFormat.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function createElement(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

function setHidden(element, isHidden) {
  if (element.hidden !== isHidden) element.hidden = isHidden; // Any assignment would invalidate its style.
}

/** A file or directory selects only itself. Other text matches from the start of any part of a path. */
function selectFiles(query) {
  const prefix = query.replaceAll("\\", "/").replace(/^\.\//, "");
  const directory = prefix.endsWith("/") ? prefix : `${prefix}/`;
  const named = files.filter(({ path }) => path === query || path === prefix || path.startsWith(directory));
  if (named.length && prefix) return named;
  const needle = (prefix.endsWith("/") ? `/${prefix}` : prefix).toLowerCase();
  return files.filter(({ path }) => `/${path.toLowerCase()}`.includes(needle));
}

/** A phrase in quotes must be a cue. Any other may occur anywhere in the sentence. */
function matchesPhrase(finding, phrase) {
  if (/^".+"$/.test(phrase)) return finding.keys.phrase.includes(phrase.slice(1, -1));
  finding.text ??= normalizeText(finding.element.querySelector(".sentence").textContent);
  return finding.text.includes(normalizeText(phrase));
}

function normalizeText(text) {
  return text.toLowerCase().replaceAll("’", "'");
}

function readFilters() {
  return Object.fromEntries(FIELDS.map((field) => [field, form.elements[field].value.trim()]));
}

function applyFilters() {
  const filters = readFilters();
  const selectedFiles = new Set(selectFiles(filters.path));
  const phrase = filters.phrase.toLowerCase();
  const isMatch = (finding) =>
    finding.confidence >= Number(filters.confidence) &&
    (!filters.rule || finding.keys.rule.includes(filters.rule)) &&
    (!phrase || matchesPhrase(finding, phrase));
  const matches = files.flatMap((file) => {
    const fileMatches = selectedFiles.has(file) ? file.findings.filter(isMatch) : [];
    if (file.findings.length) showFindings(file, new Set(fileMatches));
    else setHidden(file.element, !selectedFiles.has(file));
    return fileMatches;
  });
  showTotals(matches, [...selectedFiles], filters);
  for (const ranking of document.querySelectorAll(".ranking")) showRanking(ranking, matches, filters);
}

function showFindings({ element, findings }, matches) {
  setHidden(element, !matches.size);
  if (!matches.size) return;
  for (const finding of findings) setHidden(finding.element, !matches.has(finding));
  for (const batch of element.querySelectorAll(".batch")) {
    setHidden(batch, [...batch.children].every((article) => article.hidden));
  }
  const count = matches.size < findings.length ? `${numberFormat.format(matches.size)} of ` : "";
  element.querySelector(".match-count").textContent = count;
}

function showTotals(matches, selectedFiles, filters) {
  const isFiltered = Object.values(filters).some(Boolean);
  const sentenceCount = selectedFiles.reduce((sum, file) => sum + file.sentenceCount, 0);
  const fileCount = new Set(matches.map(({ keys }) => keys.path[0])).size;
  const rate = ((100 * matches.length) / (sentenceCount || 1)).toFixed(1);
  const prefix = isFiltered ? `${numberFormat.format(matches.length)} of ` : "";
  document.querySelector("#totals").replaceChildren(
    createElement("b", {}, prefix, formatCount(findingCount, "finding")),
    ` in ${numberFormat.format(fileCount)} of ${formatCount(selectedFiles.length, "file")}`,
    sentenceCount ? ` · ${rate}% of ${formatCount(sentenceCount, "sentence")}` : "",
  );
  form.classList.toggle("active", isFiltered);
  setHidden(document.querySelector("#clear"), !isFiltered);
  setHidden(document.querySelector("#no-match"), matches.length > 0);
  const clean = document.querySelector("#clean");
  if (clean) {
    const cleanCount = selectedFiles.filter((file) => !file.findings.length).length;
    clean.querySelector("summary span").textContent = formatCount(cleanCount, "file");
    setHidden(clean, !cleanCount);
  }
}

function showRanking(ranking, matches, filters) {
  const { field } = ranking.dataset;
  const counts = new Map();
  for (const key of matches.flatMap(({ keys }) => keys[field])) counts.set(key, (counts.get(key) ?? 0) + 1);
  const entries = [...counts].sort((first, second) => second[1] - first[1]);
  const isExpanded = expandedFields.has(field);
  const rows = entries.slice(0, isExpanded ? MAX_EXPANDED_ROWS : MAX_ROWS).map(([name, count]) => {
    const value = field === "phrase" ? `"${name}"` : name;
    const button = createElement(
      "button",
      { className: "row", title: name, value, ariaPressed: String(filters[field] === value) },
      createElement("bdi", {}, name),
      createElement("b", {}, numberFormat.format(count)),
      createElement("meter", { max: entries[0][1], value: count, ariaHidden: "true" }),
    );
    return createElement("li", {}, button);
  });
  ranking.querySelector("ol").replaceChildren(...rows);
  const remainingCount = Math.min(entries.length, MAX_EXPANDED_ROWS) - MAX_ROWS;
  const label = isExpanded ? "Show fewer" : `${numberFormat.format(remainingCount)} more`;
  const toggle = createElement("button", { ariaExpanded: String(isExpanded) }, label);
  ranking.querySelector(".more").replaceChildren(entries.length > MAX_ROWS ? toggle : entries.length ? "" : "None");
}

function commitFilters(editedField = null) {
  applyFilters();
  const fragment = new URLSearchParams(Object.entries(readFilters()).filter(([, value]) => value));
  history[editedField && editedField === typedField ? "replaceState" : "pushState"](null, "", `#${fragment}`);
  typedField = editedField;
  // The list starts again under the controls, which stick to the top of the viewport.
  const { bottom } = rankings.getBoundingClientRect();
  if (bottom < 0) scrollBy(0, bottom);
}

function restoreFilters() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const field of FIELDS) form.elements[field].value = parameters.get(field) ?? "";
  typedField = null;
  applyFilters();
}

function handleRankingClick({ target }) {
  const button = target.closest("button");
  if (!button) return;
  const ranking = button.closest(".ranking");
  const { field } = ranking.dataset;
  if (button.value) {
    form.elements[field].value = button.ariaPressed === "true" ? "" : button.value;
    commitFilters();
  } else {
    if (!expandedFields.delete(field)) expandedFields.add(field);
    applyFilters();
  }
  // The rows were replaced, so the focus moves to the new button.
  [...ranking.querySelectorAll("button")].find(({ value }) => value === button.value)?.focus();
}

form.addEventListener("input", ({ target }) => commitFilters(target.matches("input") ? target.name : null));
form.addEventListener("submit", (event) => event.preventDefault());
rankings.addEventListener("click", handleRankingClick);
document.querySelector("#clear").addEventListener("click", () => {
  form.reset();
  commitFilters();
});
addEventListener("popstate", restoreFilters);
document.documentElement.classList.add("scripted");
rankings.style.minHeight = `${rankings.offsetHeight}px`; // Fewer rows must not move the field that is being edited.
restoreFilters();
