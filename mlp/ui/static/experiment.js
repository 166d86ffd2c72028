import { watchResults } from "./results.js";
import { repeat } from "./show.js";

export function mount(parent) {
  const root = parent.querySelector(".lab-experiment");

  function onFrame({ maps }) {
    if (!maps) return;
    repeat(root.querySelector(".maps"), root.querySelector(".map-template"), maps, (figure, { name, svg }) => {
      figure.firstChild.innerHTML = svg;
      figure.lastChild.textContent = name;
    });
  }

  const results = watchResults("experiment", root, { question: ({ lesson }) => ({ lesson }), onFrame });

  return {
    update(component) {
      if (component.data.is_running) root.scrollIntoView({ block: "center", behavior: "smooth" });
      results.update(component);
    },
    close: results.close,
  };
}
