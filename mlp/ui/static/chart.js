// Draws a figure made in Python, and updates it in place.
const plotlyLoaded = new Promise((resolve) => {
  const script = document.createElement("script");
  script.src = new URL("plotly/plotly.min.js", import.meta.url);
  script.onload = resolve;
  document.head.append(script);
});

// On a touch screen, dragging a chart must scroll the page.
const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";

export function createChart(element) {
  let figure;
  let series = "";
  const resizing = new ResizeObserver(() => draw());
  resizing.observe(element);

  async function draw() {
    await plotlyLoaded;
    if (!figure || !element.clientWidth) return;
    const { color, fontFamily, fontSize } = getComputedStyle(element);
    const scale = parseFloat(fontSize) / 12; // margins are given for 12-pixel type
    const margin = Object.entries(figure.layout.margin).map(([side, size]) => [side, size * scale]);
    const layout = {
      ...structuredClone(figure.layout), // Plotly writes into what it is given
      margin: Object.fromEntries(margin),
      width: element.clientWidth,
      height: element.clientHeight,
      font: { color, family: fontFamily, size: parseFloat(fontSize) },
      uirevision: `zoom ${series}`,
      dragmode,
    };
    const data = figure.data.map((trace) => ({ ...trace }));
    await Plotly.react(element, data, layout, { displayModeBar: false });
  }

  return {
    draw,
    // The zoom is kept for as long as `newSeries` stays the same.
    update(news, newSeries) {
      series = newSeries;
      figure = news.figure ?? figure;
      news.append?.forEach((points, index) => {
        const trace = figure.data[index];
        for (const name in points) trace[name] = trace[name].concat(points[name]);
      });
      return draw();
    },
    close() {
      resizing.disconnect();
      figure = undefined;
      window.Plotly?.purge(element);
    },
  };
}
