// A box for a tag, which offers the store's tags. It follows the ARIA pattern of a combobox with a list.

import { Client } from "./client.js";
import { button, element } from "./dom.js";
import { whole } from "./text.js";

/** @import {Address, View} from "./address.js" */
/** @import {Tag} from "./types.js" */

const OFFERED_TAGS = 10;

/**
 * The tag that a box names, if any. It is not trimmed, since a store's tag may start or end with a space.
 * @param {string} text
 */
export function tagIn(text) {
  return text.trim() ? text : undefined;
}

export class TagBox {
  #box;
  #choose;
  #list = element("ul");
  #client = new Client();
  /** @type {Tag[]} */
  #offered = [];
  /** The place in the list that the arrow keys have reached; -1 is the box itself. */
  #active = -1;

  /**
   * @param {HTMLInputElement} box
   * @param {Address} address
   * @param {Partial<View>} consequences What else a new tag changes.
   */
  constructor(box, address, consequences = {}) {
    this.#box = box;
    this.#choose = (/** @type {string} */ tag) => {
      box.focus();
      this.#close();
      address.complete(box, { ...consequences, [box.name]: tag });
    };
    address.bind(box, () => consequences);

    Object.assign(this.#list, { id: `${box.id}-tags`, role: "listbox", ariaLabel: "Tags, with their articles" });
    Object.assign(box, { role: "combobox", ariaAutoComplete: "list" }).setAttribute("aria-controls", this.#list.id);
    box.after(Object.assign(button("×", () => this.#choose("")), { ariaLabel: "Clear the tag" }), this.#list);
    this.#close();

    box.addEventListener("focus", () => box.select());
    for (const event of ["focus", "click"]) box.addEventListener(event, () => this.#offer(""));
    box.addEventListener("input", () => this.#offer(box.value));
    box.addEventListener("blur", () => this.#close());
    box.addEventListener("keydown", (event) => !event.isComposing && this.#press(event.key) && event.preventDefault());
    // The box keeps the focus, or the list would close before the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {string} prefix */
  async #offer(prefix) {
    this.#client.cancel();
    const client = (this.#client = new Client());
    // The card says what is wrong with the server.
    const answer = await client.ask("tags", { prefix, n: OFFERED_TAGS }).catch(() => undefined);
    if (!client.cancelled) this.#show(answer?.tags ?? []);
  }

  #close() {
    this.#client.cancel();
    this.#show([]);
  }

  /** @param {Tag[]} tags */
  #show(tags) {
    // A row that is replaced under the pointer loses its click.
    if (JSON.stringify(tags) !== JSON.stringify(this.#offered)) {
      this.#list.replaceChildren(...tags.map((tag, i) => this.#optionFor(tag, i)));
    }
    this.#offered = tags;
    this.#list.hidden = tags.length === 0;
    this.#box.ariaExpanded = `${tags.length > 0}`;
    this.#activate(-1);
  }

  /**
   * @param {Tag} offered
   * @param {number} place
   */
  #optionFor({ tag, articles }, place) {
    const option = element("li", "", element("bdi", "", tag), element("span", "score", whole.format(articles)));
    option.addEventListener("click", () => this.#choose(tag));
    return Object.assign(option, { id: `${this.#list.id}-${place}`, role: "option" });
  }

  /** @param {number} place */
  #activate(place) {
    this.#active = place;
    const options = [...this.#list.children];
    options.forEach((option, i) => (option.ariaSelected = `${i === place}`));
    this.#box.setAttribute("aria-activedescendant", options[place]?.id ?? "");
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key was for the list.
   */
  #press(key) {
    const count = this.#offered.length;
    if (key === "ArrowDown" && count === 0) {
      this.#offer("");
    } else if (key === "ArrowDown") {
      this.#activate((this.#active + 1) % count);
    } else if (key === "ArrowUp") {
      this.#activate((this.#active > 0 ? this.#active : count) - 1);
    } else if (key === "Enter") {
      this.#choose(this.#offered[this.#active]?.tag ?? this.#box.value);
    } else if (key === "Escape") {
      this.#close();
    } else {
      return false;
    }
    return true;
  }
}
