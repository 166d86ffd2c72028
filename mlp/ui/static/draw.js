import { createPad } from "./pad.js";
import { connect } from "./socket.js";

const REFRESH_MS = 400; // while the network is still learning

export function mount(parent) {
  const root = parent.querySelector(".lab-draw");
  const find = (selector) => root.querySelector(selector);
  let network;
  let refreshTimer;

  const pad = createPad(find("canvas"), () => {
    find(".hint").hidden = pad.strokes().length > 0;
    find(".clear").disabled = pad.strokes().length === 0;
    find(".undo").disabled = !pad.canUndo();
    server.ask();
  });
  find(".undo").onclick = pad.undo;
  find(".clear").onclick = pad.clear;

  function showBars({ classes, probabilities, digit }) {
    const bars = find(".bars");
    while (bars.children.length < classes.length) {
      bars.append(find("template").content.cloneNode(true));
    }
    classes.forEach((name, index) => {
      const bar = bars.children[index];
      const percent = 100 * (probabilities?.[index] ?? 0);
      bar.classList.toggle("best", name === digit);
      bar.querySelector("span").textContent = probabilities ? `${percent.toFixed(0)}%` : "";
      bar.querySelector("i").style.height = `${percent}%`;
      bar.querySelector("b").textContent = name;
    });
  }

  function showAnswer(answer) {
    find(".reader").textContent = answer.error ?? `Read by: ${answer.network}.`;
    find("output").textContent = answer.digit ?? "";
    find(".picture img").hidden = !answer.picture;
    if (answer.picture) find(".picture img").src = answer.picture;
    if (answer.classes) showBars(answer);
    clearTimeout(refreshTimer);
    if (answer.still_learning) refreshTimer = setTimeout(server.ask, REFRESH_MS);
  }

  const server = connect("draw", root, {
    question: () => ({ network, strokes: pad.strokes() }),
    onAnswer: showAnswer,
  });

  return {
    update({ data }) {
      network = data.network;
      pad.paint(); // the theme may have changed
      server.ask();
    },
    close() {
      clearTimeout(refreshTimer);
      server.close();
      pad.close();
    },
  };
}
