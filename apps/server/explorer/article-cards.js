// The cards about articles: a search, the concepts of a text, and one article with those that are like it.

import { Card, suggesting } from "./card.js";
import { Refused, orRefusal } from "./client.js";
import { choiceList, element, find, path, setText } from "./dom.js";
import { Ranking } from "./ranking.js";
import { fromBytes, interleave } from "./text.js";

/** @import {Address} from "./address.js" */
/** @import {Answers, ArticleName, Hit, ScoredArticle} from "./types.js" */

const HITS_ON_A_PAGE = 5;
const LISTED_CONCEPTS = 6;
const LISTED_ARTICLES = 7;

/**
 * An article's part of the view. A record may lack either its id or its title.
 * @param {ArticleName} article
 */
export function viewOf({ id, title }) {
  return { title, id: `${id ?? ""}` };
}

/**
 * @param {{id: string, title: string}} view
 * @returns {{id: string} | {title: string}}
 */
export function queryFor({ id, title }) {
  return id ? { id } : { title: title.trim() };
}

/** @param {ArticleName} article */
function labelOf({ id, title }) {
  return title || `Untitled, id ${id}`;
}

/**
 * A row that opens its article.
 * @param {Address} address
 * @param {ScoredArticle} article
 */
function articleRow(address, article) {
  const choose = () => {
    address.choose(viewOf(article));
    const card = find(document, "#article");
    if (card.contains(document.activeElement)) return;
    find(card, ".body").focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  };
  return { key: JSON.stringify(viewOf(article)), label: labelOf(article), score: article.score, choose };
}

/**
 * @param {HTMLElement} remark
 * @param {Hit} hit
 */
function drawSnippet(remark, { snippet, matches, url }) {
  const spans = fromBytes(snippet, matches.map(([start, end]) => ({ start, end })));
  const shown = JSON.stringify([snippet, spans, url]);
  if (remark.dataset.shown === shown) return;
  remark.dataset.shown = shown;
  remark.dir = "auto";
  remark.replaceChildren(...interleave(snippet, spans, (match) => element("mark", "", match)));
  // The address comes from the corpus, and only the web's is safe to follow.
  if (!url || !/^https?:/.test(url)) return;
  remark.append(" ", Object.assign(element("a", "", "On the wiki"), { href: url, rel: "noreferrer" }));
}

/** @param {Answers["search"]} answer */
function remarksOn({ results, unknown, corrections = [] }) {
  const remarks = unknown.map((word) => {
    const correction = corrections.find((each) => each.word === word);
    return correction ? `Searched for "${correction.to}" in place of "${word}".` : `No article has "${word}".`;
  });
  return results.length > 0 ? remarks : ["Nothing was found.", ...remarks];
}

/** @param {Address} address */
export function searchCard(address) {
  const section = find(document, "#hits");
  const ranking = new Ranking(find(section, ".ranking"));
  for (const box of section.querySelectorAll("input")) address.bind(box, () => ({ offset: "" }));
  /**
   * @param {string} label
   * @param {number} offset
   */
  const turn = (label, offset) => ({ label, choose: () => address.choose({ offset: offset > 0 ? `${offset}` : "" }) });

  return new Card(section, address, {
    hint: "Type a name, some words or a question.",
    question: ({ search, tag, offset }) =>
      search.trim() ? { text: search, tag: tag.trim() || undefined, offset: Math.max(0, parseInt(offset) || 0) } : null,
    // One more than is shown tells whether there is another page.
    load: (question, client) => client.ask("search", { ...question, n: HITS_ON_A_PAGE + 1 }),

    draw(answer, { offset }) {
      const hits = answer.results.slice(0, HITS_ON_A_PAGE);
      ranking.show(hits.map((hit) => articleRow(address, hit)), (remark, i) => drawSnippet(remark, hits[i]));
      const choices = offset > 0 ? [turn("Previous results", offset - HITS_ON_A_PAGE)] : [];
      if (answer.results.length > hits.length) choices.push(turn("Next results", offset + HITS_ON_A_PAGE));
      return { text: remarksOn(answer).join(" "), choices };
    },

    explain: (refusal) => suggesting(refusal, (tag) => address.choose({ tag, offset: "" })),
  });
}

/** @param {Address} address */
export function conceptsCard(address) {
  const section = find(document, "#concepts");
  const ranking = new Ranking(find(section, ".ranking"));
  address.bind(find(section, "#text", HTMLTextAreaElement));

  return new Card(section, address, {
    hint: "Type or paste a text, from one word to several paragraphs.",
    question: ({ text }) => text.trim() || null,
    load: (text, client) => client.ask("concepts", { text, n: LISTED_CONCEPTS }),

    draw({ results, unknown = [] }) {
      ranking.show(results.map((article) => articleRow(address, article)),
        (remark, i) => setText(remark, results[i].words?.join(", ") ?? ""));
      if (results.length === 0) return { text: "No article stands out for these words." };
      if (unknown.length > 0) return { text: `No article has ${unknown.map((word) => `"${word}"`).join(", ")}.` };
    },

    explain: (refusal) => suggesting(refusal, (text) => address.choose({ text })),
  });
}

/** Two rankings side by side. A line joins an article's two places, and one that has a single place is marked. */
class Comparison {
  #rankings;
  #gutter;
  /** @type {HTMLElement[][]} */
  #pairs = [];

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.#rankings = [...frame.querySelectorAll("ol")].map((list) => new Ranking(list));
    this.#gutter = find(frame, "svg", SVGSVGElement);
    new ResizeObserver(() => this.#drawLines()).observe(frame);
  }

  /** @param {import("./ranking.js").Row[][]} sides */
  show(sides) {
    const [left, right] = sides.map((items, side) =>
      new Map(this.#rankings[side].show(items).map((row, i) => [items[i].key, row])));
    for (const [key, row] of [...left, ...right]) row.classList.toggle("only", left.has(key) !== right.has(key));
    this.#pairs = [...left].flatMap(([key, row]) => {
      const twin = right.get(key);
      return twin ? [[row, twin]] : [];
    });
    this.#drawLines();
  }

  #drawLines() {
    const width = this.#gutter.clientWidth;
    const curves = this.#pairs.map((pair) => {
      const [from, to] = pair.map((row) => row.offsetTop + row.offsetHeight / 2);
      return `M0,${from}C${width / 2},${from} ${width / 2},${to} ${width},${to}`;
    });
    this.#gutter.replaceChildren(path(curves.join("")));
  }
}

/** @param {Address} address */
export function articleCard(address) {
  const section = find(document, "#article");
  const reading = find(section, ".reading");
  const tags = choiceList(find(section, ".tags"));
  const comparison = new Comparison(find(section, ".comparison"));
  address.bind(find(section, "#title", HTMLInputElement), () => ({ id: "" }));
  /** @param {string} tag */
  const searchWithin = (tag) => {
    address.choose({ tag, offset: "" });
    find(document, "#search").focus();
  };

  return new Card(section, address, {
    hint: "Type a title, or choose an article from a search.",
    question: (view) => (view.id || view.title.trim() ? queryFor(view) : null),

    async load(name, client) {
      /** @param {string} space */
      const related = (space) => orRefusal(client.ask("related", { ...name, space, n: LISTED_ARTICLES }));
      const [article, ...sides] = await Promise.all([client.ask("show", name), related("dense"), related("graph")]);
      return { article, sides: sides.map((side) => (side instanceof Refused ? [] : side.results)) };
    },

    draw({ article, sides }) {
      const heading = find(reading, "h3");
      if (heading.textContent !== labelOf(article)) reading.scrollTop = 0;
      setText(heading, labelOf(article));
      setText(find(reading, "p"), article.text);
      tags.show(article.tags.map((label) => ({ label, choose: () => searchWithin(label) })));
      comparison.show(sides.map((side) => side.map((each) => articleRow(address, each))));
      if (article.words_only) return { text: "An earlier freshet stored this article, and kept only its words." };
      if (sides.flat().length === 0) return { text: "No other article is like it yet." };
    },

    explain: (refusal) => suggesting(refusal, (title) => address.choose({ title, id: "" })),
  });
}
