// The four questions of the page.

import { ask } from "./api.js";
import { button, path } from "./dom.js";
import { WordMap } from "./map.js";
import { Panel } from "./panel.js";
import { Ranking } from "./ranking.js";

const MAPPED_WORDS = 44;
const LISTED_WORDS = 14;
const LISTED_CONCEPTS = 7;
const LISTED_ARTICLES = 8;
const SUBSTITUTES = 8;

function articleItem({ id, title, score, words }) {
  return { key: `${id} ${title}`, label: title || `${id}`, score, remark: words?.slice(0, 4).join(", ") };
}

export function neighborsPanel() {
  const choose = (word) => panel.choose(word);
  const panel = new Panel("neighbors", load, draw);
  const map = new WordMap(panel.section.querySelector(".map"), choose);
  const ranking = new Ranking(panel.section.querySelector(".ranking"), choose);

  async function load(value) {
    const [word, space] = [value.trim(), panel.input.form.elements.space.value];
    const { results } = await ask("neighbors", { word, space, n: MAPPED_WORDS });
    const words = [word, ...results.map((result) => result.word)];
    const vectors = await ask("vector", words.map((each) => ({ word: each, space })));
    return { results, vectors };
  }

  function draw({ results, vectors }) {
    ranking.show(results.slice(0, LISTED_WORDS).map(({ word, score }) => ({ key: word, label: word, score })));
    map.show(vectors.filter(({ vector }) => vector !== null));
  }

  return panel;
}

export function relatedPanel() {
  const panel = new Panel("related", load, draw);
  const rankings = [...panel.section.querySelectorAll(".ranking")].map(
    (list) => new Ranking(list, (title) => panel.choose(title)));

  function load(title) {
    return Promise.all(["dense", "graph"].map((space) => ask("related", { title, space, n: LISTED_ARTICLES })));
  }

  /** A line joins an article's two places. One that is in a single list is marked. */
  function draw(answers) {
    const sides = answers.map(({ results }) => results.map(articleItem));
    const placeOn = (side, { key }) => sides[side].findIndex((item) => item.key === key);
    sides.forEach((items, side) => {
      const rows = rankings[side].show(items);
      rows.forEach((row, i) => row.classList.toggle("only", placeOn(1 - side, items[i]) < 0));
    });
    const height = (place) => (place + 0.5) / Math.max(sides[0].length, sides[1].length);
    const curves = sides[0].map((item, place) => {
      const [from, to] = [height(place), height(placeOn(1, item))];
      return placeOn(1, item) < 0 ? "" : `M0,${from}C0.5,${from} 0.5,${to} 1,${to}`;
    });
    panel.section.querySelector("svg").replaceChildren(path(curves.join("")));
  }

  return panel;
}

export function conceptsPanel(onChooseTitle) {
  const panel = new Panel("concepts", (text) => ask("concepts", { text, n: LISTED_CONCEPTS }),
    ({ results }) => ranking.show(results.map(articleItem)));
  const ranking = new Ranking(panel.section.querySelector(".ranking"), onChooseTitle);
  return panel;
}

export function substitutesPanel() {
  const panel = new Panel("substitutes", load, draw);
  const [sentence, chips] = [".sentence", ".chips"].map((selector) => panel.section.querySelector(selector));
  const bytesOf = (text) => new TextEncoder().encode(text).length;
  let shownText;
  let shownWords;
  let chosen = 1;

  async function load(text) {
    const pieces = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
    const words = pieces.filter((piece) => piece.isWordLike);
    if (text !== shownText) showSentence(pieces, words);
    shownText = text;
    const target = words[Math.min(chosen, words.length - 1)];
    [...sentence.children].forEach((child, i) => child.setAttribute("aria-pressed", words[i] === target));
    if (!target) return null;
    const [before, after] = [text.slice(0, target.index), text.slice(target.index + target.segment.length)];
    const start = bytesOf(before);
    const { results } = await ask("substitute", { text, start, end: start + bytesOf(target.segment), n: SUBSTITUTES });
    return { before, after, words: results.map((result) => result.word) };
  }

  function showSentence(pieces, words) {
    const select = (piece) => {
      chosen = words.indexOf(piece);
      panel.refresh();
    };
    sentence.replaceChildren(
      ...pieces.map((piece) => (piece.isWordLike ? button(piece.segment, () => select(piece)) : piece.segment)));
  }

  function draw(answer) {
    const { before, after, words } = answer;
    if (words.length === 0) panel.note.append("There is no other word for this one.");
    // Buttons that are replaced under the pointer lose the click.
    if (JSON.stringify(answer) === shownWords) return;
    shownWords = JSON.stringify(answer);
    chips.replaceChildren(...words.map((word) => button(word, () => panel.choose(before + word + after))));
  }

  return panel;
}
