import { KeyedChildren, button, motion, path } from "./dom.js";
import { cosines, embed, fit, spanningTree } from "./layout.js";

const GLIDE_MS = 700;
/** Of the frame, for each word. */
const PIXELS_PER_WORD = 5600;

/** A word and its neighbours in two dimensions. A line joins each to its closest kin, and the hue follows its side. */
export class WordMap {
  #points = new Map();
  #shown = new Map();
  #words = [];
  #frameRequest;

  constructor(frame, onChoose) {
    this.frame = frame;
    this.lines = frame.querySelector("svg");
    this.labels = new KeyedChildren(frame);
    this.onChoose = onChoose;
    new ResizeObserver(() => this.show(this.#words)).observe(frame);
  }

  /** Each is {word, vector}: the word asked about, and then its neighbours, nearest first. */
  show(all) {
    this.#words = all;
    const size = { width: this.frame.clientWidth, height: this.frame.clientHeight };
    const words = all.slice(0, Math.ceil((size.width * size.height) / PIXELS_PER_WORD));
    const names = words.map(({ word }) => word);
    const similarity = cosines(words.map(({ vector }) => vector));
    const points = embed(similarity, names.map((name) => this.#points.get(name)));
    this.#points = new Map(names.map((name, i) => [name, points[i]]));

    const labels = this.labels.update(names, (i) => button(names[i], () => this.onChoose(names[i])));
    labels.forEach((label, i) => {
      label.classList.toggle("centre", i === 0);
      label.style.setProperty("--nearness", 1 - i / labels.length);
      label.style.setProperty("--hue", `${Math.atan2(points[i].y - points[0].y, points[i].x - points[0].x)}rad`);
    });
    const sizes = labels.map((label) => ({ width: label.offsetWidth + 4, height: label.offsetHeight + 4 }));
    this.#glide(labels, fit(points, sizes, size), spanningTree(similarity));
  }

  /** Newcomers grow out of the word asked about. */
  #glide(labels, targets, parents) {
    const origins = labels.map((label) => this.#shown.get(label) ?? this.#shown.get(labels[0]) ?? targets[0]);
    const start = performance.now();
    const duration = motion(GLIDE_MS);
    const draw = () => {
      const left = duration > 0 ? Math.max(0, 1 - (performance.now() - start) / duration) ** 3 : 0;
      const between = (to, from) => to + (from - to) * left;
      const places = targets.map(({ x, y }, i) => ({ x: between(x, origins[i].x), y: between(y, origins[i].y) }));
      this.#place(labels, places, parents);
      if (left > 0) this.#frameRequest = requestAnimationFrame(draw);
    };
    cancelAnimationFrame(this.#frameRequest);
    draw();
  }

  #place(labels, places, parents) {
    this.#shown = new Map(labels.map((label, i) => [label, places[i]]));
    labels.forEach((label, i) => (label.style.translate = `${places[i].x}px ${places[i].y}px`));
    const segments = places.map(({ x, y }, i) => `M${x},${y}L${places[parents[i]].x},${places[parents[i]].y}`);
    this.lines.replaceChildren(path(segments.join("")));
  }
}
