import { createChart } from "./chart.js";
import { neuronAt, repeat } from "./show.js";

// Shows a chart, a drawing or some pictures that the page has made, and updates them in place.
export function mount(parent) {
  const find = (selector) => parent.querySelector(selector);
  const chart = createChart(find(".chart"));

  return {
    update({ data, setTriggerValue }) {
      find(".chart").hidden = !data.chart;
      find(".drawing").hidden = !data.svg;
      find(".figures").hidden = !data.pictures;
      if (data.chart) chart.update({ figure: data.chart }, "");
      if (data.svg) find(".drawing").innerHTML = data.svg;
      if (data.pictures) repeat(find(".figures"), find("template"), data.pictures);
      find(".drawing").onpointerdown = (event) => {
        const neuron = neuronAt(event);
        if (neuron) setTriggerValue("report", neuron);
      };
    },
    close: chart.close,
  };
}
