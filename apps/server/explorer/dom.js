// Making elements. Text enters the page as text nodes only, never as markup.

const SVG = "http://www.w3.org/2000/svg";

/** The length of an animation, unless the user wants none. */
export function motion(milliseconds) {
  return matchMedia("(prefers-reduced-motion)").matches ? 0 : milliseconds;
}

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(text, onClick) {
  const made = element("button", "", text);
  made.type = "button";
  made.dir = "auto";
  made.addEventListener("click", onClick);
  return made;
}

/** With a `viewBox`, the drawing stretches to fill the element. */
export function svg(viewBox) {
  const made = document.createElementNS(SVG, "svg");
  made.setAttribute("aria-hidden", true);
  made.setAttribute("preserveAspectRatio", "none");
  if (viewBox) made.setAttribute("viewBox", viewBox);
  return made;
}

export function path(d) {
  const made = document.createElementNS(SVG, "path");
  made.setAttribute("d", d);
  return made;
}

/** Keeps one child of `parent` for each key, so that what stays can move smoothly and keeps the focus. */
export class KeyedChildren {
  #children = new Map();

  constructor(parent) {
    this.parent = parent;
  }

  /** The child of each key, which `make` supplies where there is none. */
  update(keys, make) {
    for (const [key, child] of this.#children) {
      if (keys.includes(key)) continue;
      child.remove();
      this.#children.delete(key);
    }
    return keys.map((key, index) => {
      if (!this.#children.has(key)) this.#children.set(key, this.parent.appendChild(make(index)));
      return this.#children.get(key);
    });
  }
}
