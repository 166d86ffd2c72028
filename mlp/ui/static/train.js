import { watchRun } from "./run_watcher.js";

export function mount(parent) {
  const root = parent.querySelector(".lab-train");
  const find = (selector) => root.querySelector(selector);

  function onFrame({ tiles, notes, diagram }) {
    if (tiles) Object.assign(find(".weights img"), { src: tiles, hidden: false });
    for (const name in notes) find(`[data-note=${name}]`).textContent = notes[name];
    if (diagram) find(".diagram .fill").innerHTML = diagram;
  }

  return watchRun("train", root, { question: () => ({}), onFrame });
}
