// Scrolling: of the page to a card, and within a card, where each part that scrolls has the class "pane".

import { find } from "./dom.js";

/** Less than this below a pane's edge is only padding. In pixels. */
const HIDDEN_SLACK = 8;
/** Of the strip that says "more", as the style sheet has it. */
const STRIP_HEIGHT = 36;
/** Between the bar at the top and what is scrolled to. */
const BAR_GAP = 16;

/**
 * Keeps what is scrolled to out from under the bar, which grows with its message.
 * @param {HTMLElement} bar
 */
export function keepClearOf(bar) {
  const measure = () => (document.documentElement.style.scrollPaddingTop = `${bar.offsetHeight + BAR_GAP}px`);
  measure();
  new ResizeObserver(measure).observe(bar);
}

/**
 * Takes the keyboard to a card.
 * @param {string} id Of its section.
 * @param {string} part What takes the focus.
 */
export function enter(id, part = ".body") {
  const card = find(document, `#${id}`);
  if (!card.contains(document.activeElement)) find(card, part).focus({ preventScroll: true });
}

/**
 * Brings a card into sight, and the keyboard with it.
 * @param {string} id
 * @param {ScrollLogicalPosition} block
 * @param {string} [part]
 */
export function reveal(id, block, part) {
  enter(id, part);
  find(document, `#${id}`).scrollIntoView({ block });
}

/** @param {MouseEvent} event Perhaps on the strip that says "more". */
function turnOver({ target: pane, clientY }) {
  if (!(pane instanceof Element) || !pane.matches(".more")) return;
  if (clientY < pane.getBoundingClientRect().bottom - STRIP_HEIGHT) return;
  pane.scrollBy({ top: pane.clientHeight - 2 * STRIP_HEIGHT });
}

/**
 * Gives the class "more" to each pane that goes on below its edge, since scroll bars may be hidden.
 * @param {HTMLElement} card
 */
export function measurePanes(card) {
  for (const pane of card.querySelectorAll(".pane")) {
    pane.classList.toggle("more", pane.scrollHeight - pane.scrollTop - pane.clientHeight > HIDDEN_SLACK);
  }
}

/** @param {HTMLElement} card */
export function watchPanes(card) {
  card.addEventListener("scroll", () => measurePanes(card), { capture: true });
  card.addEventListener("click", turnOver, { capture: true });
  new ResizeObserver(() => measurePanes(card)).observe(card);
}

/**
 * Shows each pane's top, or the part of it that is marked as current.
 * @param {HTMLElement} card
 */
export function rewindPanes(card) {
  for (const pane of card.querySelectorAll(".pane")) {
    const current = pane.querySelector("[aria-current], [aria-pressed=true]");
    pane.scrollTop = 0;
    if (current?.closest(".pane") !== pane) continue;
    const [part, frame] = [current, pane].map((each) => each.getBoundingClientRect());
    const margin = frame.height / 4;
    if (part.bottom > frame.bottom - margin) pane.scrollTop = part.top - frame.top - margin;
  }
}
