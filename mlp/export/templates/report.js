const figures = JSON.parse(document.getElementById("figures").textContent);

for (const [id, { data, layout }] of Object.entries(figures)) {
  const element = document.getElementById(id);
  new ResizeObserver(async () => {
    const { clientWidth: width, clientHeight: height } = element;
    const font = { family: getComputedStyle(element).fontFamily, size: 12 };
    // Dragging is off, so that on a touch screen it scrolls the page.
    const fitted = { ...structuredClone(layout), width, height, font, dragmode: false };
    await Plotly.react(element, data, fitted, { displayModeBar: false });
    for (const svg of element.querySelectorAll(".main-svg")) {
      svg.setAttribute("viewBox", `0 0 ${width} ${height}`); // lets it shrink for printing
    }
  }).observe(element);
}
