// Rendering that never removes a node. Chromium ends the current undo step whenever a node leaves the document, so
// replacing elements while the user types would make Ctrl+Z undo one character at a time.

export const getElement = (id) => document.getElementById(id);
export const cloneTemplate = (id) => getElement(id).content.firstElementChild.cloneNode(true);
export const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function setText(element, text) {
  const node = element.firstChild ?? element.appendChild(new Text());
  if (node.data !== text) node.data = text;
}

/** Calls `update(child, item, index)` for each item. Children are created on demand, and surplus ones are hidden. */
export function renderList(parent, items, create, update) {
  while (parent.children.length < items.length) parent.append(create());
  [...parent.children].forEach((child, index) => {
    child.hidden = index >= items.length;
    if (!child.hidden) update(child, items[index], index);
  });
}

/** Renders each [text, role] as a span. The role is "mark", "deletion", "insertion" or null. */
export function renderSegments(parent, segments) {
  renderList(parent, segments, () => document.createElement("span"), (span, [text, role]) => {
    span.role = role;
    setText(span, text);
  });
}
