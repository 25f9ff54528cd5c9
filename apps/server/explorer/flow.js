// The flow graph, drawn from the stages and edges that the server reports.

import { element, find, path, setText, svg } from "./dom.js";
import { compact, unitFor } from "./text.js";

/** @import {StageStatus, Status} from "./types.js" */

/** Rates are taken over this long, since epochs and batches come in bursts. */
const WINDOW_MS = 3000;
/** The readings that a stage's trace shows. */
const TRACE_LENGTH = 40;

/** @typedef {{layer: number, place: number, before: Cell[], name?: string}} Cell A stage, or a gap for an edge. */

/**
 * Puts each stage one layer past the last of those that feed it. An edge that skips layers gets a gap in each, so that
 * it passes between the boxes (Sugiyama, Tagawa and Toda, 1981). A route lists the cells that an edge visits.
 * @param {StageStatus[]} stages
 */
function arrange(stages) {
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  /** @type {Cell[][]} */
  const layers = [];
  /** @type {Cell[][]} */
  const routes = [];
  /** @type {(layer: number, before: Cell[], name?: string) => Cell} */
  const add = (layer, before, name) => {
    const cell = { layer, place: 0, before, name };
    (layers[layer] ??= []).push(cell);
    return cell;
  };
  for (const { name, after } of stages) {
    const feeders = after.flatMap((feeder) => cells.get(feeder) ?? []);
    const layer = Math.max(0, ...feeders.map((feeder) => feeder.layer + 1));
    const approaches = feeders.map((feeder) => {
      const route = [feeder];
      for (let next = feeder.layer + 1; next < layer; next++) route.push(add(next, route.slice(-1)));
      return route;
    });
    const cell = add(layer, approaches.flatMap((route) => route.slice(-1)), name);
    cells.set(name, cell);
    routes.push(...approaches.map((route) => [...route, cell]));
  }
  // Few edges cross if each cell lies level with those before it.
  /** @param {Cell} cell */
  const level = ({ before }) => before.reduce((sum, { place }) => sum + place / before.length, 0);
  for (const layer of layers) layer.sort((a, b) => level(a) - level(b)).forEach((cell, i) => (cell.place = i));
  return { layers, routes };
}

/**
 * A curve from the side of each box to the side of the next.
 * @param {HTMLElement[]} boxes
 * @param {boolean} downwards
 */
function lineThrough(boxes, downwards) {
  const hops = boxes.slice(1).map((to, i) => {
    const from = boxes[i];
    if (downwards) {
      const [x0, x1] = [from, to].map((box) => box.offsetLeft + box.offsetWidth / 2);
      const [y0, y1] = [from.offsetTop + from.offsetHeight, to.offsetTop];
      return `${x0},${y0}C${x0},${(y0 + y1) / 2} ${x1},${(y0 + y1) / 2} ${x1},${y1}`;
    }
    const [x0, x1] = [from.offsetLeft + from.offsetWidth, to.offsetLeft];
    const [y0, y1] = [from, to].map((box) => box.offsetTop + box.offsetHeight / 2);
    return `${x0},${y0}C${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2},${y1} ${x1},${y1}`;
  });
  return `M${hops.join("L")}`;
}

/** A box of the graph. One that moves shows its rate, and one at rest its total. */
class Stage {
  #rates = Array(TRACE_LENGTH).fill(0);
  #trace = svg(`0 0 ${TRACE_LENGTH - 1} 1`);
  #figure = element("b");
  #unit = element("span", "unit");
  #backlog = element("span", "backlog");
  moving = false;

  /** @param {StageStatus} stage */
  constructor({ name, after }) {
    const feeders = element("span", "unseen", after.length > 0 ? `after ${after.join(", ")}` : "");
    this.box = element("div", "stage", this.#trace, element("h3", "", name), feeders, this.#backlog,
      element("p", "", this.#figure, " ", this.#unit));
  }

  /**
   * @param {StageStatus} stage
   * @param {number} rate Items a second.
   */
  show({ unit, items, backlog }, rate) {
    this.moving = rate > 0 || backlog > 0;
    this.box.classList.toggle("moving", this.moving);
    const figure = compact.format(rate > 0 ? rate : items);
    setText(this.#figure, figure);
    // A stage counts stop words too, unlike the "tokens" at the top of the page.
    setText(this.#unit, unitFor(unit === "tokens" ? "words" : unit, figure) + (rate > 0 ? "/s" : ""));
    // One message is the one that it works on.
    setText(this.#backlog, backlog > 1 ? `${compact.format(backlog)} in hand` : "");
    this.#rates = [...this.#rates.slice(1), rate];
    const peak = Math.max(...this.#rates) || 1;
    const outline = this.#rates.map((each, x) => `L${x},${1 - each / peak}`).join("");
    this.#trace.replaceChildren(path(`M0,1${outline}V1Z`));
  }
}

export class Flow {
  #section = find(document, "#flow");
  #graph = find(this.#section, ".graph");
  #edges = svg();
  /** @type {{time: number, status: Status}[]} */
  #history = [];
  /** @type {Map<string, Stage>} */
  #stages = new Map();
  /** @type {{boxes: HTMLElement[], into?: Stage}[]} */
  #routes = [];

  constructor() {
    new ResizeObserver(() => this.#drawEdges()).observe(this.#graph);
  }

  /**
   * @param {Status} status
   * @returns {boolean} Whether anything has moved of late. A server that only reads sees that by the epochs alone.
   */
  show(status) {
    const now = performance.now();
    this.#history = [...this.#history.filter(({ time }) => now - time < WINDOW_MS), { time: now, status }];
    const [{ time, status: then }] = this.#history;
    const seconds = Math.max(1, now - time) / 1000;

    if (status.stages.map(({ name }) => name).join() !== [...this.#stages.keys()].join()) this.#build(status.stages);
    status.stages.forEach((stage, i) => {
      const growth = Math.max(0, stage.items - (then.stages.at(i) ?? stage).items);
      this.#stages.get(stage.name)?.show(stage, growth / seconds);
    });
    this.#drawEdges();
    return status.epoch !== then.epoch || [...this.#stages.values()].some(({ moving }) => moving);
  }

  /**
   * Shows the totals, once there are no rates to be had.
   * @param {Status} status
   */
  showStill(status) {
    this.#history = [];
    this.show({ ...status, stages: status.stages.map((stage) => ({ ...stage, backlog: 0 })) });
  }

  /** @param {StageStatus[]} stages */
  #build(stages) {
    this.#section.hidden = stages.length === 0;
    this.#stages = new Map(stages.map((stage) => [stage.name, new Stage(stage)]));
    const { layers, routes } = arrange(stages);
    /** @param {Cell | undefined} cell */
    const stageIn = (cell) => this.#stages.get(cell?.name ?? "");
    const boxes = new Map(layers.flat().map((cell) => [cell, stageIn(cell)?.box ?? element("div", "gap")]));
    /** @param {Cell[]} cells */
    const boxesOf = (cells) => cells.flatMap((cell) => boxes.get(cell) ?? []);
    this.#routes = routes.map((route) => ({ boxes: boxesOf(route), into: stageIn(route.at(-1)) }));
    this.#edges.replaceChildren(...routes.map(() => path("")));
    this.#graph.replaceChildren(this.#edges, ...layers.map((cells) => element("div", "layer", ...boxesOf(cells))));
  }

  /** The paths are kept, so that their dashes run on without a jump. */
  #drawEdges() {
    const downwards = getComputedStyle(this.#graph).flexDirection === "column";
    this.#routes.forEach(({ boxes, into }, i) => {
      this.#edges.children[i].setAttribute("d", lineThrough(boxes, downwards));
      this.#edges.children[i].classList.toggle("moving", into?.moving);
    });
  }
}
