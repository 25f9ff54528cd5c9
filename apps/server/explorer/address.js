// The page's one state. It is kept in the address, so that Back, a reload and a pasted link all show the same view.

/** The keys that each card owns, by the id of its section. The key "at" names the card that was used last. */
const KEYS = /** @type {const} */ ({
  neighbors: ["word", "space", "guess"],
  tagged: ["left", "right"],
  substitutes: ["sentence", "mark"],
  concepts: ["text"],
  hits: ["search", "tag", "offset"],
  article: ["title", "id", "passage"],
});
/** An empty box stays in the address, since one that is absent gets an example. */
const BOXES = ["word", "left", "right", "sentence", "text", "search", "title"];
/** Browsers refuse a page that rewrites its address at every key. */
const WRITE_PAUSE_MS = 400;
/** Who stops typing for this long has read the answer, and may want to go back to it. */
const READING_PAUSE_MS = 1500;
/** The state of an entry of the history that the page has shown. A link that has just been followed has none. */
const VISITED = true;

/** @typedef {typeof KEYS[keyof KEYS][number] | "at"} Key */
/** @typedef {Record<Key, string>} View */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @param {string[]} keys */
function cardWith(keys) {
  return Object.entries(KEYS).find(([, own]) => own.some((key) => keys.includes(key)))?.[0] ?? "";
}

export class Address {
  #values = new URLSearchParams();
  /** @type {((typed: boolean) => void)[]} */
  #listeners = [];
  /** @type {Partial<View>} */
  #examples = {};
  /** @type {{box: Box, time: number} | undefined} The last key typed in the present entry of the history. */
  #typing;
  /** @type {number | undefined} */
  #unwritten;

  /** @param {(card: string, visited: boolean) => void} arrive Told which card an entry of the history is about. */
  constructor(arrive) {
    const read = () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      if (!Object.hasOwn(KEYS, this.view.at)) this.#apply({ at: cardWith([...this.#values.keys()]) });
      this.#endTyping();
      this.#announce(false);
      if (this.view.at) arrive(this.view.at, history.state === VISITED);
      history.replaceState(VISITED, "");
    };
    addEventListener("popstate", read);
    read();
  }

  get view() {
    const entries = ["at", ...Object.values(KEYS).flat()].map((key) => [key, this.#values.get(key) ?? ""]);
    return /** @type {View} */ (Object.fromEntries(entries));
  }

  /** Whether some box has neither been touched nor had an example. */
  get vacant() {
    return BOXES.some((key) => !this.#values.has(key));
  }

  /** @param {(typed: boolean) => void} listener Called at once, and after each change. */
  listen(listener) {
    this.#listeners.push(listener);
    listener(false);
  }

  /**
   * A step of the user's, which Back takes back.
   * @param {Partial<View>} changes
   */
  choose(changes) {
    this.#flush();
    if (!this.#apply(changes)) return;
    this.#push(changes);
    this.#announce(false);
  }

  /**
   * A choice that completes what is being typed in a box, and so belongs to the same step.
   * @param {Box} box
   * @param {Partial<View>} changes
   */
  complete(box, changes) {
    if (this.#typing?.box !== box) return this.choose(changes);
    this.amend(changes);
    this.#flush();
  }

  /**
   * A change of the page's own, which is no step.
   * @param {Partial<View>} changes
   */
  amend(changes) {
    if (!this.#apply(changes)) return;
    this.#write();
    this.#announce(false);
  }

  /**
   * Fills a box, unless the address has any part of the example, or the user is in the box.
   * @param {Partial<View>} example
   */
  offer(example) {
    const inUse = document.activeElement?.getAttribute("name");
    if (Object.keys(example).some((key) => this.#values.has(key) || key === inUse)) return;
    Object.assign(this.#examples, example);
    this.amend(example);
  }

  /**
   * Keeps a box and its part of the view the same. What is typed is one step, until a pause or a replaced text.
   * @param {Box} box Named after its key.
   * @param {(before: View) => Partial<View>} consequences What else an edit changes.
   */
  bind(box, consequences = () => ({})) {
    const key = /** @type {Key} */ (box.name);
    this.listen(() => {
      if (box.value !== this.view[key]) box.value = this.view[key];
    });
    // So that typing replaces an example, and does not run into it.
    box.addEventListener("focus", () => box.value === this.#examples[key] && box.select());
    box.addEventListener("change", () => this.#flush());
    box.addEventListener("beforeinput", ({ timeStamp }) => {
      const paused = timeStamp - (this.#typing?.time ?? 0) > READING_PAUSE_MS;
      // An emptied box is nothing to go back to.
      if (box.value && (paused || box.selectionStart !== box.selectionEnd)) this.#flush();
    });
    box.addEventListener("input", ({ timeStamp }) => {
      this.#type(box, { ...consequences(this.view), [key]: box.value });
      this.#typing = { box, time: timeStamp };
    });
  }

  /**
   * @param {Box} box
   * @param {Partial<View>} changes
   */
  #type(box, changes) {
    if (this.#typing?.box !== box) {
      this.#flush();
      this.#apply(changes);
      this.#push(changes);
    } else {
      this.#apply(changes);
      this.#unwritten ??= setTimeout(() => this.#write(), WRITE_PAUSE_MS);
    }
    this.#announce(true);
  }

  /**
   * @param {Partial<View>} changes
   * @returns {boolean} Whether anything changed.
   */
  #apply(changes) {
    const before = `${this.#values}`;
    for (const [key, value] of Object.entries(changes)) {
      if (value || BOXES.includes(key)) {
        this.#values.set(key, value);
      } else {
        this.#values.delete(key);
      }
    }
    return `${this.#values}` !== before;
  }

  /** @param {Partial<View>} changes Those that the new entry of the history has. */
  #push(changes) {
    this.#apply({ at: cardWith(Object.keys(changes)) });
    history.pushState(VISITED, "", `#${this.#values}`);
  }

  #write() {
    clearTimeout(this.#unwritten);
    this.#unwritten = undefined;
    history.replaceState(VISITED, "", `#${this.#values}`);
  }

  #flush() {
    if (this.#unwritten !== undefined) this.#write();
    this.#endTyping();
  }

  #endTyping() {
    clearTimeout(this.#unwritten);
    this.#unwritten = this.#typing = undefined;
  }

  /** @param {boolean} typed */
  #announce(typed) {
    for (const listener of this.#listeners) listener(typed);
  }
}
