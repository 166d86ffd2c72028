import { createChart } from "./chart.js";
import { fill, repeat } from "./show.js";

// The tabs of the Inspect page. `choices` goes with every question.
export function createPanels(root, ask) {
  const template = (name) => root.querySelector(`.${name}-template`);
  const sliders = [...root.querySelectorAll(".sliders input")];
  const charts = Object.fromEntries(
    [...root.querySelectorAll("[data-chart]")].map((e) => [e.dataset.chart, createChart(e)]),
  );
  const choices = {};

  function choose(changes) {
    Object.assign(choices, changes);
    ask();
  }

  function readSliders() {
    for (const input of sliders) {
      choices[input.name] = Number(input.value);
      input.previousElementSibling.textContent = input.value + (input.dataset.unit ?? "");
    }
  }

  function reset() {
    for (const input of sliders) input.value = 0;
    readSliders();
    Object.assign(choices, { cell: null, neuron: null, off: [] });
  }

  function showSwitches(container, layers, pressed, onTap) {
    const isPressed = new Set(pressed.map(String));
    repeat(container, template("switches"), layers, (element, { name, width, listed, names }, layer) => {
      element.querySelector("span").textContent = name;
      element.querySelector(".other").hidden = listed === width;
      const other = element.querySelector("input");
      other.max = width;
      other.onchange = () => other.reportValidity() && other.value && onTap([layer, other.value - 1]);
      repeat(element.querySelector(".keys"), template("button"), Array(listed).fill(), (key, _, number) => {
        key.textContent = names?.[number] ?? number + 1;
        key.ariaPressed = isPressed.has(String([layer, number]));
        key.onclick = () => onTap([layer, number]);
      });
    });
  }

  function showMatrix(matrix, { classes, counts }) {
    const errors = counts.flatMap((row, i) => row.filter((_, j) => i !== j));
    const [mostWrong, most] = [errors, counts.flat()].map((numbers) => Math.max(1, ...numbers));
    const cells = [
      ...["", ...classes].map((text) => ({ text })),
      ...counts.flatMap((row, i) => [
        { text: classes[i] },
        ...row.map((count, j) => ({ text: count || "", count, cell: i * classes.length + j, isRight: i === j })),
      ]),
    ];
    matrix.style.setProperty("--columns", classes.length);
    matrix.classList.toggle("long-names", classes.some((name) => name.length > 2));
    repeat(matrix, template("button"), cells, (button, { text, count, cell, isRight }, index) => {
      const colour = isRight ? "var(--validation)" : "var(--st-red-color)";
      const depth = (55 * (count ?? 0)) / (isRight ? most : mostWrong);
      Object.assign(button, { textContent: text, disabled: cell === undefined });
      button.style.background = `color-mix(in srgb, ${colour} ${depth}%, transparent)`;
      button.classList.toggle("upright", index <= classes.length);
      button.dataset.cell = cell ?? "";
      button.ariaPressed = cell === choices.cell;
      button.onclick = () => choose({ cell: cell === choices.cell ? null : cell });
    });
  }

  const shows = {
    weights: (find, { layers }) => repeat(find(".layers"), template("layer"), layers),
    signals(find, { key, charts: figures }) {
      repeat(find(".key"), template("swatch"), key, (swatch, { name, colour }) => {
        swatch.textContent = name;
        swatch.style.setProperty("--swatch", colour);
      });
      return Promise.all(Object.keys(charts).map((name) => charts[name].update({ figure: figures[name] }, "")));
    },
    mistakes: (find, panel) => showMatrix(find(".matrix"), panel),
    neurons: (find, { layers, neuron }) =>
      showSwitches(find(".switches"), layers, [neuron], (tapped) => choose({ neuron: tapped })),
    maps: (find, { maps }) =>
      repeat(find(".maps"), template("map"), maps, (card, { name, svg }) => {
        card.firstChild.textContent = name;
        card.lastChild.innerHTML = svg;
      }),
    what_if: (find, { layers, off }) =>
      showSwitches(find(".switches"), layers, off, (tapped) => {
        const others = choices.off.filter((neuron) => String(neuron) !== String(tapped));
        choose({ off: others.length < choices.off.length ? others : [...others, tapped] });
      }),
  };

  for (const input of sliders) {
    input.oninput = () => {
      readSliders();
      ask();
    };
  }
  root.querySelector(".reset").onclick = () => {
    reset();
    ask();
  };
  reset();

  return {
    choices,
    reset,
    show(tab, panel) {
      const element = root.querySelector(`[role=tabpanel][data-tab=${tab}]`);
      const find = (selector) => element.querySelector(selector);
      fill(element, panel);
      if (panel.examples) repeat(find(".examples"), template("example"), panel.examples);
      return shows[tab](find, panel);
    },
    close: () => Object.values(charts).forEach((chart) => chart.close()),
  };
}
