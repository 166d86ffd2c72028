import { createChart } from "./chart.js";
import { watchState } from "./rerun.js";
import { fill, showFindings } from "./show.js";
import { connect } from "./socket.js";

// Follows a run: its status and its two charts. A view adds its own parts in `onFrame`.
export function watchRun(view, root, { question, onFrame }) {
  const find = (selector) => root.querySelector(selector);
  const charts = { loss: createChart(find(".loss .chart")), accuracy: createChart(find(".accuracy .chart")) };
  const state = watchState();
  const shown = {};
  let page;

  function showStatus(status) {
    fill(find("header"), status);
    showFindings(root, status.findings, () => page);
    find(".guess").hidden = !status.guess;
    root.classList.toggle("blank", Boolean(status.is_blank));
    find("progress").value = status.progress;
    find(".story").classList.toggle("trouble", Boolean(status.trouble));
  }

  async function showFrame(frame) {
    Object.assign(shown, frame);
    state.onServer(shown.state);
    if (frame.status) showStatus(frame.status);
    onFrame(frame, shown);
    find(".key .previous").hidden = !shown.has_previous;
    const changed = Object.keys(charts).filter((name) => frame[name]);
    await Promise.allSettled(changed.map((name) => charts[name].update(frame[name], shown.series)));
    root.dataset.step = shown.status?.step ?? "";
    requestAnimationFrame(server.ask); // so a hidden tab asks for nothing
  }

  const server = connect(view, root, { question, onAnswer: showFrame });

  return {
    interrupt: server.interrupt,
    update(component) {
      page = component;
      state.onPage(component);
      for (const name in charts) charts[name].draw(); // the theme may have changed
    },
    close() {
      state.close();
      server.close();
      for (const name in charts) charts[name].close();
    },
  };
}
