import { fill, repeat } from "./show.js";
import { connect } from "./socket.js";

const FRAME_MS = 500;

export function mount(parent) {
  const root = parent.querySelector(".lab-wall");
  const find = (selector) => root.querySelector(selector);
  const commands = [];
  let isConsole = false;
  let server;
  let timer;

  function command(request) {
    find(".lab-problem").hidden = true;
    commands.push(request);
    server.interrupt();
  }

  function showTiles(container, tiles) {
    repeat(container, find("template"), tiles, (button, tile) => {
      fill(button, tile);
      button.disabled = !isConsole;
      button.onclick = () => command({ remove: tile.id });
    });
  }

  // New arrivals would move the button, and could be approved unseen, so they wait a moment.
  function showWaiting(tiles) {
    find(".waiting").hidden = tiles.length === 0;
    showTiles(find(".waiting .tiles"), tiles);
    const last = tiles.at(-1)?.id;
    setTimeout(() => (find(".approve").onclick = () => command({ approve: last })), 2 * FRAME_MS);
  }

  function onAnswer({ error, scores, waiting, wall, copy }) {
    if (error) Object.assign(find(".lab-problem"), { textContent: error, hidden: false });
    if (scores) fill(find("header"), scores);
    if (waiting) showWaiting(waiting);
    if (wall) showTiles(find(".wall"), wall);
    if (copy !== undefined) {
      const idle = "A copy of the network learns from half of the writers, and is tested on the others.";
      fill(find(".tuning"), copy || { message: isConsole ? idle : "" });
      find(".tuning table").hidden = !copy?.id;
      find(".fine-tune").disabled = Boolean(copy?.working);
    }
    clearTimeout(timer);
    timer = setTimeout(server.ask, commands.length ? 0 : FRAME_MS);
  }

  find(".fine-tune").onclick = () => command({ fine_tune: true });

  return {
    update({ data }) {
      isConsole = data.is_console;
      find(".fine-tune").hidden = !isConsole;
      const question = () => ({ is_console: isConsole, ...commands.shift() });
      server ??= connect("wall", root, { question, onAnswer });
    },
    close() {
      clearTimeout(timer);
      server?.close();
    },
  };
}
