import { watchResults } from "./results.js";

export function mount(parent) {
  const root = parent.querySelector(".lab-compare");

  function onFrame({ story, progress }) {
    if (story) root.querySelector(".verdict").textContent = story;
    if (progress === undefined) return;
    Object.assign(root.querySelector("progress"), { hidden: progress === false, value: Number(progress) });
  }

  return watchResults("compare", root, { question: (data) => data.request, onFrame });
}
