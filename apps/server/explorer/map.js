import { choiceList, find, motion, path, pointerReleased } from "./dom.js";
import { cosines, embed, fit, spanningTree } from "./layout.js";

/** @import {Choice} from "./dom.js" */
/** @import {Point} from "./layout.js" */
/** @typedef {{word: string, vector: number[]}} PlacedWord */

const GLIDE_MS = 700;
/** Of the frame, for each word. */
const PIXELS_PER_WORD = 5600;
/** Around each label, in pixels. */
const MARGIN = 4;

/** A word and its neighbours in two dimensions. A line joins each to its closest kin, and the hue follows its side. */
export class WordMap {
  #frame;
  #lines;
  #labels;
  #choiceOf;
  /** @type {PlacedWord[]} */
  #words = [];
  /** @type {Map<string, Point>} Before they are fitted to the frame. */
  #points = new Map();
  /** @type {Map<HTMLElement, Point>} */
  #shown = new Map();
  #glides = 0;

  /**
   * @param {HTMLElement} frame
   * @param {(word: string) => Choice} choiceOf
   */
  constructor(frame, choiceOf) {
    this.#frame = frame;
    this.#lines = find(frame, "svg", SVGSVGElement);
    this.#labels = choiceList(find(frame, "div"));
    this.#choiceOf = choiceOf;
    new ResizeObserver(() => this.show(this.#words)).observe(frame);
  }

  /** @param {PlacedWord[]} all The word asked about, and then its neighbours, nearest first. */
  show(all) {
    this.#words = all;
    const size = { width: this.#frame.clientWidth, height: this.#frame.clientHeight };
    const words = all.slice(0, Math.ceil((size.width * size.height) / PIXELS_PER_WORD));
    const names = words.map(({ word }) => word);
    const similarity = cosines(words.map(({ vector }) => vector));
    const points = embed(similarity, names.map((name) => this.#points.get(name)));
    this.#points = new Map(names.map((name, i) => [name, points[i]]));

    const labels = this.#labels.show(names.map(this.#choiceOf));
    labels.forEach((label, i) => {
      label.classList.toggle("centre", i === 0);
      label.style.setProperty("--nearness", `${1 - i / labels.length}`);
      label.style.setProperty("--hue", `${Math.atan2(points[i].y - points[0].y, points[i].x - points[0].x)}rad`);
    });
    const sizes = labels.map((label) => ({ width: label.offsetWidth + MARGIN, height: label.offsetHeight + MARGIN }));
    const places = fit(points, sizes, size);
    /** @type {<Item>(items: Item[]) => Item[]} */
    const withRoom = (items) => items.filter((_, i) => places[i]);
    const tree = spanningTree(withRoom(similarity).map(withRoom));
    this.#glide(this.#labels.show(withRoom(names).map(this.#choiceOf)), places.filter((place) => !!place), tree);
  }

  /**
   * Newcomers grow out of the word asked about.
   * @param {HTMLElement[]} labels
   * @param {Point[]} targets
   * @param {number[]} parents
   */
  async #glide(labels, targets, parents) {
    const origins = labels.map((label) => this.#shown.get(label) ?? this.#shown.get(labels[0]) ?? targets[0]);
    const start = performance.now();
    const duration = motion(GLIDE_MS);
    for (const glide = ++this.#glides; glide === this.#glides; ) {
      const left = duration > 0 ? Math.max(0, 1 - (performance.now() - start) / duration) ** 3 : 0;
      const places = targets.map(({ x, y }, i) =>
        ({ x: x + (origins[i].x - x) * left, y: y + (origins[i].y - y) * left }));
      this.#place(labels, places, parents);
      if (left === 0) return;
      await new Promise(requestAnimationFrame);
      await pointerReleased();
    }
  }

  /**
   * @param {HTMLElement[]} labels
   * @param {Point[]} places
   * @param {number[]} parents
   */
  #place(labels, places, parents) {
    this.#shown = new Map(labels.map((label, i) => [label, places[i]]));
    labels.forEach((label, i) => (label.style.translate = `${places[i].x}px ${places[i].y}px`));
    const segments = places.map(({ x, y }, i) => `M${x},${y}L${places[parents[i]].x},${places[parents[i]].y}`);
    this.#lines.replaceChildren(path(segments.join("")));
  }
}
