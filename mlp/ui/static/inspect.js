import { createPanels } from "./inspect_panels.js";
import { watchState } from "./rerun.js";
import { showFindings, wireTabs } from "./show.js";
import { connect } from "./socket.js";

const PLAY_MS = 180;
const REFRESH_MS = 600; // while the run goes on
const IDLE_REFRESH_MS = 3000; // to notice a run started in another tab

export function mount(parent) {
  const root = parent.querySelector(".lab-inspect");
  const find = (selector) => root.querySelector(selector);
  const slider = find(".time");
  const state = watchState();
  let page;
  let tab = "weights";
  let steps = [];
  let step = null; // null follows the latest moment
  let playing = false;
  let timer;

  function goTo(index) {
    step = index >= steps.length - 1 ? null : steps[index];
    if (step === null) setPlaying(false);
    server.ask();
  }

  function setPlaying(on) {
    playing = on;
    find(".play").textContent = on ? "Pause" : "Play";
  }

  async function showAnswer(answer, asked) {
    clearTimeout(timer);
    Object.assign(find(".lab-problem"), { textContent: answer.error ?? "", hidden: !answer.error });
    root.dataset.kind = answer.error ? "none" : (answer.kind ?? root.dataset.kind);
    if (!answer.steps) return void (timer = setTimeout(server.ask, REFRESH_MS));
    steps = answer.steps;
    slider.max = steps.length - 1;
    const index = steps.indexOf(answer.step);
    if (asked.step === step) slider.value = index; // unless it has been dragged on meanwhile
    state.onServer(answer.state);
    find(".when").textContent = answer.when;
    find(".health").textContent = answer.health;
    find(".health").hidden = answer.findings.length > 0;
    showFindings(root, answer.findings, () => page);
    await panels.show(answer.tab, answer.panel);
    root.dataset.step = answer.step;
    clearTimeout(timer);
    if (playing) timer = setTimeout(() => playing && goTo(index + 1), PLAY_MS);
    else timer = setTimeout(server.ask, answer.is_live ? REFRESH_MS : IDLE_REFRESH_MS);
  }

  const question = () => ({ subject: page?.data.subject, tab, step, ...panels.choices });
  const server = connect("inspect", root, { question, onAnswer: showAnswer });
  const panels = createPanels(root, server.ask);

  wireTabs(root, tab, (opened) => {
    tab = opened;
    server.ask();
  });
  slider.oninput = () => {
    setPlaying(false);
    goTo(Number(slider.value));
  };
  find(".play").onclick = () => {
    setPlaying(!playing);
    if (playing) goTo(step === null ? 0 : Number(slider.value) + 1);
  };

  return {
    update(component) {
      if (component.data.subject !== page?.data.subject) {
        step = null;
        panels.reset();
      }
      page = component;
      state.onPage(component);
      server.ask();
    },
    close() {
      clearTimeout(timer);
      state.close();
      server.close();
      panels.close();
    },
  };
}
