import { KeyedChildren, button, element, motion } from "./dom.js";

const SLIDE_MS = 400;

/** A list with a bar for each score. Rows slide to their new places, and newcomers light up. */
export class Ranking {
  constructor(list, onChoose) {
    this.list = list;
    this.rows = new KeyedChildren(list);
    this.onChoose = onChoose;
  }

  /** Each item is {key, label, score}, and may have a `remark`. Returns the rows. */
  show(items) {
    const before = new Map([...this.list.children].map((row) => [row, row.offsetTop]));
    const rows = this.rows.update(items.map((item) => item.key), (index) => this.#makeRow(items[index].label));
    const best = Math.max(items[0]?.score ?? 0, Number.EPSILON);
    rows.forEach((row, index) => {
      const { score, remark } = items[index];
      if (this.list.children[index] !== row) this.list.insertBefore(row, this.list.children[index]);
      row.style.setProperty("--share", Math.max(0, score / best));
      row.querySelector(".remark").textContent = remark ?? "";
      row.querySelector(".score").textContent = score.toFixed(2);
    });
    const slide = { duration: motion(SLIDE_MS), easing: "ease-out" };
    for (const row of rows) {
      const shift = (before.get(row) ?? row.offsetTop) - row.offsetTop;
      if (shift !== 0) row.animate({ transform: [`translateY(${shift}px)`, "none"] }, slide);
    }
    return rows;
  }

  #makeRow(label) {
    const row = element("li", "new", button(label, () => this.onChoose(label)), element("span", "remark"),
      element("span", "score"));
    row.title = label;
    row.addEventListener("animationend", () => row.classList.remove("new"));
    return row;
  }
}
