import { KeyedList, button, element, find, motion, path, setText } from "./dom.js";

const SLIDE_MS = 400;
const GLOW_MS = 1200;

/** @typedef {import("./dom.js").Choice & {key: string, score: number}} Row */

/** A list with a bar for each score. Rows slide to their new places, and newcomers light up. */
export class Ranking {
  #list;
  #rows;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
    /** @param {() => Row} latest */
    const makeRow = (latest) =>
      element("li", "", button("", () => latest().choose()), element("span", "score"), element("p", "remark"));
    this.#rows = new KeyedList(list, ({ key }) => key, makeRow);
  }

  /**
   * @param {Row[]} items Best first.
   * @param {(remark: HTMLElement, index: number) => void} [annotate] Writes the line below a row's label.
   * @returns {HTMLElement[]} The row of each.
   */
  show(items, annotate) {
    const before = new Map([...this.#list.querySelectorAll("li")].map((row) => [row, row.offsetTop]));
    const best = Math.max(items[0]?.score ?? 0, Number.EPSILON);
    const rows = this.#rows.show(items);
    rows.forEach((row, index) => {
      const { label, score } = items[index];
      row.style.setProperty("--share", `${Math.max(0, score / best)}`);
      setText(find(row, "button"), label);
      setText(find(row, ".score"), score.toFixed(2));
      annotate?.(find(row, ".remark"), index);
    });
    for (const row of rows) {
      const top = before.get(/** @type {HTMLLIElement} */ (row));
      if (top === undefined) {
        row.animate({ backgroundColor: ["#4fe3c840", "transparent"] }, motion(GLOW_MS));
      } else if (top !== row.offsetTop) {
        const slide = { duration: motion(SLIDE_MS), easing: "ease-out" };
        row.animate({ transform: [`translateY(${top - row.offsetTop}px)`, "none"] }, slide);
      }
    }
    return rows;
  }
}

/**
 * Two rankings side by side, or one below the other if their words need the room. A line joins an item's two places,
 * and one that has a single place is marked.
 */
export class Comparison {
  #rankings;
  #lines;
  /** @type {HTMLElement[][]} */
  #pairs = [];

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.#rankings = [...frame.querySelectorAll("ol")].map((list) => new Ranking(list));
    this.#lines = find(frame, "svg", SVGSVGElement);
    new ResizeObserver(() => this.#drawLines()).observe(frame);
  }

  /** @param {Row[][]} sides */
  show(sides) {
    const [left, right] = sides.map((items, side) =>
      new Map(this.#rankings[side].show(items).map((row, i) => [items[i].key, row])));
    for (const [key, row] of [...left, ...right]) row.classList.toggle("only", left.has(key) !== right.has(key));
    this.#pairs = [...left].flatMap(([key, row]) => {
      const twin = right.get(key);
      return twin ? [[row, twin]] : [];
    });
    this.#drawLines();
  }

  #drawLines() {
    const curves = this.#pairs.map(([left, right]) => {
      const [x0, x1] = [left.offsetLeft + left.offsetWidth, right.offsetLeft];
      const [y0, y1] = [left, right].map((row) => row.offsetTop + row.offsetHeight / 2);
      return x0 < x1 ? `M${x0},${y0}C${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2},${y1} ${x1},${y1}` : "";
    });
    this.#lines.replaceChildren(path(curves.join("")));
  }
}
