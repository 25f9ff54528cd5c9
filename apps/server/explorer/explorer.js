// Watches the store, and has every panel ask again when an epoch is published.

import { ask } from "./api.js";
import { Flow } from "./flow.js";
import { conceptsPanel, neighborsPanel, relatedPanel, substitutesPanel } from "./panels.js";

const POLL_MS = 500;
/** The first that the store knows well opens the page. */
const OPENING_WORDS = ["volcano", "galaxy", "river", "compiler", "language", "music", "city"];
const OPENING_COUNT = 50;

const flow = new Flow();
const neighbors = neighborsPanel();
const related = relatedPanel();
const substitutes = substitutesPanel();
const concepts = conceptsPanel((title) => {
  related.choose(title);
  related.section.scrollIntoView({ block: "nearest" });
});
const panels = [neighbors, related, substitutes, concepts];

/** Gives the empty panels something that this store can answer. */
async function offerExamples(status) {
  const known = await ask("word", OPENING_WORDS.map((word) => ({ word })));
  const english = status.language === "en" && known.find(({ count }) => count >= OPENING_COUNT)?.word;
  const common = english ? [] : (await ask("common")).words;
  neighbors.offer(english || common[0]);
  concepts.offer(english ? "A rocket carried the first astronauts to the Moon" : common.join(" "));
  substitutes.offer(english ? "The bright student quickly solved a hard problem." : common.join(" "));
  if (neighbors.vacant) return;
  const [{ results }] = await ask("concepts", [{ text: neighbors.input.value, n: 1 }]);
  related.offer(results[0]?.title);
}

async function watch(shownEpoch) {
  let epoch = shownEpoch;
  try {
    if (!document.hidden) {
      const status = await ask("flow");
      flow.show(status);
      if (status.epoch !== shownEpoch) {
        if (panels.some((panel) => panel.vacant)) await offerExamples(status);
        for (const panel of panels) panel.refresh();
      }
      epoch = status.epoch;
    }
  } catch (error) {
    console.warn(error);
    flow.showOffline();
    epoch = undefined;
  }
  setTimeout(watch, POLL_MS, epoch);
}

watch();
