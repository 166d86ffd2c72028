import { watchRun } from "./run_watcher.js";

export function mount(parent, { socket = "train" }) {
  const root = parent.querySelector(".lab-train");
  const find = (selector) => root.querySelector(selector);

  function onFrame({ tiles, notes, diagram }) {
    if (tiles) Object.assign(find(".weights img"), { src: tiles, hidden: false });
    for (const name in notes) find(`[data-note=${name}]`).textContent = notes[name];
    if (diagram) find(".diagram .fill").innerHTML = diagram;
  }

  let rewound;
  const run = watchRun(socket, root, { question: () => ({ ...rewound }), onFrame });

  return {
    update(component) {
      const hasMoved = JSON.stringify(component.data.rewound ?? null) !== JSON.stringify(rewound ?? null);
      rewound = component.data.rewound;
      run.update(component);
      if (hasMoved) run.interrupt();
    },
    close: run.close,
  };
}
