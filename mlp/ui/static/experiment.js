import { createChart } from "./chart.js";
import { watchState } from "./rerun.js";
import { repeat } from "./show.js";
import { connect } from "./socket.js";

const FRAME_MS = 120; // the runs need the processor more

export function mount(parent) {
  const root = parent.querySelector(".lab-experiment");
  const find = (selector) => root.querySelector(selector);
  const chart = createChart(find(".chart"));
  const state = watchState();
  const showText = (element, text) => (element.textContent = text);
  let page;
  let server;

  function showRow(element, { label, colour, cells, link }) {
    repeat(element, find(".cell-template"), [label, ...cells], showText);
    element.style.setProperty("--swatch", colour);
    element.firstChild.role = "link";
    element.firstChild.onclick = () => page.setTriggerValue("go", link);
  }

  async function showFrame(frame) {
    if (frame.error) return;
    if (frame.state) state.onServer(frame.state);
    if (frame.columns) repeat(find("thead tr"), find(".heading-template"), ["", ...frame.columns], showText);
    if (frame.rows) repeat(find("tbody"), find(".row-template"), frame.rows, showRow);
    if (frame.maps) {
      repeat(find(".maps"), find(".map-template"), frame.maps, (figure, { name, svg }) => {
        figure.firstChild.innerHTML = svg;
        figure.lastChild.textContent = name;
      });
    }
    if (frame.chart) await chart.update({ figure: frame.chart }, "");
    setTimeout(server.ask, FRAME_MS);
  }

  return {
    update(component) {
      page = component;
      state.onPage(component);
      const question = () => ({ lesson: page.data.lesson });
      if (page.data.is_running) root.scrollIntoView({ block: "center", behavior: "smooth" });
      server ??= connect("experiment", root, { question, onAnswer: showFrame });
      chart.draw();
    },
    close() {
      state.close();
      server?.close();
      chart.close();
    },
  };
}
