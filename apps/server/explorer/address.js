// The page's one state. It is kept in the address, so that Back, a reload and a pasted link all show the same view.

/** An empty box stays in the address, since one that is absent gets an example. */
const BOXES = /** @type {const} */ (["word", "sentence", "text", "search", "title"]);
const OPTIONS = /** @type {const} */ (["space", "guess", "mark", "tag", "offset", "id"]);
/** Browsers refuse a page that rewrites its address at every key. */
const WRITE_PAUSE_MS = 400;

/** @typedef {typeof BOXES[number] | typeof OPTIONS[number]} Key */
/** @typedef {Record<Key, string>} View */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

export class Address {
  #values = new URLSearchParams(location.hash.slice(1));
  /** @type {((typed: boolean) => void)[]} */
  #listeners = [];
  /** @type {Partial<View>} */
  #examples = {};
  /** @type {Box | undefined} The box that the present entry of the history was typed in. */
  #typingIn;
  /** @type {number | undefined} */
  #unwritten;

  constructor() {
    addEventListener("popstate", () => {
      this.#endTyping();
      this.#values = new URLSearchParams(location.hash.slice(1));
      this.#announce(false);
    });
  }

  get view() {
    const entries = [...BOXES, ...OPTIONS].map((key) => [key, this.#values.get(key) ?? ""]);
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
    history.pushState(null, "", `#${this.#values}`);
    this.#announce(false);
  }

  /**
   * Fills a box that is vacant, unless the user is in it.
   * @param {Partial<View>} example
   */
  offer(example) {
    const key = BOXES.find((each) => each in example);
    if (!key || this.#values.has(key) || document.activeElement?.getAttribute("name") === key) return;
    Object.assign(this.#examples, example);
    this.#apply(example);
    this.#write();
    this.#announce(false);
  }

  /**
   * Keeps a box and its part of the view the same. All that is typed in one go is one step.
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
    box.addEventListener("input", () => this.#type(box, { ...consequences(this.view), [key]: box.value }));
  }

  /**
   * @param {Box} box
   * @param {Partial<View>} changes
   */
  #type(box, changes) {
    if (this.#typingIn !== box) {
      this.#flush();
      this.#apply(changes);
      history.pushState(null, "", `#${this.#values}`);
      this.#typingIn = box;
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
    for (const [key, value] of Object.entries(changes)) this.#values.set(key, value);
    for (const key of OPTIONS) this.#values.delete(key, "");
    return `${this.#values}` !== before;
  }

  #write() {
    clearTimeout(this.#unwritten);
    this.#unwritten = undefined;
    history.replaceState(null, "", `#${this.#values}`);
  }

  #flush() {
    if (this.#unwritten !== undefined) this.#write();
    this.#endTyping();
  }

  #endTyping() {
    clearTimeout(this.#unwritten);
    this.#unwritten = this.#typingIn = undefined;
  }

  /** @param {boolean} typed */
  #announce(typed) {
    for (const listener of this.#listeners) listener(typed);
  }
}
