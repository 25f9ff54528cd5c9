// Offsets, marks and figures. Nothing here touches the page.

/** @typedef {{start: number, end: number}} Span In UTF-16 units, as strings count. The server counts UTF-8 bytes. */

export const whole = new Intl.NumberFormat("en");
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {string} plural
 * @param {string} figure As it is shown.
 */
export function unitFor(plural, figure) {
  return figure === "1" ? plural.replace(/s$/, "") : plural;
}

/** @param {string[]} words */
export function quoted(words) {
  return words.map((word) => `"${word}"`).join(", ");
}

/**
 * A message of the server's, with a capital and a full stop.
 * @param {string} message
 */
export function asSentence(message) {
  return `${message.replace(/^[a-z]+[ ;]/, (word) => word[0].toUpperCase() + word.slice(1))}.`;
}

/**
 * @param {string} text
 * @param {Span[]} byteSpans In order, and not overlapping.
 * @returns {Span[]}
 */
export function fromBytes(text, byteSpans) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let [byte, unit] = [0, 0];
  /** @param {number} next */
  const advance = (next) => {
    unit += decoder.decode(bytes.subarray(byte, next)).length;
    byte = next;
    return unit;
  };
  return byteSpans.map(({ start, end }) => ({ start: advance(start), end: advance(end) }));
}

/**
 * @param {string} text
 * @param {Span} span
 * @returns {Span}
 */
export function toBytes(text, { start, end }) {
  const encoder = new TextEncoder();
  return { start: encoder.encode(text.slice(0, start)).length, end: encoder.encode(text.slice(0, end)).length };
}

/**
 * The text in pieces: what `wrap` makes of each span, and the strings between them.
 * @template Wrapped
 * @param {string} text
 * @param {Span[]} spans
 * @param {(piece: string, span: Span) => Wrapped} wrap
 */
export function interleave(text, spans, wrap) {
  const pieces = spans.flatMap((span, i) =>
    [text.slice(spans[i - 1]?.end ?? 0, span.start), wrap(text.slice(span.start, span.end), span)]);
  return [...pieces, text.slice(spans.at(-1)?.end ?? 0)];
}

/**
 * The text with the span in brackets, and with no others.
 * @param {string} text
 * @param {Span} span
 */
export function bracketed(text, span) {
  return interleave(text.replaceAll("[", "(").replaceAll("]", ")"), [span], (word) => `[${word}]`).join("");
}

/** @param {Span | undefined} span */
export function writeMark(span) {
  return span ? `${span.start}-${span.end}` : "";
}

/**
 * @param {string} mark
 * @returns {Span | undefined}
 */
export function readMark(mark) {
  const found = /^(\d+)-(\d+)$/.exec(mark);
  return found ? { start: Number(found[1]), end: Number(found[2]) } : undefined;
}

/**
 * Where a span lies after an edit. An edit that starts inside it leaves only its first character, and so its first
 * word. One that reaches into it from the left leaves nothing.
 * @param {Span} span
 * @param {string} before
 * @param {string} after
 * @param {number} caret After the edit. It tells which "b" is new when "bright" becomes "bbright".
 * @returns {Span | undefined}
 */
export function afterEdit({ start, end }, before, after, caret) {
  const shorter = Math.min(before.length, after.length);
  let tail = 0;
  while (tail < Math.min(shorter, after.length - caret) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  let from = 0;
  while (from < shorter - tail && before[from] === after[from]) from++;
  const to = before.length - tail;
  const growth = after.length - before.length;

  if (to <= start) return { start: start + growth, end: end + growth };
  if (from >= end) return { start, end };
  return from >= start ? { start, end: start + 1 } : undefined;
}
