// The cards about one word or phrase: its neighbours, and its senses.

import { Card, suggesting } from "./card.js";
import { find } from "./dom.js";
import { WordMap } from "./map.js";
import { Ranking } from "./ranking.js";

/** @import {Address} from "./address.js" */

const MAPPED_WORDS = 44;
const LISTED_WORDS = 14;

/**
 * @param {Address} address
 * @param {string} word
 */
export function wordChoice(address, word) {
  return { label: word, choose: () => address.choose({ word, guess: "" }) };
}

/** @param {Address} address */
export function neighborsCard(address) {
  const section = find(document, "#neighbors");
  const map = new WordMap(find(section, ".map"), (word) => wordChoice(address, word));
  const ranking = new Ranking(find(section, ".ranking"));
  const spaceOf = () => (address.view.space === "dense" ? "dense" : "retrofit");

  address.bind(find(section, "#word", HTMLInputElement), () => ({ guess: "" }));
  for (const radio of find(section, "fieldset").querySelectorAll("input")) {
    radio.addEventListener("change", () => address.choose({ space: radio.value }));
    address.listen(() => (radio.checked = radio.value === spaceOf()));
  }

  return new Card(section, address, {
    hint: "Type a word, a name or a phrase.",
    question: ({ word, guess }) =>
      word.trim() ? { word: word.trim(), space: spaceOf(), guess: guess ? true : undefined } : null,

    async load(question, client) {
      const { results, guessed = [] } = await client.ask("neighbors", { ...question, n: MAPPED_WORDS });
      const words = [question.word, ...results.map(({ word }) => word)];
      const vectors = await client.askEach("vector", words.map((word) => ({ ...question, word })));
      const placed = vectors.flatMap(({ vector }, i) => (vector ? [{ word: words[i], vector }] : []));
      return { results, guessed, placed };
    },

    draw({ results, placed }) {
      const listed = results.slice(0, LISTED_WORDS);
      ranking.show(listed.map(({ word, score }) => ({ ...wordChoice(address, word), key: word, score })));
      map.show(placed);
      if (results.length === 0) return { text: "No other word is frequent enough to lie near it yet." };
    },

    explain(refusal) {
      const note = suggesting(refusal, (word) => wordChoice(address, word).choose());
      return note;
    },
  });
}
