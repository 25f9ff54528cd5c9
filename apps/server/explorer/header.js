// The top of the page: what the store holds, and what its server is doing.

import { Unreachable } from "./client.js";
import { element, find, setText } from "./dom.js";
import { asSentence, unitFor, whole } from "./text.js";

/** @import {Counter, EndedIngest, Status} from "./types.js" */
/** @typedef {{name: string, tone?: "moving" | "warning", meaning: (string | Node)[]}} State */

/** @type {[Counter, string][]} */
const COUNTERS = [
  ["articles", "articles"],
  ["tokens", "tokens"],
  ["words", "distinct words"],
  ["links", "links"],
  ["epoch", "epochs"],
];
/** @type {[string, number][]} */
const SECONDS_IN = [["days", 86_400], ["hours", 3600], ["minutes", 60], ["seconds", 1]];

/**
 * @param {Status | undefined} status
 * @returns {EndedIngest | undefined}
 */
export function endedIngest(status) {
  return status?.ingest && "store" in status.ingest ? status.ingest : undefined;
}

/**
 * One argument of a shell's command, whatever it holds.
 * @param {string} text
 */
function shellWord(text) {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {EndedIngest} ingest
 * @param {Status} status
 * @returns {State}
 */
function afterIngest({ phase, store, url, options, error }, { articles }) {
  const folder = store.startsWith("-") ? `./${store}` : store;
  const words = ["freshet", "serve", folder, "--listen", url.split("/")[2], ...options];
  const command = element("code", "", words.map(shellWord).join(" "));
  // An ingest that fails before its first article leaves no store.
  const next = error && articles === 0 ? [] : ["The server ends here. To serve the store again, run ", command];
  if (!error) return { name: "finished", meaning: next };
  const name = phase === "interrupted" ? "the ingest was stopped" : "the ingest failed";
  return { name, tone: "warning", meaning: [`${asSentence(error)} `, ...next] };
}

/**
 * @param {Status} status
 * @param {boolean} moving
 * @returns {State}
 */
function stateOf(status, moving) {
  const ended = endedIngest(status);
  if (ended) return afterIngest(ended, status);
  if (status.failure) return { name: "cannot write", tone: "warning", meaning: [asSentence(status.failure)] };
  if (status.ingest?.phase === "stopping") {
    return { name: "stopping", tone: "warning", meaning: ["The ingest is publishing what it has read."] };
  }
  if (status.ingest?.error) {
    const meaning = [`${asSentence(status.ingest.error)} The vectors of what was read are being computed.`];
    return { name: "the ingest failed", tone: "warning", meaning };
  }
  if (status.ingest?.phase === "settling") {
    return { name: "settling", tone: "moving", meaning: ["All is read, and the final vectors are being computed."] };
  }
  if (moving) return { name: "streaming", tone: "moving", meaning: ["The answers follow each new epoch."] };
  if (status.articles === 0) return { name: "waiting for articles", meaning: ["The store is empty so far."] };
  if (status.ingest) return { name: "waiting for input", meaning: ["The ingest has not come to its end."] };
  if (status.settled) return { name: "settled", meaning: ["The vectors were computed from all that the store holds."] };
  if (status.stages.length === 0) {
    return { name: "not settled", meaning: ["This server only reads, and another process may still be at work."] };
  }
  return { name: "at rest", meaning: ["No change has come in the last few seconds."] };
}

/**
 * @param {Error} error
 * @param {Status | undefined} last
 * @returns {State}
 */
function stateAfter(error, last) {
  const ended = endedIngest(last);
  if (last && ended) return afterIngest(ended, last);
  if (!(error instanceof Unreachable)) return { name: "error", tone: "warning", meaning: [asSentence(error.message)] };
  const meaning = last?.ingest
    ? ["If the ingest has ended, ", element("code", "", "freshet serve"), " shows its store again."]
    : ["The page goes on trying."];
  return { name: error.message, tone: "warning", meaning };
}

/**
 * Figures that change all the time, and so are kept out of the live region.
 * @param {Status} status
 */
function progressOf({ ingest, lag_seconds: lag }) {
  if (ingest?.phase === "reading" && ingest.bytes_total > 0) {
    return `${Math.floor((100 * ingest.bytes_read) / ingest.bytes_total)}% read`;
  }
  if (lag === undefined) return "";
  const [unit, seconds] = SECONDS_IN.find(([, length]) => lag >= 2 * length) ?? ["seconds", 1];
  const figure = whole.format(Math.floor(lag / seconds));
  return `${figure} ${unitFor(unit, figure)} behind its wiki`;
}

export class Header {
  #counters = COUNTERS.map(() => element("div", "", element("dt"), element("dd")));
  #bar = find(document, "#status");

  /**
   * @param {Status} status
   * @param {boolean} moving
   */
  show(status, moving) {
    COUNTERS.forEach(([counter, unit], i) => {
      const figure = whole.format(status[counter]);
      setText(find(this.#counters[i], "dd"), figure);
      setText(find(this.#counters[i], "dt"), unitFor(unit, figure));
    });
    if (!this.#counters[0].isConnected) find(document, "#counters").append(...this.#counters);
    this.#showState(stateOf(status, moving), progressOf(status));
  }

  /**
   * @param {Error} error
   * @param {Status | undefined} last What the server said last.
   */
  showError(error, last) {
    this.#showState(stateAfter(error, last), "");
  }

  /**
   * @param {State} state
   * @param {string} progress
   */
  #showState({ name, tone, meaning }, progress) {
    this.#bar.className = tone ?? "";
    setText(find(this.#bar, "#state"), name);
    setText(find(this.#bar, "#meaning"), ...meaning);
    setText(find(this.#bar, "#progress"), progress);
  }
}
