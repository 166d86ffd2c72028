import { watchResults } from "./results.js";

export function mount(parent) {
  const root = parent.querySelector(".lab-board");
  root.querySelector(".results > p").textContent = "Tap a name to put that run on the projector.";

  return watchResults("board", root, {
    question: ({ show }) => ({ show }),
    onFrame: ({ story }) => story && (root.querySelector(".verdict").textContent = story),
    onRow: "report",
    frameMs: 500,
  });
}
