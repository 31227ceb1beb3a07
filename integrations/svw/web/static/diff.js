// The word-by-word difference of two sentences.

const TOKEN = /\s*(?:[\p{L}\p{N}\p{M}'’]+|\p{RGI_Emoji}|\S)/gv;

/** Returns the segments, for `renderSegments`, that turn `before` into `after`. */
export function diffWords(before, after) {
  const segments = [];
  for (const [token, role] of alignTokens(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [])) {
    const [previous, word] = [segments.at(-1), token.trimStart()];
    if (previous?.[1] === role) previous[0] += token;
    else if (!role) segments.push([token, null]);
    else if (previous?.[1] === "deletion") segments.push([word, role]);
    else segments.push([token.slice(0, -word.length), null], [word, role]);
  }
  return segments;
}

/** Yields each [token, role], by the longest common subsequence. Leading whitespace does not distinguish tokens. */
function* alignTokens(left, right) {
  const isEqual = (row, column) => left[row]?.trimStart() === right[column]?.trimStart();
  // lengths[row][column] is the length of the longest common subsequence of the tokens from those indices on.
  const lengths = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let row = left.length - 1; row >= 0; row--) {
    for (let column = right.length - 1; column >= 0; column--) {
      const withoutToken = Math.max(lengths[row + 1][column], lengths[row][column + 1]);
      lengths[row][column] = isEqual(row, column) ? lengths[row + 1][column + 1] + 1 : withoutToken;
    }
  }
  for (let row = 0, column = 0; row < left.length || column < right.length; ) {
    if (isEqual(row, column)) {
      yield [left[row].length > right[column].length ? left[row] : right[column], null];
      [row, column] = [row + 1, column + 1];
    } else if (lengths[row][column] === lengths[row + 1]?.[column]) {
      yield [left[row++], "deletion"];
    } else {
      yield [right[column++], "insertion"];
    }
  }
}
