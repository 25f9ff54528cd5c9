// Making elements. Text enters the page as text nodes only, never as markup.

const SVG = "http://www.w3.org/2000/svg";
/** A tap's click comes a moment after the finger has left. */
const CLICK_DELAY_MS = 50;

/**
 * The length of an animation, unless the user wants none.
 * @param {number} milliseconds
 */
export function motion(milliseconds) {
  return matchMedia("(prefers-reduced-motion)").matches ? 0 : milliseconds;
}

/**
 * An element that the page is known to have.
 * @template {Element} [Found=HTMLElement]
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Found} [type]
 * @returns {Found}
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page lacks ${selector}`);
  return /** @type {Found} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} onClick
 */
export function button(text, onClick) {
  const made = element("button", "", text);
  made.type = "button";
  made.dir = "auto";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Leaves the same text alone, which keeps a selection, and keeps a live region from repeating itself.
 * @param {Element} parent
 * @param {(Node | string)[]} children
 */
export function setText(parent, ...children) {
  const text = children.map((child) => (child instanceof Node ? child.textContent : child)).join("");
  if (parent.textContent !== text) parent.replaceChildren(...children);
}

/** @param {string} [viewBox] With one, the drawing stretches to fill the element. */
export function svg(viewBox) {
  const made = document.createElementNS(SVG, "svg");
  made.setAttribute("aria-hidden", "true");
  made.setAttribute("preserveAspectRatio", "none");
  if (viewBox) made.setAttribute("viewBox", viewBox);
  return made;
}

/** @param {string} d */
export function path(d) {
  const made = document.createElementNS(SVG, "path");
  made.setAttribute("d", d);
  return made;
}

let release = Promise.resolve();

addEventListener("pointerdown", ({ target }) => {
  const sliding = target instanceof Element ? (target.closest("li")?.getAnimations() ?? []) : [];
  for (const animation of sliding) animation.pause();
  const pressing = new AbortController();
  release = new Promise((resolve) => {
    const end = () => {
      pressing.abort();
      for (const animation of sliding) animation.play();
      setTimeout(resolve, CLICK_DELAY_MS);
    };
    for (const event of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
      addEventListener(event, end, { signal: pressing.signal });
    }
  });
});

/** What moves or goes between the press of a button and its release loses the click, so changes wait for this. */
export function pointerReleased() {
  return release;
}

/**
 * Keeps one child for each item, so that what stays can move smoothly. The child with the focus is never moved, which
 * would lose it. If its item goes while the keyboard is there, it stays until the focus leaves, with the class "gone".
 * @template Item
 */
export class KeyedList {
  /** @type {Map<string, {child: HTMLElement, item: Item}>} */
  #entries = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {(item: Item) => string} keyOf
   * @param {(latest: () => Item) => HTMLElement} make
   */
  constructor(parent, keyOf, make) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.make = make;
    parent.classList.add("keyed");
  }

  /**
   * @param {Item[]} items
   * @returns {HTMLElement[]} The child of each.
   */
  show(items) {
    const before = this.#entries;
    this.#entries = new Map();
    const children = items.map((item) => {
      let key = this.keyOf(item);
      while (this.#entries.has(key)) key += "\0";
      const entry = before.get(key) ?? { child: this.parent, item };
      entry.item = item;
      if (!before.delete(key)) entry.child = this.make(() => entry.item);
      entry.child.classList.remove("gone");
      this.#entries.set(key, entry);
      return entry.child;
    });
    for (const [key, entry] of before) {
      entry.child.classList.add("gone");
      if (entry.child.matches(":focus-visible, :has(:focus-visible)")) {
        this.#entries.set(key, entry);
      } else {
        entry.child.remove();
      }
    }
    this.#arrange([...this.#entries.values()].map(({ child }) => child));
    return children;
  }

  /** @param {HTMLElement[]} children */
  #arrange(children) {
    if (children.every((child, i) => child === this.parent.children[i])) return;
    const focused = children.findIndex((child) => child.contains(document.activeElement));
    if (focused < 0) return this.parent.append(...children);
    children[focused].before(...children.slice(0, focused));
    children[focused].after(...children.slice(focused + 1));
  }
}

/** @typedef {{label: string, choose: () => void}} Choice */

/**
 * @param {HTMLElement} parent
 * @returns {KeyedList<Choice>}
 */
export function choiceList(parent) {
  return new KeyedList(parent, ({ label }) => label, (latest) => button(latest().label, () => latest().choose()));
}
