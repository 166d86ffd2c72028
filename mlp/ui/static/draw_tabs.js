import { fill, neuronAt, repeat, wireTabs } from "./show.js";

// The three panels under the answer. `ask(extra)` puts the question again, with a one-off request.
export function createTabs(root, ask, onFineTuned) {
  const find = (selector) => root.querySelector(selector);
  const choices = { tab: "network", neuron: null, stages_off: [] };
  let wasWorking = false;

  wireTabs(root, choices.tab, (tab) => {
    choices.tab = tab;
    ask();
  });

  find(".lit").onpointerdown = (event) => {
    choices.neuron = neuronAt(event) ?? choices.neuron;
    ask();
  };
  find(".fine-tune").onclick = () => ask({ tab: "teach", fine_tune: true });

  function showNetwork({ diagram, neuron }) {
    find(".lit").innerHTML = diagram;
    find(".neuron").hidden = !neuron;
    if (neuron) fill(find(".neuron"), neuron);
  }

  function showWhy(why) {
    find(".evidence").hidden = find(".similar").hidden = !why.evidence;
    fill(find(".evidence"), why);
    repeat(find(".nearest"), find(".nearest-template"), why.nearest ?? []);
    repeat(find(".stages"), find(".stage-template"), why.stages, (element, stage) => {
      fill(element, stage);
      const box = element.querySelector("input");
      box.checked = !choices.stages_off.includes(stage.name);
      box.onchange = () => {
        choices.stages_off = choices.stages_off.filter((name) => name !== stage.name);
        if (!box.checked) choices.stages_off.push(stage.name);
        ask();
      };
    });
  }

  function showTeaching({ count, corrections, copy }, { classes, digit }) {
    repeat(find(".labels"), find(".label-template"), classes, (button, name, index) => {
      Object.assign(button, { textContent: name, disabled: !digit });
      button.onclick = () => ask({ tab: "teach", it_was: index });
    });
    find(".count").textContent = count || "None yet. Draw a digit, then tap what it was.";
    repeat(find(".corrections"), find(".correction-template"), corrections, (element, item) => {
      fill(element, item);
      element.querySelector("button").onclick = () => ask({ tab: "teach", forget: item.id });
    });
    find(".fine-tune").disabled = !count || Boolean(copy?.working);
    fill(find(".tuning"), copy ?? { message: "The copy learns your corrections, mixed with MNIST." });
    find(".tuning table").hidden = !copy?.id;
    if (wasWorking && copy?.id) onFineTuned(copy.id);
    wasWorking = Boolean(copy?.working);
  }

  return {
    // A stage stays off only while its switch is in view.
    question: () => ({ ...choices, stages_off: choices.tab === "why" ? choices.stages_off : [] }),
    show(answer) {
      if (answer.network_tab) showNetwork(answer.network_tab);
      if (answer.why_tab) showWhy(answer.why_tab);
      if (answer.teach_tab) showTeaching(answer.teach_tab, answer);
    },
  };
}
