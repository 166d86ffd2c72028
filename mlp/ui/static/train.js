import { createChart } from "./chart.js";
import { fill } from "./show.js";
import { connect } from "./socket.js";

const RERUN_GRACE_MS = 250; // after a click, the page's own rerun is usually on its way

export function mount(parent) {
  const root = parent.querySelector(".lab-train");
  const find = (selector) => root.querySelector(selector);
  const charts = {
    loss: createChart(find(".loss .chart")),
    accuracy: createChart(find(".accuracy .chart")),
  };
  const shown = {};
  let page;
  let rerunTimer;

  function showStatus(status) {
    fill(find("header"), status);
    find("progress").value = status.progress;
    find(".story").classList.toggle("trouble", Boolean(status.trouble));
  }

  function keepButtonsCurrent() {
    clearTimeout(rerunTimer);
    if (!page || !shown.state || shown.state === page.data.state) return;
    rerunTimer = setTimeout(() => page.setTriggerValue("stale", shown.state), RERUN_GRACE_MS);
  }

  async function showFrame(frame) {
    Object.assign(shown, frame);
    if (frame.state) keepButtonsCurrent();
    if (frame.status) showStatus(frame.status);
    if (frame.tiles) Object.assign(find(".weights img"), { src: frame.tiles, hidden: false });
    if (frame.tiles_note) find(".weights small").textContent = frame.tiles_note;
    if (frame.diagram) find(".diagram .fill").innerHTML = frame.diagram;
    find(".key .previous").hidden = !shown.has_previous;
    for (const name in charts) {
      if (frame[name]) await charts[name].update(frame[name], shown.series);
    }
    root.dataset.step = shown.status.step ?? "";
    requestAnimationFrame(server.ask); // so a hidden tab asks for nothing
  }

  const server = connect("train", root, { question: () => ({}), onAnswer: showFrame });

  return {
    update(component) {
      page = component;
      keepButtonsCurrent();
      for (const name in charts) charts[name].draw(); // the theme may have changed
    },
    close() {
      clearTimeout(rerunTimer);
      server.close();
      for (const name in charts) charts[name].close();
    },
  };
}
