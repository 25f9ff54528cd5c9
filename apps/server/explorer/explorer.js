// Watches the store, and has every card ask again when an epoch is published.

import { Address } from "./address.js";
import { articleCard, conceptsCard, searchCard } from "./article-cards.js";
import { Client } from "./client.js";
import { find } from "./dom.js";
import { findExamples } from "./examples.js";
import { Flow } from "./flow.js";
import { Header, endedIngest } from "./header.js";
import { enter, keepClearOf, reveal } from "./panes.js";
import { sentenceCard } from "./sentence-card.js";
import { writeMark } from "./text.js";
import { neighborsCard, sensesCard, taggedCard } from "./word-cards.js";

/** @import {Examples} from "./examples.js" */
/** @import {Status} from "./types.js" */

const POLL_MS = 500;
/** The status is a few counters, so a server that takes longer than this is not well. */
const STATUS_PATIENCE_MS = 4000;

/**
 * @param {string} card
 * @param {boolean} visited By Back, Forward or a reload, after which the browser restores the scroll position.
 */
function arrive(card, visited) {
  if (visited) return enter(card);
  if (card === "tagged") document.body.classList.add("has-tags");
  // The first card leaves room for the top of the page.
  reveal(card, card === "neighbors" ? "nearest" : "start");
}

keepClearOf(find(document, ".bar"));
const address = new Address(arrive);
// The card that was used last may then give a better title.
address.listen(() => (document.title = "freshet"));
for (const link of find(document, "nav").querySelectorAll("button")) {
  link.addEventListener("click", () => reveal(link.value, "start", "input, textarea"));
}

const header = new Header();
const flow = new Flow();
const cards = [neighborsCard, sensesCard, taggedCard, sentenceCard, conceptsCard, searchCard, articleCard]
  .map((make) => make(address));

/** @type {Status | undefined} The last that the server gave. */
let status;
/** @type {string | undefined} The epoch that the cards have been asked about, unless the server has failed since. */
let asked;
/** @type {Examples | undefined} */
let examples;
/** @type {string | undefined} The epoch in which the page last looked for tags and examples. */
let surveyed;
let surveying = false;

/** @param {string} language */
async function survey(language) {
  const epoch = asked;
  const client = new Client();
  surveying = true;
  try {
    const { tags } = await client.ask("tags", { n: 1 });
    document.body.classList.toggle("has-tags", tags.length > 0);
    if (address.vacant) examples ??= await findExamples(language, client);
    surveyed = epoch;
  } catch {
    // The cards keep their hints, and the next poll tries again.
  }
  surveying = false;
  offerExamples();
}

function offerExamples() {
  if (!examples) return;
  const { word, sentence, text, article, tags: [left, right] } = examples;
  for (const example of [{ word }, { text }, { search: word }, article]) address.offer(example);
  if (left) address.offer({ left, right: right ?? "" });
  if (sentence) address.offer({ sentence: sentence.text, mark: writeMark(sentence.mark) });
}

/** An ingest's server goes with it, but stays until the page has seen the end and has the last epoch's answers. */
function needsServer() {
  return !endedIngest(status) || surveyed !== asked || cards.some(({ busy }) => busy);
}

/** @param {Status} latest */
function follow(latest) {
  status = latest;
  if (endedIngest(latest)) flow.showStill(latest);
  header.show(latest, !endedIngest(latest) && flow.show(latest));
  document.body.classList.toggle("no-links", latest.links === 0);
  offerExamples();
  // Another store may be served at the same address, and have as many epochs.
  const epoch = `${latest.epoch} ${latest.fingerprint}`;
  if (epoch !== asked) for (const card of cards) card.refresh();
  asked = epoch;
  if (surveyed !== asked && !surveying) survey(latest.language);
}

/** @param {Error} error */
function lose(error) {
  asked = undefined;
  header.showError(error, status);
  if (status) flow.showStill(status);
}

const poller = new Client(STATUS_PATIENCE_MS);
for (;;) {
  // A tab that is out of sight rests, unless it would miss the end of an ingest.
  const watching = !document.hidden || (status?.ingest && asked);
  if (watching) await poller.get(`v1/flow?stay=${needsServer()}`).then(follow, lose);
  await new Promise((resume) => setTimeout(resume, POLL_MS));
}
