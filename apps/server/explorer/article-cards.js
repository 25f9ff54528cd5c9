// The cards about articles: a search, the concepts of a text, and one article with those that are like it.

import { Card, suggesting } from "./card.js";
import { Refused, orRefusal } from "./client.js";
import { button, choiceList, element, find, setText } from "./dom.js";
import { reveal, rewindPanes } from "./panes.js";
import { Comparison, Ranking } from "./ranking.js";
import { TagBox, tagIn } from "./tag-box.js";
import { fromBytes, interleave, quoted } from "./text.js";

/** @import {Address, View} from "./address.js" */
/** @import {Note} from "./card.js" */
/** @import {Client} from "./client.js" */
/** @import {Answers, ArticleName, Hit, Passage, ScoredArticle} from "./types.js" */

const HITS_ON_A_PAGE = 5;
/** Two are shown at most. The third is for the lead, which the server offers even without a word of the query. */
const PASSAGES_OF_A_HIT = 3;
const LISTED_CONCEPTS = 6;
const LISTED_ARTICLES = 6;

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
 * @param {Address} address
 * @param {ArticleName} article
 * @param {string} passage To be marked. The address holds its text, since an edit would move its offsets.
 */
function openArticle(address, article, passage) {
  address.choose({ ...viewOf(article), passage });
  reveal("article", "nearest");
  // The same passage may be open already, and out of sight.
  rewindPanes(find(document, "#article"));
}

/**
 * A row that opens its article, at its best passage if it has one.
 * @param {Address} address
 * @param {ScoredArticle & {snippet?: string}} article
 */
function articleRow(address, article) {
  const choose = () => openArticle(address, article, article.snippet ?? "");
  return { key: JSON.stringify(viewOf(article)), label: labelOf(article), score: article.score, choose };
}

/**
 * @param {Passage} passage
 * @param {() => void} open
 */
function passageButton({ text, matches }, open) {
  const spans = fromBytes(text, matches.map(([start, end]) => ({ start, end })));
  const made = button("", open);
  made.append(...interleave(text, spans, (match) => element("mark", "", match)));
  return made;
}

/**
 * @param {HTMLElement} remark
 * @param {Hit} hit
 * @param {Address} address
 */
function drawPassages(remark, hit, address) {
  const best = hit.passages.find(({ text }) => text === hit.snippet);
  const second = hit.passages.find(({ text, matches }) => matches.length > 0 && text !== hit.snippet);
  const passages = hit.passages.filter((each) => each === best || each === second);
  const shown = JSON.stringify([passages.map(({ text, matches }) => [text, matches]), hit.url]);
  if (remark.dataset.shown === shown) return;
  remark.dataset.shown = shown;
  remark.replaceChildren(...passages.map((each) => passageButton(each, () => openArticle(address, hit, each.text))));
  // The address comes from the corpus, and only the web's is safe to follow.
  if (!hit.url || !/^https?:/.test(hit.url)) return;
  remark.append(Object.assign(element("a", "", "On the wiki"), { href: hit.url, rel: "noreferrer" }));
}

/**
 * What was searched for, where that is not what was typed, and why nothing was found.
 * @param {Answers["search"]} answer
 * @param {{tag?: string, offset: number}} question
 * @param {(tag: string) => void} chooseTag
 * @returns {Note}
 */
function noteOnSearch({ results, unknown, corrections, unknown_tags: [unknownTag] = [] }, { tag, offset }, chooseTag) {
  const widen = { label: "Search all articles", choose: () => chooseTag("") };
  if (unknownTag) {
    const note = suggesting({ ...unknownTag, message: `no article is tagged "${unknownTag.tag}"` }, chooseTag);
    return { ...note, choices: [...note.choices, widen] };
  }
  const remarks = unknown.map((word) => {
    const correction = corrections.find((each) => each.word === word);
    return correction ? `Searched for "${correction.to}" in place of "${word}".` : `No article has "${word}".`;
  });
  if (results.length > 0) return { text: remarks.join(" ") };
  if (offset > 0) return { text: "There are no more results." };
  const nothing = tag ? `Nothing was found in the articles tagged "${tag}".` : "Nothing was found.";
  return { text: [nothing, ...remarks].join(" "), choices: tag ? [widen] : [] };
}

/** @param {View} view */
function offsetOf(view) {
  return Math.max(0, parseInt(view.offset) || 0);
}

/** @param {View} view */
function pageOf(view) {
  return Math.ceil(offsetOf(view) / HITS_ON_A_PAGE) + 1;
}

/**
 * Its buttons stay in their places, and keep the focus, whatever the answer.
 * @param {HTMLElement} pager
 * @param {Address} address
 * @returns {(hasNext: boolean) => void} To be told of each answer.
 */
function bindPager(pager, address) {
  const [previous, next] = pager.querySelectorAll("button");
  for (const [control, step] of new Map([[previous, -HITS_ON_A_PAGE], [next, HITS_ON_A_PAGE]])) {
    control.addEventListener("click", () => {
      const offset = offsetOf(address.view) + step;
      if (control.ariaDisabled === "false") address.choose({ offset: offset > 0 ? `${offset}` : "" });
    });
  }
  address.listen(() => {
    previous.ariaDisabled = `${pageOf(address.view) === 1}`;
    setText(find(pager, "span"), `Page ${pageOf(address.view)}`);
  });
  return (hasNext) => (next.ariaDisabled = `${!hasNext}`);
}

/** @param {Address} address */
export function searchCard(address) {
  const section = find(document, "#hits");
  const ranking = new Ranking(find(section, ".ranking"));
  const allowNext = bindPager(find(section, ".pager"), address);
  address.bind(find(section, "#search", HTMLInputElement), () => ({ offset: "" }));
  new TagBox(find(section, "#tag", HTMLInputElement), address, { offset: "" });

  return new Card(section, address, {
    hint: "Type a name, some words or a question.",
    question: (view) =>
      view.search.trim() ? { text: view.search, tag: tagIn(view.tag), offset: offsetOf(view) } : null,
    title: (view) =>
      `Search: ${view.search}${view.tag && ` in ${view.tag}`}${view.offset && `, page ${pageOf(view)}`}`,
    // One more than is shown tells whether there is another page.
    load: (question, client) =>
      client.ask("search", { ...question, n: HITS_ON_A_PAGE + 1, passages: PASSAGES_OF_A_HIT }),

    draw(answer, question) {
      const hits = answer.results.slice(0, HITS_ON_A_PAGE);
      ranking.show(hits.map((hit) => articleRow(address, hit)), (remark, i) => drawPassages(remark, hits[i], address));
      allowNext(answer.results.length > hits.length);
      return noteOnSearch(answer, question, (tag) => address.choose({ tag, offset: "" }));
    },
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
    title: ({ text }) => `Concepts in ${text}`,
    load: (text, client) => client.ask("concepts", { text, n: LISTED_CONCEPTS }),

    draw({ results, unknown = [] }) {
      ranking.show(results.map((article) => articleRow(address, article)),
        (remark, i) => setText(remark, results[i].words?.join(", ") ?? ""));
      if (results.length === 0) return { text: "No article stands out for these words." };
      if (unknown.length > 0) return { text: `No article has ${quoted(unknown)}.` };
    },

    explain(refusal, search) {
      const note = suggesting(refusal, (text) => address.choose({ text }));
      const choose = () => {
        address.choose({ search, tag: "", offset: "" });
        reveal("hits", "nearest");
      };
      return { ...note, choices: [...note.choices, { label: "Search for it", choose }] };
    },
  });
}

/**
 * An article that was deleted and posted again has a new id, so its title is tried too.
 * @param {{id: string, title: string}} view
 * @param {Client} client
 */
async function findArticle(view, client) {
  const found = await orRefusal(client.ask("show", queryFor(view)));
  if (!(found instanceof Refused)) return found;
  if (!view.id || !view.title.trim()) throw found;
  return client.ask("show", queryFor({ ...view, id: "" }));
}

/**
 * @param {HTMLElement} paragraph
 * @param {string} text
 * @param {string} passage
 * @returns {boolean} Whether the text has the passage, which is then marked.
 */
function drawText(paragraph, text, passage) {
  const start = text.indexOf(passage);
  const spans = passage && start >= 0 ? [{ start, end: start + passage.length }] : [];
  const marked = paragraph.querySelector("mark")?.textContent ?? "";
  if (paragraph.textContent !== text || marked !== passage) {
    const mark = Object.assign(element("mark", "", passage), { ariaCurrent: "true" });
    paragraph.replaceChildren(...interleave(text, spans, () => mark));
  }
  return start >= 0;
}

/** @param {Address} address */
export function articleCard(address) {
  const section = find(document, "#article");
  const reading = find(section, ".reading");
  const tags = choiceList(find(section, ".tags"));
  const comparison = new Comparison(find(section, ".comparison"));
  address.bind(find(section, "#title", HTMLInputElement), () => ({ id: "", passage: "" }));
  /** @param {string} tag */
  const searchWithin = (tag) => {
    address.choose({ tag, offset: "" });
    reveal("hits", "nearest", "#search");
  };

  return new Card(section, address, {
    hint: "Type a title, or choose an article from a search.",
    question: (view) => (view.id || view.title.trim() ? { ...queryFor(view), passage: view.passage } : null),
    title: ({ id, title }) => title || `Article ${id}`,

    async load(_, client) {
      const article = await findArticle(address.view, client);
      const query = { ...queryFor(viewOf(article)), n: LISTED_ARTICLES };
      const sides = await Promise.all(
        ["dense", "graph"].map((space) => orRefusal(client.ask("related", { ...query, space }))));
      return { article, sides: sides.map((side) => (side instanceof Refused ? [] : side.results)) };
    },

    draw({ article, sides }, question) {
      if ("id" in question) address.amend({ title: article.title });
      setText(find(reading, "h3"), labelOf(article));
      const hasPassage = drawText(find(reading, "p"), article.text, question.passage);
      tags.show(article.tags.map((label) => ({ label, choose: () => searchWithin(label) })));
      comparison.show(sides.map((side) => side.map((each) => articleRow(address, each))));
      if (!hasPassage) return { text: "The article no longer has that passage." };
      if (article.words_only) return { text: "An earlier freshet stored this article, and kept only its words." };
      if (sides.flat().length === 0) return { text: "No other article is like it yet." };
    },

    explain: (refusal) => suggesting(refusal, (title) => address.choose({ title, id: "", passage: "" })),
  });
}
