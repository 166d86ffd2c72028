import { createTabs } from "./draw_tabs.js";
import { createPad } from "./pad.js";
import { watchState } from "./rerun.js";
import { repeat } from "./show.js";
import { connect } from "./socket.js";

const REFRESH_MS = 300; // while a network is still learning
const SHARED_STROKE_MS = 100;
const IDLE_REFRESH_MS = 3000; // to notice a run started in another tab

export function mount(parent) {
  const root = parent.querySelector(".lab-draw");
  const find = (selector) => root.querySelector(selector);
  const requests = []; // one-off things to send: files, and commands such as a correction
  let page;
  let photo = null; // the file being shown, in place of the drawing
  let chosen = null;
  let refreshTimer;
  let lastStrokeSent = 0;

  function ask(request) {
    if (request) requests.push(request);
    server.ask();
  }

  function question() {
    const request = requests.shift();
    if (request instanceof Blob) return request;
    const handwriting = photo ? { use_picture: true } : { strokes: pad.strokes() };
    // On a class's Wi-Fi, the pictures under the answer wait until the pen lifts.
    const panel = page?.data.is_shared && pad.isDown() ? {} : tabs.question();
    return { network: page?.data.network, chosen, ...handwriting, ...panel, ...request };
  }

  function pageChanged() {
    const isEmpty = !photo && pad.strokes().length === 0;
    chosen = null;
    find(".photo").hidden = !photo;
    find(".hint").hidden = !isEmpty;
    find(".clear").disabled = isEmpty;
    find(".undo").disabled = !photo && !pad.canUndo();
    showProblem("");
    const now = performance.now();
    if (page?.data.is_shared && pad.isDown() && now < lastStrokeSent + SHARED_STROKE_MS) return;
    lastStrokeSent = now;
    ask();
  }

  function removePhoto() {
    photo = null;
    pageChanged();
  }

  function upload(file) {
    if (!file) return;
    if (file.size > page.data.most_bytes) return showProblem(`${file.name}: ${page.data.too_large}`);
    root.classList.add("busy");
    ask(file);
  }

  function showProblem(message) {
    Object.assign(find(".lab-problem"), { textContent: message, hidden: !message });
  }

  function showReading({ digits, certainty, doubtful, nothing_found: nothingFound }) {
    const choose = (index) => () => {
      chosen = index;
      ask();
    };
    find(".boxes").classList.toggle("crowded", digits.some(({ box }) => box[3] < 0.07));
    repeat(find(".boxes"), find(".box-template"), digits, (element, digit, index) => {
      const [left, top, width, height] = digit.box.map((share) => `${100 * share}%`);
      Object.assign(element.style, { left, top, width, height });
      element.classList.toggle("doubtful", digit.doubtful);
      element.classList.toggle("chosen", digit.chosen);
      element.onclick = choose(index);
      element.firstChild.textContent = `${digit.text}${digit.doubtful ? "?" : ":"} ${digit.confidence}`;
    });
    repeat(find("output"), find(".digit-template"), digits, (element, digit, index) => {
      const startsLine = index > 0 && digits[index - 1].line !== digit.line;
      element.textContent = (startsLine ? " " : "") + digit.text;
      element.classList.toggle("starts-line", startsLine);
      element.classList.toggle("doubtful", digit.doubtful);
      element.classList.toggle("chosen", digit.chosen && digits.length > 1);
      element.onclick = choose(index);
    });
    find("output").style.setProperty("--digits", Math.max(1, digits.map(({ text }) => text).join("").length));
    find(".certainty").textContent = nothingFound ? "There is no digit here." : (certainty ?? "");
    find(".certainty").classList.toggle("doubtful", Boolean(doubtful || nothingFound));
  }

  function showProbabilities({ classes, probabilities, digit, picture }) {
    find(".picture img").hidden = !picture;
    if (picture) find(".picture img").src = picture;
    repeat(find(".bars"), find(".bar-template"), classes, (bar, name, index) => {
      const percent = 100 * (probabilities?.[index] ?? 0);
      bar.classList.toggle("best", name === digit);
      bar.querySelector("span").textContent = probabilities ? `${Math.min(99, Math.floor(percent))}%` : "";
      bar.querySelector("i").style.height = `${percent}%`;
      bar.querySelector("b").textContent = name;
    });
  }

  function showAnswer(answer, asked) {
    const file = asked instanceof Blob ? asked : null;
    if (answer.send_picture) return ask(photo);
    if (answer.preview) {
      photo = file;
      find(".photo").src = answer.preview;
      return pageChanged();
    }
    root.classList.remove("busy");
    if (requests.length) ask();
    if (answer.error) return showProblem(file ? `${file.name}: ${answer.error}` : answer.error);
    find(".reader").textContent = `Read by: ${answer.network}.`;
    root.classList.toggle("unteachable", !answer.can_teach);
    find(".hint").textContent = answer.reads_digits ? "Draw a digit here, or several" : "Draw one of its classes here";
    state.onServer(answer.state);
    showReading(answer);
    showProbabilities(answer);
    tabs.show(answer);
    clearTimeout(refreshTimer);
    const isLearning = (answer.still_learning && !page?.data.is_shared) || answer.teach_tab?.copy?.working;
    refreshTimer = setTimeout(ask, isLearning ? REFRESH_MS : IDLE_REFRESH_MS);
  }

  const state = watchState();
  const pad = createPad(find("canvas"), pageChanged);
  const tabs = createTabs(root, ask, (id) => page.setTriggerValue("report", id));
  const server = connect("draw", root, { question, onAnswer: showAnswer });

  find(".undo").onclick = () => (photo ? removePhoto() : pad.undo());
  find(".clear").onclick = () => {
    photo = null;
    pad.replace([]);
  };
  find(".upload").onclick = () => find("input[type=file]").click();
  find("input[type=file]").onchange = ({ target }) => {
    upload(target.files[0]);
    target.value = "";
  };
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => {
    event.preventDefault();
    upload(event.dataTransfer.files[0]);
  };

  return {
    update(component) {
      page = component;
      state.onPage(component);
      pad.paint(); // the theme may have changed
      ask();
    },
    close() {
      clearTimeout(refreshTimer);
      state.close();
      server.close();
      pad.close();
    },
  };
}
