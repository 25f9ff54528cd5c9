// Scrolling: of the page to a card, and within a card, where each part that scrolls has the class "pane".

import { find } from "./dom.js";

/** Less than this below a pane's edge is only padding. In pixels. */
const HIDDEN_SLACK = 8;
/** Of the strip that says "more", as the style sheet has it. */
const STRIP_HEIGHT = 36;

/**
 * Brings a card into sight, and the keyboard with it.
 * @param {string} id Of its section.
 * @param {ScrollLogicalPosition} block
 * @param {string} part What takes the focus.
 */
export function reveal(id, block, part = ".body") {
  const card = find(document, `#${id}`);
  if (!card.contains(document.activeElement)) find(card, part).focus({ preventScroll: true });
  card.scrollIntoView({ block });
}

/** @param {MouseEvent} event Perhaps on the strip that says "more". */
function turnOver({ target: pane, clientY }) {
  if (!(pane instanceof Element) || !pane.matches(".more")) return;
  if (clientY < pane.getBoundingClientRect().bottom - STRIP_HEIGHT) return;
  pane.scrollBy({ top: pane.clientHeight - 2 * STRIP_HEIGHT });
}

/** The panes of one card. One that goes on below its edge has the class "more", since scroll bars may be hidden. */
export class Panes {
  #panes;

  /** @param {HTMLElement} card */
  constructor(card) {
    this.#panes = [...card.querySelectorAll(".pane")];
    card.addEventListener("scroll", () => this.measure(), { capture: true });
    card.addEventListener("click", turnOver, { capture: true });
    new ResizeObserver(() => this.measure()).observe(card);
  }

  measure() {
    for (const pane of this.#panes) {
      pane.classList.toggle("more", pane.scrollHeight - pane.scrollTop - pane.clientHeight > HIDDEN_SLACK);
    }
  }

  /** Shows each pane's top, or the part of it that is marked as current. */
  rewind() {
    for (const pane of this.#panes) {
      const current = pane.querySelector("[aria-current], [aria-pressed=true]");
      pane.scrollTop = 0;
      if (current?.closest(".pane") !== pane) continue;
      const [part, frame] = [current, pane].map((each) => each.getBoundingClientRect());
      if (part.bottom > frame.bottom - frame.height / 4) pane.scrollTop = part.top - frame.top - frame.height / 4;
    }
  }
}
