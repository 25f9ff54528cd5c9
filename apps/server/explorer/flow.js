// The counters in the header, and the flow graph below them.

import { KeyedChildren, element, path, svg } from "./dom.js";

/** Rates are taken over this long, since epochs and parcels come in bursts. */
const WINDOW_MS = 3000;
/** The readings that a stage's trace shows. */
const TRACE_LENGTH = 40;
const COUNTERS = ["articles", "tokens", "words", "links", "epoch"];

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Without the flow graph in its process, a server sees only what the writer publishes. */
function stagesOf(status) {
  if (status.stages.length > 0) return status.stages;
  return [
    { name: "parse", after: [], unit: "articles", items: status.articles },
    { name: "tokenise", after: ["parse"], unit: "tokens", items: status.tokens },
    { name: "link", after: ["parse"], unit: "links", items: status.links },
    { name: "vectors", after: ["tokenise", "link"], unit: "words", items: status.words, backlog: status.backlog },
    { name: "publish", after: ["vectors"], unit: "epochs", items: status.epoch },
  ];
}

/** Each stage's column: one past the last of those that feed it. */
function columnsOf(stages) {
  const columns = new Map();
  for (const { name, after } of stages) {
    columns.set(name, Math.max(0, ...after.map((feeder) => (columns.get(feeder) ?? -1) + 1)));
  }
  return columns;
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
    this.#drawEdges(now.stages);
  }

  #build(stages) {
    this.#stages = new Map(stages.map(({ name }) => [name, new Stage(name)]));
    const columns = [];
    for (const [name, column] of columnsOf(stages)) {
      (columns[column] ??= element("div", "column")).append(this.#stages.get(name).box);
    }
    const edgeCount = stages.flatMap(({ after }) => after).length;
    this.#edges.replaceChildren(...Array.from({ length: edgeCount }, () => path("")));
    this.#graph.replaceChildren(this.#edges, ...columns);
  }

  /** The paths are kept, so that their dashes run on without a jump. */
  #drawEdges(stages) {
    const edges = stages.flatMap(({ name, after }) => after.map((feeder) => [feeder, name]));
    const middle = (box) => box.offsetTop + box.offsetHeight / 2;
    edges.forEach((names, i) => {
      const [from, to] = names.map((name) => this.#stages.get(name));
      const [x0, y0, x1, y1] = [from.box.offsetLeft + from.box.offsetWidth, middle(from.box), to.box.offsetLeft,
        middle(to.box)];
      const bend = (x0 + x1) / 2;
      this.#edges.children[i].setAttribute("d", `M${x0},${y0}C${bend},${y0} ${bend},${y1} ${x1},${y1}`);
      this.#edges.children[i].classList.toggle("moving", to.moving);
    });
  }
}
