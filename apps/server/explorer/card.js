// The one way to ask: a card follows the address, waits, fails and tries again, and never lets an answer stand under
// another question.

import { Client, Refused } from "./client.js";
import { choiceList, element, find, pointerReleased, setText } from "./dom.js";
import { measurePanes, rewindPanes, watchPanes } from "./panes.js";
import { asSentence } from "./text.js";

/** @import {Address, View} from "./address.js" */
/** @import {Choice} from "./dom.js" */

const TYPING_PAUSE_MS = 250;
/** How long a card is silent about waiting: for a new question, and for a newer answer to the one that it shows. */
const SLOW_ANSWER_MS = 1000;
const SLOW_REFRESH_MS = 4000;
/** A failed request is made again after a pause, which doubles from the first to the longest. */
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 16_000;

/** @typedef {{text: string, choices?: Choice[]}} Note */

/**
 * @template Question, Answer
 * @typedef {object} Topic
 * @property {string} hint For when there is no question.
 * @property {(view: View) => Question | null} question All that the answer depends on, as JSON.
 * @property {(view: View) => string} [title] For the history, if the card has a box of its own.
 * @property {(question: Question, client: Client) => Promise<Answer>} load
 * @property {(answer: Answer, question: Question) => Note | void} draw
 * @property {(refusal: Refused, question: Question) => Note} [explain]
 */

/**
 * A refusal, with its suggestions to choose from.
 * @param {{message: string, suggestions: string[]}} refusal
 * @param {(suggestion: string) => void} choose
 * @returns {Required<Note>}
 */
export function suggesting({ message, suggestions }, choose) {
  return {
    text: asSentence(message) + (suggestions.length > 0 ? " Did you mean:" : ""),
    choices: suggestions.map((label) => ({ label, choose: () => choose(label) })),
  };
}

/** @template Question, Answer */
export class Card {
  #topic;
  #body;
  #answer;
  #message = element("span");
  #choices;
  /** @type {Question | null | undefined} */
  #question;
  /** @type {Client | undefined} Of the request that is under way, or about to be. */
  #client;
  /** @type {number | undefined} */
  #timer;
  /** The answer in the card belongs to the question. */
  #answered = false;
  /** It is the user who waits, and not the page that catches up with an epoch. */
  #awaited = false;
  #askAgain = false;
  #retryPause = FIRST_RETRY_MS;

  /**
   * @param {HTMLElement} section
   * @param {Address} address
   * @param {Topic<Question, Answer>} topic
   */
  constructor(section, address, topic) {
    this.#topic = topic;
    this.#body = find(section, ".body");
    this.#answer = find(section, ".answer");
    watchPanes(this.#body);
    const chips = element("div", "chips");
    this.#choices = choiceList(chips);
    this.#body.prepend(Object.assign(element("div", "note", this.#message, " ", chips), { role: "status" }));
    this.#body.addEventListener("click", (event) => this.#isStray(event) && event.stopPropagation(), { capture: true });
    section.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#retry();
    });
    address.listen((typed) => {
      const { view } = address;
      const question = topic.question(view);
      if (view.at === section.id && question && topic.title) document.title = `${topic.title(view)} – freshet`;
      this.#follow(question, typed);
    });
  }

  get busy() {
    return this.#client !== undefined;
  }

  /** For a new epoch. One request is made at a time, so that a slow server is not swamped. */
  refresh() {
    if (this.busy) {
      this.#askAgain = true;
    } else {
      this.#ask();
    }
  }

  /**
   * A click on an answer that is about to go, or the second of a double click, which meets the next answer.
   * @param {MouseEvent} event
   */
  #isStray(event) {
    return event.detail > 1 || (!this.#answered && event.composedPath().includes(this.#answer));
  }

  /**
   * @param {Question | null} question
   * @param {boolean} typed
   */
  #follow(question, typed) {
    if (JSON.stringify(question) === JSON.stringify(this.#question)) return;
    this.#question = question;
    this.#answered = false;
    this.#awaited = true;
    this.#retryPause = FIRST_RETRY_MS;
    this.#cancel();
    if (question === null) return this.#show("empty", () => ({ text: this.#topic.hint }));
    this.#client = new Client();
    this.#timer = setTimeout(() => this.#ask(), typed ? TYPING_PAUSE_MS : 0);
    this.#show("asking", () => {});
  }

  #retry() {
    this.#awaited = true;
    this.#ask();
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#client?.cancel();
    this.#client = undefined;
    this.#askAgain = false;
  }

  async #ask() {
    const question = this.#question;
    if (question === null || question === undefined) return;
    this.#cancel();
    const client = (this.#client = new Client());
    const patience = this.#awaited ? SLOW_ANSWER_MS : SLOW_REFRESH_MS;
    this.#timer = setTimeout(() => this.#offerRetry("waiting", "The server has not answered yet."), patience);

    const [outcome] = await Promise.allSettled([this.#topic.load(question, client)]);
    if (client.cancelled) return;
    clearTimeout(this.#timer);
    await pointerReleased();
    if (client.cancelled) return;

    this.#client = undefined;
    this.#conclude(outcome, question);
    this.#awaited = false;
    if (this.#askAgain) this.#ask();
  }

  /**
   * @param {PromiseSettledResult<Answer>} outcome
   * @param {Question} question
   */
  #conclude(outcome, question) {
    if (outcome.status === "fulfilled") {
      const isNew = !this.#answered;
      this.#answered = true;
      this.#retryPause = FIRST_RETRY_MS;
      this.#show("answered", () => this.#topic.draw(outcome.value, question));
      if (isNew) rewindPanes(this.#body);
    } else if (outcome.reason instanceof Refused) {
      const refusal = outcome.reason;
      this.#answered = false;
      this.#show("refused", () => this.#topic.explain?.(refusal, question) ?? { text: asSentence(refusal.message) });
    } else {
      this.#offerRetry("failed", asSentence(outcome.reason.message));
      this.#timer = setTimeout(() => this.#ask(), this.#retryPause);
      this.#retryPause = Math.min(2 * this.#retryPause, LONGEST_RETRY_MS);
    }
  }

  /**
   * @param {"waiting" | "failed"} status
   * @param {string} cause
   */
  #offerRetry(status, cause) {
    const text = this.#answered ? `${cause} This answer may be out of date.` : cause;
    this.#show(status, () => ({ text, choices: [{ label: "Try again", choose: () => this.#retry() }] }));
  }

  /**
   * @param {"empty" | "asking" | "waiting" | "answered" | "refused" | "failed"} status
   * @param {() => Note | void} draw
   */
  #show(status, draw) {
    const focused = document.activeElement;
    const hadFocus = this.#body.contains(focused);
    const list = focused?.closest(".keyed");

    this.#body.dataset.status = status;
    this.#answer.ariaBusy = `${status === "asking" || status === "waiting"}`;
    // For the moment that most answers take, the last one only fades, so that the page does not flicker.
    if (status !== "asking") this.#body.classList.toggle("unanswered", !this.#answered);
    const note = draw();
    setText(this.#message, note?.text ?? "");
    this.#choices.show(note?.choices ?? []);
    measurePanes(this.#body);

    if (!hadFocus || this.#canKeepFocus(focused)) return;
    const heirs = [...(list?.querySelectorAll("button") ?? [])];
    (heirs.find((heir) => this.#canKeepFocus(heir)) ?? this.#body).focus({ preventScroll: true });
  }

  /** @param {Element | null} part */
  #canKeepFocus(part) {
    return part?.checkVisibility({ visibilityProperty: true }) && !(this.#awaited && part.closest(".gone"));
  }
}
