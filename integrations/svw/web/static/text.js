// Offsets and edits of strings. An edit is {start, end, replacement}, in UTF-16 offsets.

/** Returns the lengths of the common prefix and the non-overlapping common suffix of two strings or arrays. */
export function measureCommonAffixes(left, right) {
  const minLength = Math.min(left.length, right.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < minLength && left[prefix] === right[prefix]) prefix++;
  while (prefix + suffix < minLength && left[left.length - 1 - suffix] === right[right.length - 1 - suffix]) suffix++;
  return [prefix, suffix];
}

/** Returns a function that converts a code point offset of `text`, as the server counts, to a UTF-16 offset. */
export function createUtf16Mapper(text) {
  if (!/[\u{10000}-\u{10ffff}]/u.test(text)) return (offset) => offset;
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return (offset) => offsets[offset];
}

export const countCodePoints = (text) => [...text].length;
export const mapRange = (range, mapOffset) => ({ ...range, start: mapOffset(range.start), end: mapOffset(range.end) });

/** Returns `text.slice(start, end)` with `edits`, which are disjoint and inside that range, applied. */
export function applyEdits(text, edits, start = 0, end = text.length) {
  let result = "";
  for (const edit of edits.toSorted((left, right) => left.start - right.start)) {
    result += text.slice(start, edit.start) + edit.replacement;
    start = edit.end;
  }
  return result + text.slice(start, end);
}
