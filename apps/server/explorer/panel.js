import { Refused } from "./api.js";
import { button } from "./dom.js";

const TYPING_PAUSE_MS = 250;

/** A card with one input, whose answer is fetched again when the input or the store changes. */
export class Panel {
  #busy = false;
  #again = false;
  #typing;

  /** `load(value)` fetches the answer, and `draw(answer)` shows it. */
  constructor(id, load, draw) {
    this.section = document.getElementById(id);
    this.input = this.section.querySelector("input");
    this.note = this.section.querySelector(".note");
    this.load = load;
    this.draw = draw;
    this.input.value = new URLSearchParams(location.hash.slice(1)).get(this.input.name) ?? "";
    this.touched = this.input.value !== "";

    const form = this.section.querySelector("form");
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      this.touched = true;
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.choose(this.input.value), TYPING_PAUSE_MS);
    });
  }

  /** The user's choice, which the address keeps so that it can be passed on. */
  choose(value) {
    this.touched = true;
    if (this.input.value !== value) this.input.value = value;
    const choices = new URLSearchParams(location.hash.slice(1));
    choices.set(this.input.name, value);
    history.replaceState(null, "", `#${choices}`);
    this.refresh();
  }

  /** Whether the panel still waits for something to show. */
  get vacant() {
    return !this.touched && this.input.value === "";
  }

  offer(example) {
    if (this.vacant && example) this.input.value = example;
  }

  /** One request at a time, so that answers come in order and a slow server is not swamped. */
  async refresh() {
    this.#again = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#again) {
      this.#again = false;
      await this.#show(this.input.value);
    }
    this.#busy = false;
  }

  async #show(value) {
    try {
      const answer = value.trim() === "" ? null : await this.load(value);
      this.note.replaceChildren();
      this.section.classList.toggle("unanswered", answer === null);
      if (answer !== null) this.draw(answer);
    } catch (error) {
      // The header tells when the server has gone, and the last answer stays.
      if (error instanceof Refused) this.#explain(error);
      else console.warn(error);
    }
  }

  #explain(error) {
    this.section.classList.add("unanswered");
    const choices = error.suggestions.map((text) => button(text, () => this.choose(text)));
    this.note.replaceChildren(error.message, choices.length > 0 ? ". Did you mean " : "", ...choices);
  }
}
