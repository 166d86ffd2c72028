import { watchRun } from "./run_watcher.js";

export function mount(parent) {
  const root = parent.querySelector(".lab-train");
  const find = (selector) => root.querySelector(selector);

  function onFrame({ tiles, tiles_note: tilesNote, diagram }) {
    if (tiles) Object.assign(find(".weights img"), { src: tiles, hidden: false });
    if (tilesNote) find(".weights small").textContent = tilesNote;
    if (diagram) find(".diagram .fill").innerHTML = diagram;
  }

  return watchRun("train", root, { question: () => ({}), onFrame });
}
