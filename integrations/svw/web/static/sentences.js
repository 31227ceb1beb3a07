// The sentences of a text, with UTF-16 offsets. Their spans can nest and interleave, but their `ranges` are disjoint.

import { callEndpoint } from "./connection.js";
import { createUtf16Mapper, mapRange, measureCommonAffixes } from "./text.js";

export const SKIP_REASONS = {
  suppressed: "a comment switches the check off here",
  quoted: "it is a quotation",
  fragment: "it is not a sentence",
  foreign: "it does not seem to be English",
};

export const isFlagged = ({ status }) => status === "flagged";
export const isSkipped = ({ status }) => status in SKIP_REASONS;

/** Returns the response of /api/check, with its sentences in source order. */
export async function checkText(text, options) {
  const response = await callEndpoint("check", { text, ...options });
  const toUtf16 = createUtf16Mapper(text);
  const sentences = response.sentences.map((sentence) => {
    const ranges = (sentence.ranges ?? [[sentence.start, sentence.end]]).map(([start, end]) => ({ start, end }));
    return mapSentence({ ...sentence, ranges }, toUtf16);
  });
  return { ...response, sentences: sentences.sort((left, right) => left.start - right.start) };
}

/** Returns the sentences of `before` at their offsets in `after`, without those that the edit mostly replaced. */
export function shiftSentences(sentences, before, after) {
  const [start, suffix] = measureCommonAffixes(before, after);
  const [end, growth] = [before.length - suffix, after.length - before.length];
  const shift = (offset) => (offset <= start ? offset : Math.max(offset, end) + growth);
  const survives = (item) => 2 * (Math.min(item.end, end) - Math.max(item.start, start)) < item.end - item.start;
  return sentences.filter(survives).map((item) => {
    if (item.end < start) return item;
    // Typing at the end of a sentence extends its span, so that it stays selected.
    return item.end === start ? { ...item, end: end + growth } : mapSentence(item, shift);
  });
}

/** Returns the sentence whose words hold `offset`, else the innermost that spans it, else one that spaces follow. */
export function findSentenceAt(sentences, text, offset) {
  let wordEnd = offset;
  while (text[wordEnd - 1] === " ") wordEnd--;
  const candidates = sentences.filter(({ start, end }) => start <= offset && wordEnd <= end);
  const findByRange = (predicate) => candidates.find(({ ranges }) => ranges.some(predicate));
  return (
    findByRange(({ start, end }) => start <= offset && offset < end) ??
    findByRange(({ end }) => end === wordEnd) ??
    candidates.at(-1)
  );
}

/** Returns the span of `sentence`, extended over adjacent markup such as the brackets and target of a link. */
export function findEditableRange(sentence, sentences, text) {
  const ranges = sentences.flatMap(({ ranges }) => ranges);
  const [starts, ends] = [new Set(ranges.map(({ start }) => start)), new Set(ranges.map(({ end }) => end))];
  let { start, end } = sentence;
  while (/\S/.test(text[start - 1] ?? "") && !ends.has(start)) start--;
  while (/\S/.test(text[end] ?? "") && !starts.has(end)) end++;
  return { start, end };
}

function mapSentence(sentence, mapOffset) {
  const mapRanges = (ranges) => ranges.map((range) => mapRange(range, mapOffset));
  const { ranges, cues, fix } = sentence;
  return {
    ...mapRange(sentence, mapOffset),
    ranges: mapRanges(ranges),
    cues: mapRanges(cues),
    fix: fix && { ...fix, edits: mapRanges(fix.edits) },
  };
}
