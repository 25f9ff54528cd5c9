// The card about a word in its sentence: what could stand in its place, and what it means there.

import { Card } from "./card.js";
import { Refused, orRefusal } from "./client.js";
import { button, choiceList, find } from "./dom.js";
import { reveal } from "./panes.js";
import { afterEdit, asSentence, bracketed, fromBytes, interleave, readMark, toBytes, writeMark } from "./text.js";
import { chooseWord } from "./word-cards.js";

/** @import {Address} from "./address.js" */
/** @import {Client} from "./client.js" */
/** @import {Span} from "./text.js" */
/** @import {Substitute} from "./types.js" */

const SUBSTITUTES = 8;
const NEIGHBORS = 6;

/**
 * The words of a sentence as the server sees them, and which are marked: those that the mark touches, or else the
 * first that the store counts.
 * @param {string} sentence
 * @param {Span | undefined} mark
 * @param {Client} client
 */
async function readSentence(sentence, mark, client) {
  const { results } = await client.ask("tokens", { text: sentence });
  const words = fromBytes(sentence, results);
  const touched = words.filter(({ start, end }) => mark && start < mark.end && end > mark.start);
  const first = touched.at(0) ?? words.find((_, i) => results[i].count > 0) ?? words.at(0);
  return { words, target: first && { start: first.start, end: (touched.at(-1) ?? first).end } };
}

/**
 * Where a substitute lies in its own sentence, in which "a" may have become "an". All of a phrase is marked, so that
 * the next substitute replaces all of it.
 * @param {Substitute} substitute
 * @param {Span} target
 * @returns {Span | undefined}
 */
function placeOf({ word, sentence }, target) {
  const start = [0, 1, -1].map((shift) => target.start + shift).find((at) => sentence.startsWith(word, at));
  return start === undefined ? undefined : { start, end: start + word.length };
}

/** Takes substitutes into the sentence, and back out for as long as nothing else has changed it. */
class Rewording {
  /** @type {{sentence: string, mark: string, result: string}[]} */
  #steps = [];
  #address;

  /**
   * @param {Address} address
   * @param {HTMLButtonElement} undoButton
   */
  constructor(address, undoButton) {
    this.#address = address;
    undoButton.addEventListener("click", () => this.undo());
    // A button that is really disabled would lose the focus.
    address.listen(() => (undoButton.ariaDisabled = `${!this.canUndo}`));
  }

  get canUndo() {
    return this.#steps.at(-1)?.result === this.#address.view.sentence;
  }

  /**
   * @param {Substitute} substitute
   * @param {Span} target
   */
  take(substitute, target) {
    const result = substitute.sentence;
    this.#steps.push({ sentence: this.#address.view.sentence, mark: writeMark(target), result });
    this.#address.choose({ sentence: result, mark: writeMark(placeOf(substitute, target)) });
  }

  undo() {
    const step = this.canUndo && this.#steps.pop();
    if (step) this.#address.choose({ sentence: step.sentence, mark: step.mark });
  }
}

/** @param {Address} address */
export function sentenceCard(address) {
  const section = find(document, "#substitutes");
  const box = find(section, "#sentence", HTMLTextAreaElement);
  const line = find(section, ".sentence");
  const [substituteList, neighborList] = [".instead", ".near"].map((selector) => choiceList(find(section, selector)));
  const rewording = new Rewording(address, find(section, ".undo", HTMLButtonElement));

  address.bind(box, (before) => {
    const mark = readMark(before.mark);
    return { mark: writeMark(mark && afterEdit(mark, before.sentence, box.value, box.selectionEnd)) };
  });
  section.addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || !rewording.canUndo) return;
    event.preventDefault();
    rewording.undo();
  });

  /** @param {string} word */
  function goTo(word) {
    chooseWord(address, word);
    reveal("neighbors", "nearest");
  }

  /**
   * @param {string} sentence
   * @param {Span[]} words
   * @param {Span | undefined} target
   */
  function drawSentence(sentence, words, target) {
    if (line.textContent !== sentence) {
      line.replaceChildren(
        ...interleave(sentence, words, (word, span) => button(word, () => address.choose({ mark: writeMark(span) }))));
    }
    words.forEach(({ start, end }, i) => {
      line.children[i].ariaPressed = `${target !== undefined && start >= target.start && end <= target.end}`;
    });
  }

  return new Card(section, address, {
    hint: "Type a sentence, and then pick one of its words.",
    question: ({ sentence, mark }) => (sentence.trim() ? { sentence, mark: readMark(mark) } : null),
    title({ sentence, mark }) {
      const span = readMark(mark);
      return `Reword: ${span ? bracketed(sentence, span) : sentence}`;
    },

    async load({ sentence, mark }, client) {
      const { words, target } = await readSentence(sentence, mark, client);
      if (!target) return { words };
      const marked = { text: sentence, ...toBytes(sentence, target) };
      const [substitutes, neighbors] = await Promise.all([
        orRefusal(client.ask("substitute", { ...marked, n: SUBSTITUTES })),
        orRefusal(client.ask("neighbors", { ...marked, n: NEIGHBORS })),
      ]);
      return { words, target, substitutes, neighbors };
    },

    draw({ words, target, substitutes, neighbors }, { sentence }) {
      drawSentence(sentence, words, target);
      const near = neighbors instanceof Refused ? [] : (neighbors?.results ?? []);
      neighborList.show(near.map(({ word }) => ({ label: word, choose: () => goTo(word) })));
      const offered = substitutes instanceof Refused ? [] : (substitutes?.results ?? []);
      substituteList.show(
        offered.map((each) => ({ label: each.word, choose: () => target && rewording.take(each, target) })));
      if (!target) return { text: "This has no word in it." };
      if (substitutes instanceof Refused) return { text: asSentence(substitutes.message) };
      if (offered.length === 0) return { text: "There is no other word for this one." };
    },
  });
}
