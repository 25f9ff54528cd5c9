// The cards about one word or phrase: its neighbours, its senses, and its neighbours within two tags.

import { Card, suggesting } from "./card.js";
import { orRefusal, Refused } from "./client.js";
import { KeyedList, choiceList, element, find, setText } from "./dom.js";
import { WordMap } from "./map.js";
import { Comparison, Ranking } from "./ranking.js";
import { TagBox, tagIn } from "./tag-box.js";
import { asSentence, quoted, unitFor, whole } from "./text.js";

/** @import {Address} from "./address.js" */
/** @import {Client} from "./client.js" */
/** @import {ScoredWord, Sense} from "./types.js" */

const MAPPED_WORDS = 44;
const LISTED_WORDS = 14;
const WORDS_OF_A_SENSE = 5;
const WORDS_OF_A_TAG = 9;

const percent = new Intl.NumberFormat("en", { style: "percent" });

/**
 * Makes the refusal of a rare word say how rare it is.
 * @param {unknown} error
 * @param {string} word
 * @param {Client} client
 */
async function withCount(error, word, client) {
  if (!(error instanceof Refused) || error.code !== "rare_word") return error;
  const found = await orRefusal(client.ask("word", { word }));
  if (found instanceof Refused) return error;
  const times = found.count === 1 ? "once" : `${found.count} times`;
  error.message = `"${word}" occurs only ${times}, which is too seldom for a vector`;
  return error;
}

/**
 * @param {Address} address
 * @param {string} word
 */
export function chooseWord(address, word) {
  address.choose({ word, guess: "" });
}

/**
 * @param {Address} address
 * @param {string} word
 */
function wordChoice(address, word) {
  return { label: word, choose: () => chooseWord(address, word) };
}

/**
 * @param {Address} address
 * @param {ScoredWord[]} words
 */
function wordRows(address, words) {
  return words.map(({ word, score }) => ({ ...wordChoice(address, word), key: word, score }));
}

/**
 * The phrase with each word that the server suggests for one of its own.
 * @param {string} phrase
 * @param {string} unknown As it is written there.
 * @param {Client} client
 */
async function respell(phrase, unknown, client) {
  const refusal = await orRefusal(client.ask("vector", { word: unknown }));
  // The whole word only. Its punctuation becomes a wildcard, and so is never read as a pattern.
  const word = new RegExp(`(?<![\\p{L}\\p{N}])${unknown.replace(/[^\p{L}\p{N}]/gu, ".")}(?![\\p{L}\\p{N}])`, "u");
  return refusal instanceof Refused ? refusal.suggestions.map((each) => phrase.replace(word, () => each)) : [];
}

/** @param {string[]} unknown */
function leavingOut(unknown) {
  return `this leaves out ${quoted(unknown)}, for which the store has no vector`;
}

/** @param {{space: string}} view */
function spaceOf({ space }) {
  return space === "dense" ? "dense" : "retrofit";
}

/**
 * Keeps the word in the heading of a card that has no box for it.
 * @param {HTMLElement} section
 * @param {Address} address
 */
function nameWord(section, address) {
  address.listen(() => setText(find(section, "h2 bdi"), address.view.word.trim() || "a word"));
}

/** @param {Address} address */
export function neighborsCard(address) {
  const section = find(document, "#neighbors");
  const map = new WordMap(find(section, ".map"), (word) => wordChoice(address, word));
  const ranking = new Ranking(find(section, ".ranking"));

  address.bind(find(section, "#word", HTMLInputElement), () => ({ guess: "" }));
  for (const radio of find(section, "fieldset").querySelectorAll("input")) {
    radio.addEventListener("change", () => address.choose({ space: radio.value }));
    address.listen(() => (radio.checked = radio.value === spaceOf(address.view)));
  }

  return new Card(section, address, {
    hint: "Type a word, a name or a phrase.",
    question: ({ word, space, guess }) =>
      word.trim() ? { word: word.trim(), space: spaceOf({ space }), guess: guess ? true : undefined } : null,
    title: (view) => `Words near ${view.word}${spaceOf(view) === "dense" ? ", corpus alone" : ""}`,

    async load(question, client) {
      const { results, guessed = [], unknown = [] } = await client.ask("neighbors", { ...question, n: MAPPED_WORDS })
        .catch(async (error) => Promise.reject(await withCount(error, question.word, client)));
      const words = [question.word, ...results.map(({ word }) => word)];
      const vectors = await client.askEach("vector", words.map((word) => ({ ...question, word })));
      const placed = vectors.flatMap(({ vector }, i) => (vector ? [{ word: words[i], vector }] : []));
      const suggestions = unknown.length > 0 ? await respell(question.word, unknown[0], client) : [];
      return { results, guessed, unknown, suggestions, placed };
    },

    draw({ results, guessed, unknown, suggestions, placed }) {
      ranking.show(wordRows(address, results.slice(0, LISTED_WORDS)));
      map.show(placed);
      if (unknown.length > 0) {
        return suggesting({ message: leavingOut(unknown), suggestions }, (word) => chooseWord(address, word));
      }
      if (results.length === 0) return { text: "No other word is frequent enough to lie near it yet." };
      if (guessed.length > 0) return { text: "This is a guess, from the spelling and what little the store has seen." };
    },

    explain(refusal, { guess }) {
      const note = suggesting(refusal, (word) => chooseWord(address, word));
      if (refusal.unknown && !guess) {
        note.choices.push({ label: "Guess its meaning", choose: () => address.choose({ guess: "1" }) });
      }
      return note;
    },
  });
}

/** @param {Address} address */
export function sensesCard(address) {
  const section = find(document, "#senses");
  /** @type {WeakMap<HTMLElement, ReturnType<typeof choiceList>>} */
  const wordsOfRow = new WeakMap();
  // A sense has no name, so a row stands for a place in the list.
  /** @type {KeyedList<Sense>} */
  const rows = new KeyedList(find(section, ".answer"), () => "", () => {
    const words = element("div", "chips");
    const example = element("q");
    example.dir = "auto";
    const row = element("li", "", element("b"), words, example);
    wordsOfRow.set(row, choiceList(words));
    return row;
  });
  nameWord(section, address);

  return new Card(section, address, {
    hint: "The senses of the word that you ask about appear here.",
    question: ({ word }) => word.trim() || null,
    load: (word, client) => client.ask("senses", { word, n: WORDS_OF_A_SENSE }),

    draw({ senses }) {
      rows.show(senses).forEach((row, i) => {
        const { share, words, example } = senses[i];
        setText(find(row, "b"), percent.format(share));
        setText(find(row, "q"), example);
        wordsOfRow.get(row)?.show(words.map((word) => wordChoice(address, word)));
      });
      if (senses.length === 0) return { text: "The store has too few of its uses to tell senses apart." };
    },

    // The card beside this one says why, and what to do.
    explain: () => ({ text: "Senses are found for single words that the articles use often enough." }),
  });
}

/**
 * What the neighbours within a tag rest on.
 * @param {Refused | {occurrences?: number}} answer
 */
function sourceOf(answer) {
  if (answer instanceof Refused) return "";
  if (answer.occurrences === undefined) return "From all articles";
  const figure = whole.format(answer.occurrences);
  return `From ${figure} ${unitFor("uses", figure)}`;
}

/** @param {Address} address */
export function taggedCard(address) {
  const section = find(document, "#tagged");
  const comparison = new Comparison(find(section, ".comparison"));
  const headings = [...section.querySelectorAll("h3")];
  for (const box of section.querySelectorAll("input")) new TagBox(box, address);
  nameWord(section, address);

  return new Card(section, address, {
    hint: "Ask about a word above, and choose two tags.",
    question({ word, space, left, right }) {
      const tags = [left, right].map(tagIn);
      return word.trim() && tags.some(Boolean) ? { word: word.trim(), space: spaceOf({ space }), tags } : null;
    },
    title: ({ word, left, right }) => `${word} in ${left || "all articles"} and ${right || "all articles"}`,
    load: ({ tags, ...question }, client) => Promise.all(
      tags.map((tag) => orRefusal(client.ask("neighbors", { ...question, tag, n: WORDS_OF_A_TAG })))),

    draw(sides) {
      sides.forEach((side, i) => setText(headings[i], sourceOf(side)));
      comparison.show(sides.map((side) => (side instanceof Refused ? [] : wordRows(address, side.results))));
      const remarks = sides.flatMap((side) => {
        if (side instanceof Refused) return [side.message];
        return side.unknown?.length ? [leavingOut(side.unknown)] : [];
      });
      return { text: [...new Set(remarks)].map(asSentence).join(" ") };
    },
  });
}
