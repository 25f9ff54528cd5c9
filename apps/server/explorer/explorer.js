// Watches the store, and has every card ask again when an epoch is published.

import { Address } from "./address.js";
import { articleCard, conceptsCard, searchCard } from "./article-cards.js";
import { Client } from "./client.js";
import { findExamples } from "./examples.js";
import { Flow } from "./flow.js";
import { Header, endedIngest } from "./header.js";
import { sentenceCard } from "./sentence-card.js";
import { writeMark } from "./text.js";
import { neighborsCard, sensesCard } from "./word-cards.js";

/** @import {Examples} from "./examples.js" */
/** @import {Status} from "./types.js" */

const POLL_MS = 500;
/** The status is a few counters, so a server that takes longer than this is not well. */
const STATUS_PATIENCE_MS = 4000;

const address = new Address();
const header = new Header();
const flow = new Flow();
const cards = [neighborsCard, sensesCard, sentenceCard, conceptsCard, searchCard, articleCard]
  .map((make) => make(address));

/** @type {Status | undefined} The last that the server gave. */
let status;
/** @type {string | undefined} The epoch that the cards have been asked about, unless the server has failed since. */
let asked;
/** @type {Examples | undefined} */
let examples;
let seekingExamples = false;

/** @param {string} language */
async function seekExamples(language) {
  if (examples || seekingExamples || !address.vacant) return;
  seekingExamples = true;
  const epoch = asked;
  // If it fails, the cards keep their hints until the next epoch.
  examples = await findExamples(language, new Client()).catch(() => undefined);
  seekingExamples = false;
  offerExamples();
  if (asked !== epoch && asked !== undefined) seekExamples(language);
}

function offerExamples() {
  if (!examples) return;
  const { word, sentence, text, article } = examples;
  for (const example of [{ word }, { text }, { search: word }, article]) address.offer(example);
  if (sentence) address.offer({ sentence: sentence.text, mark: writeMark(sentence.mark) });
}

/** An ingest's server goes with it, but stays until the page has seen the end and has the last epoch's answers. */
function needsServer() {
  return !endedIngest(status) || seekingExamples || cards.some(({ busy }) => busy);
}

/** @param {Status} latest */
function follow(latest) {
  status = latest;
  if (endedIngest(latest)) flow.showStill(latest);
  header.show(latest, !endedIngest(latest) && flow.show(latest));
  offerExamples();
  // Another store may be served at the same address, and have as many epochs.
  const epoch = `${latest.epoch} ${latest.fingerprint}`;
  if (epoch === asked) return;
  asked = epoch;
  for (const card of cards) card.refresh();
  seekExamples(latest.language);
}

/** @param {Error} error */
function lose(error) {
  asked = undefined;
  header.showError(error, status);
  if (status) flow.showStill(status);
}

const client = new Client(STATUS_PATIENCE_MS);
for (;;) {
  // A tab that is out of sight rests, unless it would miss the end of an ingest.
  const watching = !document.hidden || (status?.ingest && asked);
  if (watching) await client.get(`v1/flow?stay=${needsServer()}`).then(follow, lose);
  await new Promise((resume) => setTimeout(resume, POLL_MS));
}
