// The counters in the header, and the flow graph below them.

import { KeyedChildren, element, path, svg } from "./dom.js";

/** Rates are taken over this long, since epochs and batches come in bursts. */
const WINDOW_MS = 3000;
/** The readings that a stage's trace shows. */
const TRACE_LENGTH = 40;
const COUNTERS = ["articles", "tokens", "words", "links", "epoch"];

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Without the flow graph in its process, a server sees only how the store's counts grow. */
function stagesOf(status) {
  if (status.stages.length > 0) return status.stages;
  return COUNTERS.map((name) => ({ name, after: [], unit: "", items: status[name] }));
}

/**
 * Puts each stage one column past the last of those that feed it. An edge that skips columns gets a gap in each, so
 * that it passes between the boxes (Sugiyama, Tagawa and Toda, 1981). A route lists the cells that an edge visits.
 */
function arrange(stages) {
  const unconnected = stages.every(({ after }) => after.length === 0);
  const cells = new Map();
  const columns = [];
  const routes = [];
  const place = (column, before, name) => {
    const cell = { column, before, name };
    (columns[column] ??= []).push(cell);
    return cell;
  };
  stages.forEach(({ name, after }, i) => {
    const feeders = after.map((feeder) => cells.get(feeder)).filter(Boolean);
    const column = unconnected ? i : Math.max(0, ...feeders.map((feeder) => feeder.column + 1));
    const approaches = feeders.map((feeder) => {
      const route = [feeder];
      while (route.at(-1).column + 1 < column) route.push(place(route.at(-1).column + 1, [route.at(-1)]));
      return route;
    });
    cells.set(name, place(column, approaches.map((route) => route.at(-1)), name));
    routes.push(...approaches.map((route) => [...route, cells.get(name)]));
  });
  // Few edges cross if each cell lies level with those before it.
  const level = ({ before }) => before.reduce((sum, cell) => sum + cell.row / before.length, 0);
  for (const column of columns) column.sort((a, b) => level(a) - level(b)).forEach((cell, row) => (cell.row = row));
  return { columns, routes };
}

function describe(status, moving) {
  const atRest = status.articles === 0 ? "waiting for articles" : status.settled ? "settled" : "at rest";
  const state = moving ? "streaming" : atRest;
  return status.lag_seconds === undefined ? state : `${state}, ${whole.format(status.lag_seconds)} s behind its wiki`;
}

/** A box of the graph. One that moves shows its rate, and one at rest its total. */
class Stage {
  #rates = Array(TRACE_LENGTH).fill(0);

  constructor(name) {
    this.trace = svg(`0 0 ${TRACE_LENGTH - 1} 1`);
    this.figure = element("b", "");
    this.unit = element("span", "unit");
    this.backlog = element("span", "backlog");
    this.box = element("div", "stage", this.trace, element("h3", "", name), this.backlog,
      element("p", "", this.figure, " ", this.unit));
  }

  /** `busy` is the threads that worked on it, on average. */
  show({ unit, items, backlog = 0 }, rate, busy) {
    this.moving = rate > 0 || busy > 0;
    this.box.classList.toggle("moving", this.moving);
    this.box.title = `${whole.format(items)} ${unit} so far; ${busy.toFixed(1)} threads busy`;
    this.figure.textContent = compact.format(rate > 0 ? rate : items);
    this.unit.textContent = rate > 0 ? `${unit}/s` : unit;
    this.backlog.textContent = backlog > 0 ? `${compact.format(backlog)} waiting` : "";
    this.#rates = [...this.#rates.slice(1), rate];
    const peak = Math.max(...this.#rates) || 1;
    const outline = this.#rates.map((each, x) => `L${x},${1 - each / peak}`).join("");
    this.trace.replaceChildren(path(`M0,1${outline}V1Z`));
  }
}

export class Flow {
  #history = [];
  #state = document.getElementById("state");
  #counters = new KeyedChildren(document.getElementById("counters"));
  #graph = document.getElementById("flow");
  #edges = svg();
  #stages = new Map();
  #routes = [];

  show(status) {
    const now = { time: performance.now(), stages: stagesOf(status), epoch: status.epoch };
    this.#history = [...this.#history.filter(({ time }) => now.time - time < WINDOW_MS), now];
    const then = this.#history[0];
    this.#showStages(now, then);
    const moving = [...this.#stages.values()].some((stage) => stage.moving) || now.epoch !== then.epoch;
    this.#showState(describe(status, moving), moving ? "moving" : "");

    const counters = this.#counters.update(COUNTERS, (i) =>
      element("div", "", element("dt", "", COUNTERS[i]), element("dd", "")));
    counters.forEach((counter, i) => (counter.lastChild.textContent = whole.format(status[COUNTERS[i]])));
  }

  showOffline() {
    this.#history = [];
    this.#showState("the server does not answer", "offline");
    for (const part of this.#graph.querySelectorAll(".moving")) part.classList.remove("moving");
  }

  #showState(text, className) {
    this.#state.textContent = text;
    this.#state.className = className;
  }

  #showStages(now, then) {
    if (now.stages.map(({ name }) => name).join() !== [...this.#stages.keys()].join()) this.#build(now.stages);
    const milliseconds = Math.max(1, now.time - then.time);
    now.stages.forEach((stage, i) => {
      const growth = (counter) => Math.max(0, (stage[counter] ?? 0) - (then.stages[i]?.[counter] ?? 0)) / milliseconds;
      this.#stages.get(stage.name).show(stage, 1000 * growth("items"), growth("busy_milliseconds"));
    });
    this.#drawEdges();
  }

  #build(stages) {
    this.#stages = new Map(stages.map(({ name }) => [name, new Stage(name)]));
    const { columns, routes } = arrange(stages);
    for (const cell of columns.flat()) cell.box = this.#stages.get(cell.name)?.box ?? element("div", "gap");
    this.#routes = routes;
    this.#edges.replaceChildren(...routes.map(() => path("")));
    this.#graph.replaceChildren(this.#edges,
      ...columns.map((cells) => element("div", "column", ...cells.map(({ box }) => box))));
  }

  /** The paths are kept, so that their dashes run on without a jump. */
  #drawEdges() {
    const middle = (box) => box.offsetTop + box.offsetHeight / 2;
    this.#routes.forEach((route, i) => {
      const hops = route.slice(1).map(({ box: to }, hop) => {
        const from = route[hop].box;
        const [x0, y0, x1, y1] = [from.offsetLeft + from.offsetWidth, middle(from), to.offsetLeft, middle(to)];
        const bend = (x0 + x1) / 2;
        return `${hop === 0 ? "M" : "L"}${x0},${y0}C${bend},${y0} ${bend},${y1} ${x1},${y1}`;
      });
      this.#edges.children[i].setAttribute("d", hops.join(""));
      this.#edges.children[i].classList.toggle("moving", this.#stages.get(route.at(-1).name).moving);
    });
  }
}
