// First questions, taken from the store itself and tried on it, so that they make sense whatever it holds.

import { queryFor, viewOf } from "./article-cards.js";
import { fromBytes } from "./text.js";

/** @import {Client} from "./client.js" */
/** @import {Span} from "./text.js" */

/** In English, the first of these that the store knows well opens the page. */
const OPENING_WORDS = ["volcano", "galaxy", "river", "compiler", "language", "music", "city"];
const WELL_KNOWN_COUNT = 50;
/** It is used if the store knows all the words that matter in it. The first of them is marked. */
const OPENING_SENTENCE = "The hard problem was solved by a student.";
const OPENING_SENTENCE_WORDS = 4;
/** The two tags that are compared come from among this many of the commonest. */
const TRIED_TAGS = 12;
/** In characters: enough for a context, and little enough to take in at a glance. */
const SHORTEST_SENTENCE = 30;
const LONGEST_SENTENCE = 120;
const LONGEST_TEXT = 200;
const SEARCHED_TEXT = 4000;
/** A sentence with a digit is often a piece of a list or a table. */
const PROSE = /^\D*\p{Sentence_Terminal}$/u;

/**
 * @typedef {object} Examples
 * @property {string} word
 * @property {string[]} neighbors Two of that word's.
 * @property {{id: string, title: string}} article One about that word.
 * @property {string[]} tags The two in which that word occurs most, or fewer.
 * @property {string} text
 * @property {{text: string, mark: Span}} [sentence] Absent if none was found that has substitutes.
 */

/**
 * @param {string} language
 * @param {Client} client
 */
async function findWord(language, client) {
  const opening = await client.askEach("word", language === "en" ? OPENING_WORDS.map((word) => ({ word })) : []);
  const known = opening.filter(({ count }) => (count ?? 0) >= WELL_KNOWN_COUNT).map(({ word }) => word);
  /** @type {string[]} */
  const words = known.length > 0 ? known.slice(0, 1) : (await client.get("v1/common")).words;
  const answers = await client.askEach("neighbors", words.map((word) => ({ word, n: 2 })));
  const found = answers.findIndex(({ results }) => results.length === 2);
  return found < 0 ? undefined : { word: words[found], neighbors: answers[found].results.map(({ word }) => word) };
}

/**
 * @param {string} word
 * @param {Client} client
 */
async function findTags(word, client) {
  const { tags } = await client.ask("tags", { n: TRIED_TAGS });
  const answers = await client.askEach("word", tags.map(({ tag }) => ({ word, tag })));
  const used = tags.map(({ tag }, i) => ({ tag, count: answers[i].count ?? 0 })).filter(({ count }) => count > 0);
  return used.sort((a, b) => b.count - a.count).slice(0, 2).map(({ tag }) => tag);
}

/**
 * Marks the first word that has substitutes. The one that opens a sentence comes last, since it has a capital.
 * @param {string} text
 * @param {number} leastKnown How many of its words the store must count.
 * @param {Client} client
 */
async function markWord(text, leastKnown, client) {
  const known = (await client.ask("tokens", { text })).results.filter(({ count }) => count > 0);
  if (known.length < leastKnown) return undefined;
  const answers = await client.askEach("substitute", known.map(({ start, end }) => ({ text, start, end, n: 1 })));
  const marks = fromBytes(text, known).filter((_, i) => answers[i].results.length > 0);
  const mark = marks.find(({ start }) => start > 0) ?? marks.at(0);
  return mark && { text, mark };
}

/**
 * The start of a text, cut at a space if it has to be.
 * @param {string} text
 * @param {number} length
 */
function clipped(text, length) {
  return text.length <= length ? text : [...text.slice(0, length + 1)].slice(0, -1).join("").replace(/\s+\S*$/, "");
}

/**
 * @param {string} language
 * @param {Client} client
 * @returns {Promise<Examples | undefined>} Nothing while the store is too small.
 */
export async function findExamples(language, client) {
  const found = await findWord(language, client);
  const hit = found && (await client.ask("search", { text: found.word, n: 1 })).results.at(0);
  if (!found || !hit) return undefined;
  const article = viewOf(hit);
  const { text } = await client.ask("show", queryFor(article));

  const segments = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(clipped(text, SEARCHED_TEXT));
  const sentences = Array.from(segments, ({ segment }) => segment.trim())
    .filter((each) => each.length >= SHORTEST_SENTENCE && PROSE.test(each));
  const first = sentences.at(0) ?? text.trim();
  const short = sentences.find((each) => each.length <= LONGEST_SENTENCE) ?? clipped(first, LONGEST_SENTENCE);
  const opening = language === "en" ? await markWord(OPENING_SENTENCE, OPENING_SENTENCE_WORDS, client) : undefined;
  const sentence = opening ?? (await markWord(short, 1, client));
  const tags = await findTags(found.word, client);
  return { ...found, article, tags, text: clipped(first, LONGEST_TEXT), sentence };
}
