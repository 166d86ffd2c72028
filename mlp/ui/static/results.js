import { createChart } from "./chart.js";
import { watchState } from "./rerun.js";
import { repeat } from "./show.js";
import { connect } from "./socket.js";

const FRAME_MS = 150; // the runs need the processor more

// Follows several runs: one chart, and a table with a row for each. A tap on a row triggers `onRow`.
export function watchResults(view, root, { question, onFrame, onRow = "go", frameMs = FRAME_MS }) {
  const find = (selector) => root.querySelector(selector);
  const chart = createChart(find(".chart"));
  const state = watchState();
  const showText = (element, text) => (element.textContent = text);
  let page;
  let server;
  let timer;

  function showRow(element, { colour, cells, link, trouble }) {
    repeat(element, find(".cell-template"), cells, showText);
    element.classList.toggle("keyed", Boolean(colour));
    element.classList.toggle("trouble", Boolean(trouble));
    element.style.setProperty("--swatch", colour ?? "");
    element.firstChild.role = link ? "link" : null;
    element.firstChild.onclick = () => link && page.setTriggerValue(onRow, link);
  }

  async function showFrame(frame) {
    if (frame.error) return;
    if (frame.state) state.onServer(frame.state);
    if (frame.columns) repeat(find("thead tr"), find(".heading-template"), frame.columns, showText);
    if (frame.rows) repeat(find("tbody"), find(".row-template"), frame.rows, showRow);
    if (frame.rows) find(".results").hidden = frame.rows.length === 0;
    onFrame(frame);
    if (frame.chart) await chart.update({ figure: frame.chart }, JSON.stringify(question(page.data)));
    clearTimeout(timer);
    timer = setTimeout(server.ask, frameMs);
  }

  return {
    update(component) {
      page = component;
      state.onPage(component);
      server?.interrupt();
      server ??= connect(view, root, { question: () => question(page.data), onAnswer: showFrame });
      chart.draw();
    },
    close() {
      clearTimeout(timer);
      state.close();
      server?.close();
      chart.close();
    },
  };
}
